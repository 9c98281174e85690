// printf with fewer arguments than its format asks for.
#include "core/explain/findings/source_checks.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

std::size_t values_asked_for(std::string_view format) {
    std::size_t asked = 0;
    for (std::size_t at = format.find('%'); at != std::string_view::npos;
         at = format.find('%', at + 1)) {
        const std::size_t end = format.find_first_not_of("-+ #0123456789.*hlLzjt", at + 1);
        if (end == std::string_view::npos) {
            break;
        }
        if (std::string_view("diouxXeEfFgGaAcsp").find(format[end]) != std::string_view::npos) {
            asked += 1 + std::ranges::count(format.substr(at, end - at), '*');
        }
        at = end;
    }
    return asked;
}

// A macro or a parameter pack may stand for several values.
bool may_be_several(const Code& code, Tokens argument) {
    if (mentions(argument, "...") || mentions(code.resolved(argument), ",")) {
        return argument.size() == 1 || argument.back().is("...");
    }
    return argument.size() > 2 && argument[1].is("(") &&
           std::ranges::none_of(argument[0].text, [](char c) { return c >= 'a' && c <= 'z'; });
}

} // namespace

void check_formats(const Recording& recording, const Code& code, std::vector<Finding>& found) {
    for (const CallSite& call : code.calls()) {
        const auto is_string = [](const Token& token) { return token.kind == TokenKind::string; };
        if (!call.name->is("printf") || call.arguments.empty() ||
            !std::ranges::all_of(call.arguments[0], is_string)) {
            continue;
        }
        const std::size_t asked = values_asked_for(spelled(call.arguments[0]));
        const std::size_t given = call.arguments.size() - 1;
        if (asked <= given || std::ranges::any_of(call.arguments, [&](Tokens argument) {
                return may_be_several(code, argument);
            })) {
            continue;
        }
        Finding finding;
        finding.kind = FindingKind::api_error;
        finding.variant = "printf";
        finding.line = code.line_of(*call.name);
        finding.call = static_cast<std::uint32_t>(recording.calls.size());
        finding.facts["asked"] = std::to_string(asked);
        finding.facts["given"] = std::to_string(given);
        found.push_back(std::move(finding));
    }
}

} // namespace warpglass::explain
