#include "core/inspect/arrays.h"

#include "core/inspect/constants.h"
#include "core/source/constant.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

// One declaration, as one kernel's template arguments make it.
class ArrayReader {
public:
    ArrayReader(const Clauses& clauses, const explain::Declaration& declaration, std::string kernel)
        : code_(clauses.code()), declaration_(declaration), kernel_(std::move(kernel)) {
        for (const std::size_t index :
             clauses.on(clauses.start_of(code_.line_of(*declaration.name)))) {
            if (const std::optional<std::size_t> heading = clauses[index].heading) {
                heading_ = clauses[*heading].tokens;
            }
        }
    }

    // False if it is not this buffer's.
    bool describe(Buffer& buffer) const {
        const ElementType element = buffer.element == ElementType{}
                                        ? type_argument().value_or(buffer.element)
                                        : buffer.element;
        std::vector<std::uint64_t> extents;
        std::uint64_t left = buffer.bytes / element.size;
        for (const Tokens expression : declaration_.extents) {
            const std::uint64_t extent = number_of(expression);
            if (extent == 0 || left % extent != 0) {
                return false;
            }
            left /= extents.emplace_back(extent);
        }
        if (left == 1) {
            buffer.element = element;
            buffer.extents = extents.size() > 1 ? extents : std::vector<std::uint64_t>{};
        }
        return left == 1;
    }

private:
    [[nodiscard]] std::optional<ElementType> type_argument() const {
        for (const Token& token : declaration_.type) {
            const auto name = template_argument(heading_, kernel_, token.text);
            if (const auto scalar = name ? scalar_named(*name) : std::nullopt) {
                return ElementType{*name, static_cast<std::uint32_t>(size_of(*scalar)), *scalar};
            }
        }
        return std::nullopt;
    }

    // 0 if it cannot be worked out.
    [[nodiscard]] std::uint64_t number_of(Tokens expression) const {
        std::string text;
        for (const Token& token : expression) {
            std::optional<std::string> value;
            if (token.kind == source::TokenKind::identifier) {
                value = template_argument(heading_, kernel_, token.text);
                value = value ? value : constant_text(code_, token);
            }
            text += value.value_or(std::string(token.text)) + " ";
        }
        const auto constant = source::evaluate_constant(source::code_tokens(text));
        return constant ? source::bits_of(constant->value, Scalar::u32).value_or(0) : 0;
    }

    const explain::Code& code_;
    const explain::Declaration& declaration_;
    std::string kernel_;
    Tokens heading_;
};

// Kernels often give their shared arrays one name, so it takes an access to tell whose this is.
std::string kernel_using(const Recording& recording, BufferId buffer) {
    constexpr std::size_t most_records_searched = 4096;
    for (const Launch& launch : recording.launches) {
        const std::span<const WarpRecord> records = launch.trace.records;
        if (std::ranges::count(records.first(std::min(records.size(), most_records_searched)),
                               buffer, &WarpRecord::buffer) != 0) {
            return launch.kernel;
        }
    }
    return {};
}

void describe_array(const Clauses& clauses, const std::string& kernel, Buffer& buffer) {
    std::vector<const explain::Declaration*> namesakes;
    for (const explain::Declaration& declaration : clauses.code().declarations()) {
        const bool is_shared = explain::mentions(declaration.type, "__shared__");
        if (declaration.name->is(buffer.name) && !declaration.extents.empty() &&
            (buffer.kind == BufferKind::shared ? is_shared : declaration.function == nullptr)) {
            namesakes.push_back(&declaration);
        }
    }
    const std::string bare = kernel.substr(0, kernel.find('<'));
    std::stable_partition(
        namesakes.begin(), namesakes.end(), [&](const explain::Declaration* declaration) {
            return declaration->function != nullptr &&
                   declaration->function->name->is(bare.substr(bare.rfind(':') + 1));
        });
    for (const explain::Declaration* declaration : namesakes) {
        if (ArrayReader(clauses, *declaration, kernel).describe(buffer)) {
            return;
        }
    }
}

} // namespace

void describe_arrays(Recording& recording) {
    std::optional<Clauses> clauses;
    for (BufferId id = 0; id < recording.buffers.size(); ++id) {
        Buffer& buffer = recording.buffers[id];
        const bool is_shared = buffer.kind == BufferKind::shared;
        if (!buffer.library_owned && (is_shared || buffer.kind == BufferKind::variable ||
                                      buffer.kind == BufferKind::constant)) {
            if (!clauses) {
                clauses.emplace(recording.sources);
            }
            describe_array(*clauses, is_shared ? kernel_using(recording, id) : "", buffer);
        }
    }
}

} // namespace warpglass::inspect
