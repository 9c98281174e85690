// Edits inside a kernel: guards, barriers and atomics.
#include "core/explain/code/arithmetic.h"
#include "core/explain/code/statements.h"
#include "core/explain/edits/proposals.h"
#include "core/explain/findings/lookup.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpglass::explain {
namespace {

// A name that a kernel can use for the size of something.
struct Bound {
    std::string name;
    std::optional<std::int64_t> value;
};

std::vector<Bound> bounds_in_reach(const Code& code, const LaunchSite& site,
                                   const Function& kernel) {
    std::vector<Bound> bounds;
    const auto add = [&](const Declaration& declaration, Tokens value) {
        const auto number = evaluate(code, value);
        bounds.push_back({std::string(declaration.name->text),
                          number ? std::optional(number->value) : std::nullopt});
    };
    for (const Declaration& declaration : code.declarations()) {
        for (std::size_t position = 0; position < site.arguments.size(); ++position) {
            if (holds(kernel.parameters[position], *declaration.name) && !declaration.is_pointer &&
                stored_as(declaration.type, {}, {})) {
                add(declaration, site.arguments[position]);
            }
        }
    }
    for (const Declaration& declaration : code.declarations()) {
        const bool is_constant = declaration.is_macro() || mentions(declaration.type, "const") ||
                                 mentions(declaration.type, "constexpr");
        if (declaration.function == nullptr && is_constant && evaluate(code, declaration.value)) {
            add(declaration, declaration.value);
        }
    }
    return bounds;
}

// The kernel's variable that is made from `threadIdx` on this axis.
const Declaration* index_variable(const Code& code, const Function& kernel, std::string_view axis) {
    const Declaration* found = nullptr;
    for (const Declaration& declaration : code.declarations()) {
        const bool is_index =
            declaration.function == &kernel &&
            spelled(declaration.value).find("threadIdx." + std::string(axis)) != std::string::npos;
        if (is_index && (found == nullptr || (mentions(declaration.value, "blockIdx") &&
                                              !mentions(found->value, "blockIdx")))) {
            found = &declaration;
        }
    }
    return found;
}

// Any bound that is small enough would silence the check, so it must be a buffer's real length.
std::vector<std::string> guard_conditions(const Mistake& mistake, const std::vector<Bound>& bounds,
                                          const Declaration& x, const Declaration* y) {
    const Buffer* named = buffer_of(mistake.recording, mistake.finding);
    const auto is_length = [&](std::int64_t value) {
        return std::ranges::any_of(mistake.recording.buffers, [&](const Buffer& buffer) {
            return (named == nullptr || named == &buffer) && value > 1 &&
                   buffer.count() == static_cast<std::uint64_t>(value);
        });
    };
    const Dim3 block = launch_of(mistake.recording, mistake.finding)->shape.block;
    const Dim3 grid = launch_of(mistake.recording, mistake.finding)->shape.grid;
    const auto fits = [](const Bound& bound, std::int64_t blocks, std::int64_t threads) {
        return bound.value && std::abs(blocks * threads - *bound.value) <= threads;
    };
    std::vector<std::string> conditions;
    for (const Bound& width : bounds) {
        const bool is_only_parameter =
            !width.value && &width == bounds.data() && (bounds.size() == 1 || bounds[1].value);
        if (y == nullptr && (is_only_parameter || is_length(width.value.value_or(0)))) {
            conditions.push_back(fmt::format("{} >= {}", x.name->text, width.name));
        }
        for (const Bound& height : bounds) {
            if (y != nullptr && fits(width, grid.x, block.x) && fits(height, grid.y, block.y) &&
                is_length(*width.value * *height.value)) {
                conditions.push_back(fmt::format("{} >= {} || {} >= {}", x.name->text, width.name,
                                                 y->name->text, height.name));
            }
        }
    }
    return conditions;
}

// `total += x;` or `count[b]++;` as an atomicAdd.
Proposals atomic_addition(const Code& code, SourceLine line) {
    const Tokens tokens = code.tokens_on(line);
    const auto sign = std::ranges::find_if(tokens, [](const Token& token) {
        return is_any(token, {"+=", "++"});
    });
    if (sign == tokens.end() || mentions(tokens, "for") || !tokens.back().is(";")) {
        return {};
    }
    const std::size_t start =
        tokens.size() > 1 && tokens[0].is("if") ? source::closing_bracket(tokens, 1) + 1 : 0;
    const auto at = static_cast<std::size_t>(sign - tokens.begin());
    if (start > at) {
        return {};
    }
    const Tokens rest = expression_at(tokens, at + 1);
    const Tokens target = start == at ? rest : tokens.subspan(start, at - start);
    if (target.empty() || mentions(target, "=")) {
        return {};
    }
    const std::string address =
        target[0].is("*") ? spelled(target.subspan(1)) : "&" + spelled(target);
    return {rewriting(code, {replacing(code, tokens.subspan(start, at + 1 + rest.size() - start),
                                       fmt::format("atomicAdd({}, {})", address,
                                                   sign->is("++") ? "1" : spelled(rest)))})};
}

std::vector<Tokens> statements_on(const Code& code, SourceLine line) {
    const Tokens tokens = code.tokens_on(line);
    return tokens.empty() ? std::vector<Tokens>{} : statements_around(code, tokens.front());
}

} // namespace

