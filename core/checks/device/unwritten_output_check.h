// unwritten-output: the host copies back elements that nothing wrote.
#pragma once

#include "core/checks/device/memory/access.h"
#include "core/checks/device/memory/written_memory.h"
#include "core/checks/device/report.h"

namespace warpglass::checks::device {

class UnwrittenOutputCheck {
public:
    UnwrittenOutputCheck(const Context& context, const WrittenMemory& written, Report& report)
        : buffers_(context.buffers), written_(written), report_(report) {}

    void before_launch(events::GridId id, bool is_library);
    void on_access(const AccessHead& head) {
        draws_tickets_ |= head.kind == AccessKind::atomic && head.used_parts != 0;
        if (head.kind != AccessKind::read && !written_.is_whole(head.buffer)) {
            note_writer(head);
        }
    }
    void on_copy(const events::Call& call, const events::Copy& copy);

private:
    struct Writer {
        events::GridId launch = 0;
        SourceLine line;
        bool appends = false; // it may fill only as much of the buffer as it needs
    };

    void note_writer(const AccessHead& head);

    const events::BufferTable& buffers_;
    const WrittenMemory& written_;
    Report& report_;
    std::optional<events::GridId> launch_;
    bool draws_tickets_ = false;
    std::vector<std::optional<Writer>> writers_; // by buffer
};

} // namespace warpglass::checks::device
