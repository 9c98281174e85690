// Calls that failed for a reason that no other check has named. Whether the program looked at the
// code is a question about its source, which core/explain answers.
#include "core/checks/host/each_check.h"
#include "core/checks/host/pointee.h"

namespace warpglass::checks {
namespace {

// What calls from static destructors get.
constexpr auto runtime_unloading = static_cast<CudaError>(4);

// The rest only repeat an earlier failure, or are answers to a question.
bool is_fresh_failure(const events::Call& call) {
    return call.error != CudaError::success && call.error != CudaError::not_ready &&
           call.error != runtime_unloading && !is_sticky(call.error) &&
           call.name != "cudaGetLastError" && call.name != "cudaPeekAtLastError";
}

class ErrorCodeCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_allocate(const events::Call& call, BufferId, std::uint64_t bytes) override {
        if (!is_fresh_failure(call)) {
            return;
        }
        if (is_negative_size(bytes)) {
            Finding finding = finding_at(call, FindingKind::integer_overflow, "negative-size");
            finding.facts["value"] = std::to_string(static_cast<std::int64_t>(bytes));
            report_.add(std::move(finding));
        } else if (call.error == CudaError::memory_allocation) {
            Finding finding = finding_at(call, FindingKind::api_error, "out-of-memory");
            finding.facts["bytes"] = std::to_string(bytes);
            finding.facts["device_bytes"] = std::to_string(context_.device.global_bytes);
            report_.add(std::move(finding));
        }
    }

    void on_call(const events::Call& call) override {
        if (is_fresh_failure(call) && !call.from_library && !report_.explains(call)) {
            report_.add(finding_at(call, FindingKind::api_error, ""));
        }
    }
};

} // namespace

std::unique_ptr<HostCheck> make_error_code_check(const Context& context, HostReport& report) {
    return std::make_unique<ErrorCodeCheck>(context, report);
}

} // namespace warpglass::checks
