// What the text of the device code says, before any compiler has seen it.
#include "core/source/declarations.h"
#include "core/source/program.h"
#include "core/source/record_types.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <array>
#include <set>

namespace warpglass::source {
namespace {

// By family, since learners name their own functions `cudaSomething` too.
bool is_device_runtime_call(std::string_view name) {
    static constexpr std::array<std::string_view, 17> families{"cudaStreamCreate",
                                                               "cudaStreamDestroy",
                                                               "cudaStreamWait",
                                                               "cudaEventCreate",
                                                               "cudaEventRecord",
                                                               "cudaEventDestroy",
                                                               "cudaMemcpy",
                                                               "cudaMemset",
                                                               "cudaDeviceGet",
                                                               "cudaDeviceSynchronize",
                                                               "cudaGetDevice",
                                                               "cudaGetError",
                                                               "cudaGetLastError",
                                                               "cudaPeekAtLastError",
                                                               "cudaGetParameterBuffer",
                                                               "cudaLaunchDevice",
                                                               "cudaOccupancy"};
    return name == "cudaMalloc" || name == "cudaFree" || name == "cudaFuncGetAttributes" ||
           name == "cudaRuntimeGetVersion" ||
           std::ranges::any_of(families, [&](auto family) { return name.starts_with(family); });
}

// Tells the tokens of some sort, and the macros that expand to one.
class Marks {
public:
    using Test = bool (*)(std::span<const Token> tokens, std::size_t at);

    Marks(Test test, const std::vector<Macro>& macros) : test_(test) {
        for (bool grew = true; grew;) {
            grew = false;
            for (const Macro& macro : macros) {
                grew = (any_in(macro.body) && macros_.insert(macro.name.text).second) || grew;
            }
        }
    }

    [[nodiscard]] bool at(std::span<const Token> tokens, std::size_t index) const {
        return test_(tokens, index) || macros_.contains(tokens[index].text);
    }

    [[nodiscard]] bool any_in(std::span<const Token> tokens) const {
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            if (at(tokens, index)) {
                return true;
            }
        }
        return false;
    }

private:
    Test test_;
    std::set<std::string_view> macros_;
};

bool marks_device_code(std::span<const Token> tokens, std::size_t at) {
    return tokens[at].is("__global__") || tokens[at].is("__device__");
}

bool needs_device_runtime(std::span<const Token> tokens, std::size_t at) {
    const bool called = at + 1 < tokens.size() && tokens[at + 1].is("(");
    return tokens[at].is("<<<") || (called && is_device_runtime_call(tokens[at].text));
}

// The body of the function or lambda whose head holds `at`; empty if it is only declared.
std::span<const Token> body_after(std::span<const Token> code, std::size_t at) {
    for (; at < code.size() && !code[at].is(";") && !code[at].is("}"); ++at) {
        if (code[at].is("(")) {
            at = closing_bracket(code, at);
        } else if (code[at].is("{")) {
            const std::size_t close = closing_bracket(code, at);
            const bool initialises_member = close + 1 < code.size() && !code[at - 1].is(")") &&
                                            (code[close + 1].is(",") || code[close + 1].is("{"));
            if (!initialises_member) {
                return code.subspan(at, close - at);
            }
            at = close;
        }
    }
    return {};
}

} // namespace

bool annotates_lambdas(const std::vector<SourceFile>& files) {
    return std::ranges::any_of(files, [](const SourceFile& file) {
        const std::vector<Token> code = code_tokens(file.text);
        return std::ranges::adjacent_find(code, [](const Token& token, const Token& next) {
                   return token.is("]") && (next.is("__device__") || next.is("__host__"));
               }) != code.end();
    });
}

bool launches_from_device(const std::vector<SourceFile>& files) {
    std::vector<Macro> macros;
    std::vector<std::vector<Token>> texts;
    for (const SourceFile& file : files) {
        texts.push_back(code_tokens(file.text));
        for (const Token& token : active_tokens(file.text)) {
            if (auto macro = macro_defined_by(token)) {
                texts.push_back(macro->body); // a macro may define a whole kernel
                macros.push_back(std::move(*macro));
            }
        }
    }
    const Marks device_code(marks_device_code, macros);
    const Marks runtime_use(needs_device_runtime, macros);
    for (const std::vector<Token>& code : texts) {
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (device_code.at(code, at) && runtime_use.any_in(body_after(code, at))) {
                return true;
            }
        }
    }
    return false;
}

std::map<std::string, ElementType> shared_array_types(const std::vector<SourceFile>& files) {
    const TypeNames types(files);
    const std::map<std::string, ElementType> records = record_types(files, types);
    std::map<std::string, ElementType> found;
    std::set<std::string> unclear; // two kernels may use one name for different things
    for (const SourceFile& file : files) {
        const std::vector<Token> code = code_tokens(file.text);
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (!code[at].is("__shared__")) {
                continue;
            }
            const Declaration declaration = read_declaration(statement_around(code, at));
            const auto record = records.find(declaration.type);
            const auto type =
                record != records.end() ? record->second : types.resolve(declaration.type);
            for (const Declarator& array : declaration.declarators) {
                const std::string name(array.name.text);
                if (!type || array.pointer || found.emplace(name, *type).first->second != *type) {
                    unclear.insert(name);
                }
            }
        }
    }
    std::erase_if(found, [&](const auto& entry) { return unclear.contains(entry.first); });
    return found;
}

} // namespace warpglass::source
