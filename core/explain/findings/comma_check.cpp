// `dim3 block = (16, 16)` and `<<<(4, 4), (16, 16)>>>`: the comma operator keeps the last number.
#include "core/explain/code/arithmetic.h"
#include "core/explain/findings/lookup.h"
#include "core/explain/findings/source_checks.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

void add_if_comma_list(const Code& code, Tokens value, const Declaration* variable,
                       std::vector<CommaList>& lists) {
    if (value.size() > 3 && value[0].is("(") && value[1].is("dim3") && value[2].is(")")) {
        value = value.subspan(3);
    }
    if (value.size() == 1) {
        const Declaration* named = code.declaration_of(value[0]);
        variable = variable != nullptr ? variable : named;
        value = code.resolved(value);
    }
    if (!is_parenthesised(value) || mentions(value, "<")) {
        return; // the commas of template arguments are no operators
    }
    const auto same = [&](const CommaList& seen) { return seen.list.data() == value.data(); };
    if (source::split_at_commas(inside(value, 0)).size() > 1 && std::ranges::none_of(lists, same)) {
        lists.push_back({value, variable});
    }
}

bool is_dim3(const Declaration* declaration) {
    return declaration != nullptr && mentions(declaration->type, "dim3");
}

// The values of the parts as "20 × 1 × 1", or else empty.
std::string shape_of_parts(const Code& code, const std::vector<Tokens>& parts) {
    std::string shape;
    for (const Tokens part : parts) {
        const auto number = evaluate(code, part);
        if (!number) {
            return {};
        }
        shape += (shape.empty() ? "" : " × ") + std::to_string(number->value);
    }
    return shape;
}

// Ties the finding to the first launch that takes its grid or block from the list.
void add_launch(const Recording& recording, const Code& code, const CommaList& comma,
                Finding& finding) {
    for (const LaunchSite& site : code.launches()) {
        for (const std::size_t position : {1, 0}) {
            const auto parts = code.ingredients(site.configuration[position]);
            const auto has_list = [&](Tokens part) { return holds(part, comma.list.front()); };
            const auto call = first_call_at(recording, code, site);
            if (!call || std::ranges::none_of(parts, has_list)) {
                continue;
            }
            finding.call = *call + 1;
            finding.launch = recording.calls[*call].launch;
            const Launch* launch = launch_of(recording, finding);
            if (launch != nullptr &&
                code.resolved(site.configuration[position]).size() <= comma.list.size() + 3) {
                const Dim3 extent = position == 0 ? launch->shape.grid : launch->shape.block;
                finding.facts["last"] = std::to_string(extent.x);
                finding.facts[position == 0 ? "blocks" : "threads"] =
                    std::to_string(extent.count());
            }
            return;
        }
    }
}

} // namespace

std::vector<CommaList> comma_lists(const Code& code) {
    std::vector<CommaList> lists;
    for (const Declaration& declaration : code.declarations()) {
        if (is_dim3(&declaration)) {
            add_if_comma_list(code, declaration.value, &declaration, lists);
        }
    }
    const Tokens all = code.tokens();
    for (std::size_t at = 0; at + 2 < all.size(); ++at) {
        if (all[at + 1].is("=") && is_dim3(code.declaration_of(all[at]))) {
            add_if_comma_list(code, expression_at(all, at + 2), code.declaration_of(all[at]),
                              lists);
        } else if (all[at].is("dim3") && all[at + 1].is("(")) {
            add_if_comma_list(code, inside(all, at + 1), nullptr, lists);
        }
    }
    for (const LaunchSite& launch : code.launches()) {
        add_if_comma_list(code, launch.configuration[0], nullptr, lists);
        add_if_comma_list(code, launch.configuration[1], nullptr, lists);
    }
    return lists;
}

void check_commas(const Recording& recording, const Code& code, std::vector<Finding>& found) {
    for (const CommaList& comma : comma_lists(code)) {
        const auto parts = source::split_at_commas(inside(comma.list, 0));
        Finding finding;
        finding.kind = FindingKind::dim3_comma;
        finding.line = code.line_of(comma.list.front());
        finding.facts["list"] = spelled(comma.list);
        finding.facts["meant"] = shape_of_parts(code, parts);
        const std::string last = shape_of_parts(code, {parts.back()});
        finding.facts["last"] = last.empty() ? "`" + spelled(parts.back()) + "`" : last;
        if (comma.variable != nullptr) {
            finding.variant = "variable";
            finding.facts["name"] = comma.variable->name->text;
        }
        add_launch(recording, code, comma, finding);
        if (std::ranges::all_of(parts, [](Tokens part) { return spelled(part) == "1"; })) {
            finding.variant = "harmless";
            finding.severity = Severity::note;
        }
        found.push_back(std::move(finding));
    }
}

} // namespace warpglass::explain
