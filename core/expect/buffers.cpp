#include "core/expect/buffers.h"

#include <algorithm>

namespace warpglass::expect {
namespace {

bool is_copied_out(const Recording& recording, BufferId id) {
    return std::ranges::any_of(recording.calls, [&](const ApiCall& call) {
        return call.kind == ApiCall::Kind::copy_out && call.buffer == id;
    });
}

} // namespace

std::optional<BufferId> buffer_named(const Recording& recording, std::string_view name) {
    for (auto id = static_cast<BufferId>(recording.buffers.size()); id-- > 0;) {
        const Buffer& buffer = recording.buffers[id];
        if (buffer.name == name && buffer.kind != BufferKind::shared) {
            return id;
        }
    }
    return std::nullopt;
}

std::optional<BufferId> only_buffer_fitting(const Recording& recording, const Values& values,
                                            const std::vector<Expected>& all) {
    std::vector<BufferId> fitting;
    for (BufferId id = 0; id < recording.buffers.size(); ++id) {
        const Buffer& buffer = recording.buffers[id];
        const bool can_be_output = buffer.kind != BufferKind::shared &&
                                   buffer.kind != BufferKind::constant && !buffer.library_owned;
        if (can_be_output && buffer.element.scalar == values.type &&
            std::ranges::find(all, buffer.name, &Expected::name) == all.end()) {
            fitting.push_back(id);
        }
    }
    if (fitting.size() > 1) {
        std::erase_if(fitting, [&](BufferId id) {
            return scalars_in(recording.buffers[id]) < values.size();
        });
    }
    if (fitting.size() > 1) {
        std::erase_if(fitting, [&](BufferId id) { return !is_copied_out(recording, id); });
    }
    return fitting.size() == 1 ? std::optional{fitting.front()} : std::nullopt;
}

std::uint64_t scalars_in(const Buffer& buffer) {
    const std::uint64_t bytes =
        buffer.pitch == 0 ? buffer.bytes : buffer.bytes / buffer.pitch * buffer.row_bytes;
    return bytes / size_of(buffer.element.scalar);
}

Values values_in(const Buffer& buffer, const Bytes& bytes) {
    if (buffer.pitch == 0) {
        return {buffer.element.scalar, bytes};
    }
    Values values{buffer.element.scalar, {}};
    for (std::uint64_t row = 0; row + buffer.row_bytes <= bytes.size(); row += buffer.pitch) {
        values.bytes.insert(values.bytes.end(), &bytes[row], &bytes[row] + buffer.row_bytes);
    }
    return values;
}

} // namespace warpglass::expect
