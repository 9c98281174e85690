// uninitialized-read: a kernel uses memory that nothing wrote.
//
// Reading such memory only makes the value a suspect. It is reported once it decides something or
// reaches global memory (see code/value_flow.h). Through shared memory the suspicion travels on, so
// a halo cell that is copied into a tile and never used stays silent.
#pragma once

#include "core/checks/device/block_log.h"
#include "core/checks/device/code/kernel_code.h"
#include "core/checks/device/memory/written_memory.h"
#include "core/checks/device/report.h"

namespace warpglass::checks::device {

// In both, `start` is the address of the array that `written` is about.
[[nodiscard]] bool is_all_written(const ArrayAccess& access, const ByteSet& written, Address start);
[[nodiscard]] UnwrittenLanes find_unwritten(const ArrayAccess& access, unsigned part,
                                            const ByteSet& written, Address start,
                                            const ElementType& element);

// One for each running block.
class UnwrittenReadCheck {
public:
    UnwrittenReadCheck(const Context& context, const WrittenMemory& written, KernelCode& code,
                       Report& report)
        : buffers_(context.buffers), written_(written), code_(code), report_(report) {}

    void begin_block(std::uint64_t first_warp);
    // Before the access's own write is added to the written memory.
    void on_access(const ArrayAccess& access) {
        if (!suspects_.empty() || !tainted_.empty()) {
            follow_suspects(access);
        }
        if (access.head.kind != AccessKind::write && access.head.space == events::Space::global &&
            !written_.is_whole(access.head.buffer)) {
            check_global(access);
        }
    }
    // `start` is the address of the array.
    void on_unwritten(const ArrayAccess& access, const UnwrittenLanes& unwritten, Address start);

private:
    // The read that a suspect value came from.
    struct Origin {
        SourceLine line;
        BufferId buffer = no_buffer;
        std::uint32_t thread = 0;
        std::int64_t offset = 0;
        bool padding = false;
    };
    using Origins = std::array<Origin, warp_size>;
    // The values that one load left in some lanes' registers.
    struct Suspect {
        std::uint32_t site = 0;
        unsigned part = 0;
        const LoadUse* use = nullptr;
        LaneMask lanes = 0;
        Origins origins;
    };

    // One warp's unwritten reads of a buffer at one line.
    struct Reads {
        LaneMask lanes = 0;
        std::int64_t low = std::numeric_limits<std::int64_t>::max();
        std::int64_t high = 0;
    };

    void check_global(const ArrayAccess& access);
    void follow_suspects(const ArrayAccess& access);
    void on_load(const ArrayAccess& access);
    LaneMask on_store(const ArrayAccess& access, Suspect& suspect, const LoadUse::Store& store);
    void suspect(const AccessHead& head, unsigned part, LaneMask lanes, const Origins& origins);
    void convict(LaneMask lanes, const Origins& origins, bool by_atomic);
    void convict_all_like(const Origin& origin, Cause& cause);

    const events::BufferTable& buffers_;
    const WrittenMemory& written_;
    KernelCode& code_;
    Report& report_;
    std::uint64_t first_warp_ = 0;
    std::multimap<unsigned, Suspect> suspects_; // by warp
    std::map<Address, Origin> tainted_;         // in shared memory
    std::map<std::tuple<SourceLine, BufferId, unsigned>, Reads> reads_;
    // Suspects have been added together, as in a reduction, and just one origin was kept of them.
    bool merged_ = false;
};

} // namespace warpglass::checks::device
