// Allocations that are still there when the program ends.
#include "core/checks/host/each_check.h"

namespace warpglass::checks {
namespace {

class LeakCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_allocate(const events::Call& call, BufferId buffer, std::uint64_t) override {
        if (buffer != no_buffer && !call.name.empty() && !call.from_library) {
            allocations_.push_back(buffer);
        }
    }

    void on_call(const events::Call& call) override {
        calls_ = call.index;
        context_is_lost_ = context_is_lost_ || is_sticky(call.error);
    }

    void on_program_exit() override {
        std::erase_if(allocations_, [&](BufferId id) { return context_.buffers[id].freed; });
        if (allocations_.empty() || context_is_lost_) {
            return;
        }
        Finding finding;
        finding.kind = FindingKind::leak;
        finding.severity = Severity::note;
        finding.variant = allocations_.size() == 1 ? "" : "several";
        finding.buffer = allocations_.front();
        finding.line = context_.buffers[allocations_.front()].allocated_at;
        finding.count = allocations_.size();
        finding.call = calls_;
        std::uint64_t bytes = 0;
        SourceLine listed = finding.line;
        for (const BufferId id : allocations_) {
            const Buffer& buffer = context_.buffers[id];
            bytes += buffer.bytes;
            if (buffer.allocated_at > listed) {
                listed = buffer.allocated_at;
                relate_line(finding, listed, "also");
            }
        }
        finding.facts["bytes"] = std::to_string(bytes);
        report_.add(std::move(finding));
    }

private:
    std::vector<BufferId> allocations_;
    std::uint32_t calls_ = 0;
    bool context_is_lost_ = false; // then every free fails, through no fault of its own
};

} // namespace

std::unique_ptr<HostCheck> make_leak_check(const Context& context, HostReport& report) {
    return std::make_unique<LeakCheck>(context, report);
}

} // namespace warpglass::checks
