// Memory handed to the runtime's free calls twice, or to the wrong one.
#include "core/checks/host/each_check.h"
#include "core/checks/host/pointee.h"

namespace warpglass::checks {
namespace {

// Empty if this is the right way to free the buffer.
std::string fault_in_freeing(const events::Call& call, Address address, const Buffer& buffer) {
    const bool frees_pinned = call.name == "cudaFreeHost" || call.name == "cudaHostUnregister";
    if (buffer.freed) {
        return "twice";
    }
    if (buffer.kind == BufferKind::variable || buffer.kind == BufferKind::constant) {
        return "variable";
    }
    if (frees_pinned != (buffer.kind == BufferKind::pinned)) {
        return frees_pinned ? "not-pinned" : "pinned";
    }
    return address == buffer.address ? "" : "interior";
}

class FreeCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_free(const events::Call& call, Address address) override {
        if (address == 0 || is_sticky(call.error)) {
            return;
        }
        Finding finding = finding_at(call, FindingKind::bad_free, "wild");
        const Pointee pointee = pointee_of(context_, address);
        BufferId id = context_.buffers.containing(address);
        if (id != no_buffer && !(pointee.object && !pointee.object->freed)) {
            finding.variant = fault_in_freeing(call, address, context_.buffers[id]);
            finding.facts["offset"] = std::to_string(address - context_.buffers[id].address);
        } else if (call.error == CudaError::success) {
            return; // the runtime knows it, though the table does not
        } else if (id = buffer_behind(context_, pointee); id != no_buffer) {
            finding.variant = "pointer-address";
        } else if (pointee.kind == Pointee::Kind::host) {
            finding.variant = "host-memory";
        }
        if (id != no_buffer) {
            concern_buffer(finding, id, context_.buffers[id]);
        } else if (pointee.object) {
            concern_object(finding, *pointee.object);
        }
        if (!finding.variant.empty()) {
            report_.add(std::move(finding));
        }
    }
};

} // namespace

std::unique_ptr<HostCheck> make_free_check(const Context& context, HostReport& report) {
    return std::make_unique<FreeCheck>(context, report);
}

} // namespace warpglass::checks
