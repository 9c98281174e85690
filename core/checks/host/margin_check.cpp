// The host reading or writing just past the end of managed or pinned memory, which the sanitizer
// does not guard by itself. Allocations start 256 bytes apart, so the rest of the last 256 belongs
// to nothing and can be poisoned.
#include "core/checks/host/each_check.h"
#include "core/checks/host/pointee.h"

#include <map>

namespace warpglass::checks {
namespace {

constexpr std::uint64_t allocation_step = 256;

class MarginCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_allocate(const events::Call& call, BufferId id, std::uint64_t) override {
        if (id == no_buffer || call.name.empty() || call.name == "cudaHostRegister" ||
            !host_can_touch(context_.buffers[id].kind)) {
            return;
        }
        const Address end = context_.buffers[id].address + context_.buffers[id].bytes;
        if (end % allocation_step != 0) {
            margins_[id] = {end, allocation_step - end % allocation_step};
            context_.host_memory.poison(end, margins_[id].width);
        }
    }

    void on_free(const events::Call&, Address address) override {
        release(context_.buffers.containing(address));
    }

    void on_synchronise(const events::Call&, const events::Synchronisation& step) override {
        while (step.kind == events::Synchronisation::Kind::reset && !margins_.empty()) {
            release(margins_.begin()->first);
        }
    }

    void on_host_fault(const events::HostFault& fault) override {
        for (const auto& [id, margin] : margins_) {
            if (fault.what == "use-after-poison" && fault.address - margin.start < margin.width) {
                const Buffer& buffer = context_.buffers[id];
                Finding finding =
                    finding_at(fault, FindingKind::host_memory_error, "buffer-overrun");
                concern_buffer(finding, id, buffer);
                finding.facts["index"] =
                    std::to_string((fault.address - buffer.address) / buffer.element.size);
                report_.add(std::move(finding));
            }
        }
    }

private:
    void release(BufferId id) {
        if (const auto margin = margins_.extract(id)) {
            context_.host_memory.unpoison(margin.mapped().start, margin.mapped().width);
        }
    }

    std::map<BufferId, events::Region> margins_;
};

} // namespace

std::unique_ptr<HostCheck> make_margin_check(const Context& context, HostReport& report) {
    return std::make_unique<MarginCheck>(context, report);
}

} // namespace warpglass::checks
