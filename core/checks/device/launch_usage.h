// What the latest host launch and its children have done, for the checks of host code.
#pragma once

#include "core/checks/device/memory/access.h"
#include "core/events/buffer_table.h"
#include "core/events/host_events.h"

namespace warpglass::checks::device {

class LaunchUsage {
public:
    void clear();
    void make_room(std::size_t buffers) { uses_.resize(buffers); }
    void on_access(const ArrayAccess& access);
    void on_print(SourceLine line) { printed_at_ = printed_at_.value_or(line); }

    [[nodiscard]] events::LaunchEffects effects(const events::BufferTable& buffers) const;

private:
    struct Use {
        bool read = false;
        Address written_from = ~Address{0};
        Address written_to = 0;
    };

    std::vector<Use> uses_; // by buffer
    std::vector<BufferId> used_;
    std::optional<SourceLine> printed_at_;
};

} // namespace warpglass::checks::device
