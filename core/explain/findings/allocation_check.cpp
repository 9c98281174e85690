// `cudaMalloc((void**)d, …)`: the cast hides a missing `&`, and what follows is anyone's guess.
#include "core/explain/findings/source_checks.h"

namespace warpglass::explain {

void check_allocations(const Recording&, const Code& code, std::vector<Finding>& found) {
    for (const CallSite& call : code.calls()) {
        const bool allocates = call.name->text.starts_with("cuda") &&
                               call.name->text.find("lloc") != std::string_view::npos;
        const Tokens first = allocates && !call.arguments.empty() ? call.arguments[0] : Tokens{};
        if (first.size() != 6 || !spelled(first).starts_with("(void")) {
            continue;
        }
        const Declaration* pointer = code.declaration_of(first.back());
        if (pointer != nullptr && pointer->is_pointer && !pointer->is_parameter &&
            pointer->extents.empty() && pointer->value.size() <= 1 &&
            !(pointer->name - 2)->is("*") && !code.changes(*pointer)) {
            found.push_back({.kind = FindingKind::api_error,
                             .line = code.line_of(*call.name),
                             .variant = "no-address",
                             .facts = {{"call", std::string(call.name->text)},
                                       {"name", std::string(pointer->name->text)}}});
        }
    }
}

} // namespace warpglass::explain