Proposals mend_bounds(const Mistake& mistake) {
    const Code& code = mistake.code;
    const LaunchSite* site = launch_site_of(mistake.recording, code, mistake.finding);
    const Function* kernel = site != nullptr ? code.kernel_of(*site) : nullptr;
    const Declaration* x = kernel != nullptr ? index_variable(code, *kernel, "x") : nullptr;
    if (x == nullptr) {
        return {};
    }
    Proposals proposals;
    for (const Token& token : kernel->body) {
        if (token.is("<=") && (&token - 1)->is(x->name->text)) {
            proposals.push_back(rewriting(code, {replacing(code, {&token, 1}, "<")}));
        }
    }
    const Declaration* y = index_variable(code, *kernel, "y");
    const auto last = statements_around(code, *(y != nullptr ? std::max(x, y) : x)->name);
    // Threads that leave early would no longer load their share of a tile.
    if (last.empty() || mentions(kernel->body, "__syncthreads")) {
        return proposals;
    }
    for (const std::string& condition :
         guard_conditions(mistake, bounds_in_reach(code, *site, *kernel), *x, y)) {
        proposals.push_back(inserting_after(code, last.front(), "if (" + condition + ") return;"));
    }
    return proposals;
}

Proposals mend_race(const Mistake& mistake) {
    const Code& code = mistake.code;
    const SourceLine own = mistake.finding.line;
    const SourceLine related = related_line(mistake.finding, "other");
    const SourceLine other = related.known() ? related : own;
    Proposals proposals = own == other ? atomic_addition(code, own) : Proposals{};
    const auto earlier = statements_on(code, std::min(own, other));
    const auto later = statements_on(code, std::max(own, other));
    const std::string barrier = "__syncthreads();";
    std::size_t shared = 0;
    while (shared < earlier.size() && shared < later.size() &&
           earlier[shared].data() == later[shared].data()) {
        ++shared;
    }
    if (shared < earlier.size() && shared < later.size() &&
        !mentions({earlier[shared].data(), later[shared].data()}, "__syncthreads")) {
        proposals.push_back(inserting_before(code, later[shared], barrier));
    }
    // In a loop, the next round may be what comes too early.
    for (std::size_t depth = shared; depth > 0; --depth) {
        if (is_any(later[depth - 1].front(), {"for", "while"}) && depth < later.size()) {
            proposals.push_back(inserting_after(code, later[depth], barrier));
        }
    }
    return proposals;
}

Proposals mend_barrier(const Mistake& mistake) {
    const Code& code = mistake.code;
    const CallSite* barrier = code.call_at(mistake.finding.line, "__syncthreads");
    const auto path =
        barrier != nullptr ? statements_around(code, *barrier->name) : std::vector<Tokens>{};
    if (path.size() < 2 || path.back().data() != barrier->name) {
        return {};
    }
    // Only a barrier that ends its branch can move out without passing any other statement.
    const Tokens branch = path[path.size() - 2];
    if (!branch.front().is("if") || &path.back().back() + 1 != &branch.back()) {
        return {};
    }
    return {{fmt::format("__syncthreads(); // moved after line {}", branch.back().line),
             {removing(code, path.back()), adding_after(code, branch, "__syncthreads();")}}};
}

} // namespace warpglass::explain
