// A host clock read before and after a launch, with nothing between that could wait for it.
#include "core/explain/findings/lookup.h"
#include "core/explain/findings/source_checks.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

bool reads_system_clock(const Token& name) {
    return is_any(name, {"now", "clock", "gettimeofday", "clock_gettime", "omp_get_wtime"});
}

// Also through a helper such as `seconds()`, if that does nothing with CUDA.
bool reads_clock(const Code& code, const CallSite& call) {
    return reads_system_clock(*call.name) ||
           std::ranges::any_of(code.functions(), [&](const Function& helper) {
               return helper.name->is(call.name->text) &&
                      std::ranges::any_of(helper.body, reads_system_clock) &&
                      std::ranges::none_of(helper.body, [](const Token& token) {
                          return token.text.starts_with("cuda") || token.is("<<<");
                      });
           });
}

bool cannot_wait(const CallSite& call) {
    return is_any(*call.name, {"cudaGetLastError", "cudaPeekAtLastError", "printf", "dim3"}) ||
           mentions(call.whole, "cudaGetLastError") || mentions(call.whole, "cudaPeekAtLastError");
}

// The clock reading that stops the watch too early, if there is one.
const CallSite* early_clock(const Code& code, const LaunchSite& launch, Tokens body) {
    bool started = false;
    const CallSite* stop = nullptr;
    bool waited = false;
    for (const CallSite& call : code.calls()) {
        if (!holds(body, *call.name) || holds(launch.whole, *call.name)) {
            continue;
        }
        const bool is_clock = reads_clock(code, call);
        if (call.name < launch.name) {
            started = started || is_clock;
        } else if (stop == nullptr) {
            if (!is_clock && !cannot_wait(call)) {
                return nullptr;
            }
            stop = is_clock ? &call : nullptr;
        } else if (is_clock && waited) {
            return nullptr; // it times the launch and the kernel apart, on purpose
        } else {
            waited = waited || call.name->text.ends_with("Synchronize");
        }
    }
    return started ? stop : nullptr;
}

} // namespace

void check_timing(const Recording& recording, const Code& code, std::vector<Finding>& found) {
    for (const LaunchSite& launch : code.launches()) {
        const Function& function = *code.function_around(*launch.name);
        const CallSite* stop =
            function.on_device ? nullptr : early_clock(code, launch, function.body);
        const auto call = stop != nullptr ? first_call_at(recording, code, launch) : std::nullopt;
        if (call) {
            Finding finding =
                finding_about_call(recording, *call, FindingKind::missing_sync, "timing");
            finding.severity = Severity::warning;
            finding.line = code.line_of(*stop->name);
            // It spoils only the time, so any other mistake comes first.
            finding.call = static_cast<std::uint32_t>(recording.calls.size()) + 1;
            found.push_back(std::move(finding));
        }
    }
}

} // namespace warpglass::explain
