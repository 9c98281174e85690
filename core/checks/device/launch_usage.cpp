#include "core/checks/device/launch_usage.h"

#include <algorithm>

namespace warpglass::checks::device {

void LaunchUsage::clear() {
    for (const BufferId id : used_) {
        uses_[id] = {};
    }
    used_.clear();
    printed_at_.reset();
}

void LaunchUsage::on_access(const ArrayAccess& access) {
    const AccessHead& head = access.head;
    Use& use = uses_[head.buffer];
    if (!use.read && use.written_to == 0) {
        used_.push_back(head.buffer);
    }
    use.read |= head.kind != AccessKind::write;
    if (head.kind == AccessKind::read) {
        return;
    }
    for (const Span& span : access.spans) {
        const Address start = head.origin + span.offset;
        use.written_from = std::min(use.written_from, start);
        use.written_to = std::max(use.written_to, start + span.bytes(head.size));
    }
}

events::LaunchEffects LaunchUsage::effects(const events::BufferTable& buffers) const {
    events::LaunchEffects effects{.printed_at = printed_at_};
    for (const BufferId id : used_) {
        const Use& use = uses_[id];
        if (use.read) {
            effects.read.push_back(id);
        }
        if (use.written_to == 0) {
            continue;
        }
        effects.written.push_back(id);
        if (buffers[id].kind == BufferKind::managed || buffers[id].kind == BufferKind::pinned) {
            effects.written_spans[id] = {use.written_from, use.written_to - use.written_from};
        }
    }
    return effects;
}

} // namespace warpglass::checks::device
