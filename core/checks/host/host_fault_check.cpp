// What a crash of the host program, or a report of AddressSanitizer's, means.
#include "core/checks/host/each_check.h"
#include "core/checks/host/pointee.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace warpglass::checks {
namespace {

struct FaultMeaning {
    std::string_view what;
    FindingKind kind;
    std::string_view variant;
};

constexpr std::array<FaultMeaning, 16> fault_meanings{{
    {"heap-use-after-free", FindingKind::use_after_free, "host"},
    {"stack-use-after-return", FindingKind::use_after_free, "scope"},
    {"stack-use-after-scope", FindingKind::use_after_free, "scope"},
    {"double-free", FindingKind::bad_free, "host-twice"},
    {"bad-free", FindingKind::bad_free, "host-not-allocated"},
    {"alloc-dealloc-mismatch", FindingKind::bad_free, "host-mismatch"},
    {"new-delete-type-mismatch", FindingKind::bad_free, "host-mismatch"},
    {"heap-buffer-overflow", FindingKind::host_memory_error, "overrun"},
    {"stack-buffer-overflow", FindingKind::host_memory_error, "overrun"},
    {"stack-buffer-underflow", FindingKind::host_memory_error, "overrun"},
    {"dynamic-stack-buffer-overflow", FindingKind::host_memory_error, "overrun"},
    {"global-buffer-overflow", FindingKind::host_memory_error, "overrun"},
    {"stack-overflow", FindingKind::host_memory_error, "stack"},
    {"allocation-size-too-big", FindingKind::host_memory_error, "huge-allocation"},
    {"SIGFPE", FindingKind::host_memory_error, "division"},
    {"SIGABRT", FindingKind::host_memory_error, "abort"},
}};

// `free` and `delete` start by reading a header this far before their argument.
constexpr Address allocator_header = 16;

class HostFaultCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_host_fault(const events::HostFault& fault) override {
        if (fault.what == "use-after-poison") {
            return; // the sync and margin checks laid it
        }
        const bool is_bad_address = fault.what == "SIGSEGV" || fault.what == "SIGBUS";
        const BufferId freed = is_bad_address ? buffer_given_to_free(fault) : no_buffer;
        if (freed != no_buffer) {
            report_.add(about(fault, FindingKind::bad_free, "host-free", freed));
        } else {
            report_.add(is_bad_address ? from_address(fault) : from_name(fault));
        }
    }

private:
    [[nodiscard]] BufferId buffer_given_to_free(const events::HostFault& fault) const {
        return context_.buffers.containing(fault.address) == no_buffer
                   ? context_.buffers.containing(fault.address + allocator_header)
                   : no_buffer;
    }

    [[nodiscard]] Finding about(const events::HostFault& fault, FindingKind kind,
                                std::string variant, BufferId id) const {
        const Buffer& buffer = context_.buffers[id];
        Finding finding = finding_at(fault, kind, std::move(variant));
        concern_buffer(finding, id, buffer);
        finding.facts["index"] = std::to_string(
            static_cast<std::int64_t>(fault.address - buffer.address) / buffer.element.size);
        return finding;
    }

    [[nodiscard]] Finding from_address(const events::HostFault& fault) const {
        const Pointee pointee = pointee_of(context_, fault.address);
        if (pointee.buffer == no_buffer) {
            return finding_at(fault, FindingKind::host_memory_error,
                              pointee.kind == Pointee::Kind::null ? "null" : "crash");
        }
        const Buffer& buffer = context_.buffers[pointee.buffer];
        if (!host_can_touch(buffer.kind)) {
            return about(fault, FindingKind::device_pointer_on_host, "", pointee.buffer);
        }
        return buffer.freed
                   ? about(fault, FindingKind::use_after_free, "host-buffer", pointee.buffer)
                   : about(fault, FindingKind::host_memory_error, "buffer-overrun", pointee.buffer);
    }

    [[nodiscard]] static Finding from_name(const events::HostFault& fault) {
        const auto* meaning = std::ranges::find(fault_meanings, fault.what, &FaultMeaning::what);
        Finding finding = meaning == fault_meanings.end()
                              ? finding_at(fault, FindingKind::host_memory_error, "other")
                              : finding_at(fault, meaning->kind, std::string(meaning->variant));
        if (fault.object) {
            concern_object(finding, *fault.object);
            finding.facts["side"] =
                fault.address < fault.object->start ? "before the start" : "past the end";
        }
        return finding;
    }
};

} // namespace

std::unique_ptr<HostCheck> make_host_fault_check(const Context& context, HostReport& report) {
    return std::make_unique<HostFaultCheck>(context, report);
}

} // namespace warpglass::checks
