// Sizes and indices that do not fit the 32 bits that they are worked out in.
//
// Sizes are taken from constants in the source. A kernel is worked through for its last thread,
// with the launch's own shape and arguments, and held back by guards such as `if (i < n)`.
#include "core/explain/code/arithmetic.h"
#include "core/explain/findings/lookup.h"
#include "core/explain/findings/source_checks.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

void describe_overflow(const Code& code, const Overflow& overflow, Finding& finding) {
    const SourceLine use = finding.line;
    finding.line = code.line_of(overflow.expression.front());
    relate(finding, use, finding.launch ? "launch" : "size");
    finding.facts["expression"] = spelled(overflow.expression);
    finding.facts["exact"] = std::to_string(overflow.exact);
    finding.facts["wrapped"] = std::to_string(overflow.wrapped);
    finding.facts["type"] = overflow.is_signed ? "int" : "unsigned int";
    finding.facts["most"] = overflow.is_signed ? "2147483647" : "4294967295";
}

class LastThread {
public:
    LastThread(const Code& code, const LaunchSite& site, const Function& kernel, LaunchShape shape)
        : code_(code), site_(site), kernel_(kernel), shape_(shape) {}

    [[nodiscard]] std::optional<Integer> value(Tokens expression, bool guarded = true) const {
        return evaluate(code_, expression, [&](Tokens name, std::optional<Integer> known) {
            if (name.size() == 3) {
                return built_in(name[0], name[2]);
            }
            known = known ? known : argument(name[0]);
            return known && guarded ? within_guards(name[0], *known) : known;
        });
    }

private:
    [[nodiscard]] std::optional<Integer> built_in(const Token& name, const Token& axis) const {
        if (!is_any(name, {"threadIdx", "blockIdx", "blockDim", "gridDim"})) {
            return std::nullopt;
        }
        const Dim3 extent = is_any(name, {"threadIdx", "blockDim"}) ? shape_.block : shape_.grid;
        const std::int64_t size = axis.is("x") ? extent.x : (axis.is("y") ? extent.y : extent.z);
        return Integer{name.text.ends_with("Idx") ? size - 1 : size, {false, false}};
    }

    [[nodiscard]] std::optional<Integer> argument(const Token& use) const {
        const Declaration* parameter = code_.declaration_of(use);
        if (parameter == nullptr || parameter->is_pointer || code_.changes(*parameter)) {
            return std::nullopt;
        }
        for (std::size_t position = 0; position < site_.arguments.size(); ++position) {
            if (holds(kernel_.parameters[position], *parameter->name)) {
                const auto given = evaluate(code_, site_.arguments[position]);
                return given ? stored_as(parameter->type, *given, site_.arguments[position])
                             : std::nullopt;
            }
        }
        return std::nullopt;
    }

    // Lowers a variable to the largest value that the comparisons before this use let through.
    [[nodiscard]] std::optional<Integer> within_guards(const Token& use, Integer known) const {
        const Tokens body = kernel_.body;
        const Declaration* variable = code_.declaration_of(use);
        if (known.overflow || variable->is_parameter || variable->function == nullptr) {
            return known;
        }
        for (std::size_t at = 1; holds(body, use) && &body[at + 1] < &use; ++at) {
            if (!body[at].is(use.text) || !is_any(body[at + 1], {"<", "<=", ">", ">=", "=="})) {
                continue;
            }
            Tokens bound = expression_at(body, at + 2);
            bound = {bound.begin(), std::ranges::find_if(bound, [](const Token& token) {
                         return is_any(token, {"&&", "||", "?"});
                     })};
            const auto limit = value(bound, false);
            if (!limit) {
                return std::nullopt;
            }
            known.value = std::min(known.value, limit->value - 1);
        }
        return known;
    }

    const Code& code_;
    const LaunchSite& site_;
    const Function& kernel_;
    LaunchShape shape_;
};

// Hashes and random number generators wrap on purpose: they multiply by large constants, or work
// in unsigned numbers. A negative index such as `threadIdx.x - 1` is for the bounds check.
bool is_accident(const Overflow& overflow) {
    const bool has_large_constant =
        std::ranges::any_of(overflow.expression, [](const Token& token) {
            return token.kind == TokenKind::number && token.text.size() > 4;
        });
    const bool is_thread_index =
        mentions(overflow.expression, "blockIdx") && mentions(overflow.expression, "blockDim");
    return overflow.exact > 0 && !has_large_constant && !mentions(overflow.expression, "<<") &&
           (overflow.is_signed || is_thread_index);
}

std::optional<Overflow> overflow_in_kernel(const Code& code, const Function& kernel,
                                           const LastThread& thread) {
    const Tokens body = kernel.body;
    for (std::size_t at = 1; at < body.size(); ++at) {
        if (!is_any(body[at], {"=", "+=", "["})) {
            continue;
        }
        const Tokens expression = expression_at(body, at + 1);
        auto value = thread.value(expression);
        const Declaration* target = code.declaration_of(body[at - 1]);
        if (value && body[at].is("=") && target != nullptr && mentions(expression, "blockIdx")) {
            value = stored_as(target->type, *value, expression);
        }
        if (value && value->overflow && is_accident(*value->overflow)) {
            return value->overflow;
        }
    }
    return std::nullopt;
}

void check_kernel_overflow(const Recording& recording, const Code& code,
                           std::vector<Finding>& found) {
    for (const LaunchSite& site : code.launches()) {
        const Function* kernel = code.kernel_of(site);
        const auto call = kernel != nullptr ? first_call_at(recording, code, site) : std::nullopt;
        if (!call) {
            continue;
        }
        Finding finding =
            finding_about_call(recording, *call, FindingKind::integer_overflow, "kernel");
        const Launch* launch = launch_of(recording, finding);
        if (launch == nullptr || !launch->started) {
            continue;
        }
        const LastThread thread(code, site, *kernel, launch->shape);
        if (const auto overflow = overflow_in_kernel(code, *kernel, thread)) {
            describe_overflow(code, *overflow, finding);
            found.push_back(std::move(finding));
        }
    }
}

} // namespace

void check_overflow(const Recording& recording, const Code& code, std::vector<Finding>& found) {
    for (const CallSite& site : code.calls()) {
        const auto size = evaluate(code, size_argument(site));
        if (!size || !size->overflow) {
            continue;
        }
        Finding finding;
        finding.kind = FindingKind::integer_overflow;
        finding.variant = "size";
        finding.line = code.line_of(*site.name);
        finding.facts["call"] = site.name->text;
        describe_overflow(code, *size->overflow, finding);
        if (site.name->is("malloc") || first_call_at(recording, code, site)) {
            found.push_back(std::move(finding));
        }
    }
    check_kernel_overflow(recording, code, found);
}

} // namespace warpglass::explain
