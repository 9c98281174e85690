#include "core/explain/code/statements.h"
#include "core/explain/paste/damage.h"

#include <algorithm>
#include <array>
#include <set>

namespace warpglass::explain {
namespace {

// What the helpers of NVIDIA's old samples, and of the books built on them, come down to.
constexpr std::string_view checking_macro =
    "(call) do { cudaError_t status_ = (call); if (status_ != cudaSuccess) { "
    "fprintf(stderr, \"line %d: %s\\n\", __LINE__, cudaGetErrorString(status_)); exit(1); } } "
    "while (0)";
constexpr std::string_view last_error_macro =
    "(what) do { cudaError_t status_ = cudaGetLastError(); if (status_ != cudaSuccess) { "
    "fprintf(stderr, \"%s: %s\\n\", what, cudaGetErrorString(status_)); exit(1); } } while (0)";

std::string_view helper_definition(const Token& name) {
    if (is_any(name, {"CUDA_SAFE_CALL", "CUDA_SAFE_CALL_NO_SYNC", "cutilSafeCall",
                      "checkCudaErrors", "HANDLE_ERROR"})) {
        return checking_macro;
    }
    if (is_any(name, {"CUT_CHECK_ERROR", "cutilCheckMsg", "getLastCudaError"})) {
        return last_error_macro;
    }
    return is_any(name, {"CUT_DEVICE_INIT", "CUT_EXIT", "cutilExit"}) ? "(...)" : "";
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> renamed_calls{{
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"getch", "getchar"},
    {"_getch", "getchar"},
    {"getche", "getchar"},
}};

// Also gives the names of all macros.
std::set<std::string_view> find_lost_headers(const Code& code, Damage& damage) {
    std::set<std::string_view> macros;
    for (const SourceFile& file : code.files()) {
        for (const Token& token : source::tokenize(file.text)) {
            const std::vector<Token> words = token.kind == TokenKind::directive
                                                 ? source::directive_tokens(token)
                                                 : std::vector<Token>{};
            if (words.size() > 1 && words[0].is("define")) {
                macros.insert(words[1].text);
            }
            if (words.empty() || !words[0].is("include")) {
                continue;
            }
            std::string header = spelled(Tokens(words).subspan(1));
            std::erase_if(header, [](char c) { return c == '<' || c == '>' || c == '"'; });
            header.erase(0, header.rfind('/') + 1);
            const Token name{.text = header};
            const bool is_at_hand = std::ranges::any_of(code.files(), [&](const SourceFile& other) {
                return other.name.ends_with(header);
            });
            const TextEdit standard = replacing(code, {&token, 1}, "#include <stdio.h>");
            if (words.size() == 1) {
                damage.add("empty-include", code.line_of(token), "", "", std::nullopt);
            } else if (!is_at_hand && is_any(name, {"cutil.h", "cutil_inline.h", "helper_cuda.h",
                                                    "helper_functions.h", "book.h"})) {
                damage.add("sample-header", code.line_of(token), header, "", standard);
            } else if (!is_at_hand && is_any(name, {"conio.h", "stdafx.h", "pch.h", "tchar.h"})) {
                damage.add("windows-header", code.line_of(token), header, "", standard);
            }
        }
    }
    return macros;
}

// Markdown reads `__global__` as bold type, and leaves `global`, `_global_` or `**global**`.
void find_eaten_underscores(const Code& code, Damage& damage) {
    const Tokens all = code.tokens();
    for (std::size_t at = 0; at + 2 < all.size(); ++at) {
        std::string word(all[at].text);
        std::erase(word, '_');
        const Token bare{.text = word};
        const bool is_bold = at >= 2 && spelled(all.subspan(at - 2, 5)) == "**" + word + "**";
        const Tokens damaged = is_bold ? all.subspan(at - 2, 5) : all.subspan(at, 1);
        const Token& next = all[std::min(is_bold ? at + 3 : at + 1, all.size() - 1)];
        std::string fitting;
        if (is_any(bare, {"global", "device", "host", "shared", "constant", "managed"}) &&
            next.kind == TokenKind::identifier && next.line == all[at].line &&
            (is_bold || !is_any(all[at + 2], {";", "=", ",", ")", "(", "{", "["}))) {
            fitting = "__" + word + "__";
        } else if (is_any(bare, {"syncthreads", "syncwarp", "threadfence"}) && next.is("(")) {
            fitting = "__" + word;
        }
        if (!fitting.empty() && !all[at].is(fitting)) {
            damage.add("underscores", code.line_of(all[at]), is_bold ? word : all[at].text, fitting,
                       replacing(code, damaged, fitting));
        }
    }
}

// A web page takes `<blocks, threads>` for a tag, and drops it.
void find_eaten_launches(const Code& code, Damage& damage) {
    const Tokens all = code.tokens();
    for (std::size_t at = 1; at + 2 < all.size(); ++at) {
        if (all[at].is("<<") && all[at + 1].is(">>") && all[at + 2].is("(")) {
            damage.add("empty-launch", code.line_of(all[at]), all[at - 1].text, "", std::nullopt);
        }
    }
}

void find_device_wait(const Code& code, const CallSite& call, Damage& damage) {
    const Function& function = *code.function_around(*call.name);
    const Tokens statement = statements_around(code, *call.name).back();
    // A grid is not over until its children are, so a wait at the very end was never needed.
    const bool is_last = function.is_kernel && statement.data() == call.name &&
                         std::all_of(&statement.back() + 1, &function.body.back(),
                                     [](const Token& token) { return token.is("}"); }) &&
                         !mentions(function.body, "for") && !mentions(function.body, "while");
    damage.add("device-wait", code.line_of(*call.name), call.name->text, "",
               is_last ? std::optional(removing(code, statement)) : std::nullopt);
}

void find_old_calls(const Code& code, std::set<std::string_view> defined, Damage& damage) {
    for (const Function& function : code.functions()) {
        defined.insert(function.name->text);
        const Token* result = function.name - 1;
        if (function.name->is("main") && holds(code.tokens(), *result) && result->is("void")) {
            damage.add("void-main", code.line_of(*result), "void", "int",
                       replacing(code, {result, 1}, "int"));
        }
    }
    for (const CallSite& call : code.calls()) {
        const Token& name = *call.name;
        const SourceLine line = code.line_of(name);
        const auto* renamed = std::ranges::find_if(
            renamed_calls, [&](const auto& names) { return name.is(names.first); });
        if (defined.contains(name.text)) {
            continue;
        }
        if (code.function_around(name)->on_device &&
            is_any(name, {"cudaDeviceSynchronize", "cudaThreadSynchronize"})) {
            find_device_wait(code, call, damage);
        } else if (renamed != renamed_calls.end()) {
            damage.add(name.text.starts_with("cuda") ? "old-call" : "windows-call", line, name.text,
                       renamed->second, replacing(code, {&name, 1}, std::string(renamed->second)));
        } else if (is_any(name, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot",
                                 "__any", "__all"})) {
            damage.add("old-warp-call", line, name.text, "", std::nullopt);
        } else if (const std::string_view body = helper_definition(name); !body.empty()) {
            defined.insert(name.text);
            const std::string definition = "#include <stdio.h>\n#include <stdlib.h>\n#define " +
                                           std::string(name.text) + std::string(body) + "\n";
            damage.add("sample-macro", line, name.text, "", TextEdit{line.file, 0, 0, definition});
        }
    }
}

} // namespace

void find_code_damage(const Code& code, Damage& damage) {
    find_eaten_underscores(code, damage);
    find_eaten_launches(code, damage);
    find_old_calls(code, find_lost_headers(code, damage), damage);
}

} // namespace warpglass::explain
