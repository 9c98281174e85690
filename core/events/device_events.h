// What kernels do, as both engines tell it and the checks hear it.
//
// Grids are told one at a time, each child after its parent has ended. The blocks of a grid are
// told to BlockObservers, several of which may be at work on different cores, and the simulator may
// run blocks ahead of their turn and then take them back. So an observer keeps what it hears to
// itself until `commit`, and only reads what is shared (and only what no commit changes).
//
//     begin_grid
//       core 1:  begin_block events end_block  begin_block events end_block  commit
//       core 2:  begin_block events end_block  discard  begin_block events end_block  commit
//     end_grid
//
// Commits come one at a time and in the order of the schedule, so whatever is worked out in them is
// the same on any number of cores. How many blocks one commit covers is not: no result may depend
// on it. A block that has to wait for another (a grid sync, a spin on a flag, or the order of a
// GPU's log) is committed in the middle and goes on later, with the same observer.
#pragma once

#include "core/base/cuda_error.h"
#include "core/base/geometry.h"
#include "core/base/source.h"
#include "core/events/watches.h"
#include "core/recording/buffer.h"
#include "core/recording/trace.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::events {

// Numbers the launches of a process from 0, refused ones and children included, in the order in
// which they are told. It is the index into Recording::launches.
using GridId = std::uint32_t;

// A generic address is told under the space that it falls in. Constant memory has addresses among
// the global ones.
enum class Space : std::uint8_t { global, constant, shared, local };

enum class Scope : std::uint8_t { block, device, system };

// `relaxed` also stands for volatile. A plain atomicAdd is `relaxed`.
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };

// The instruction that an event comes from.
struct Site {
    std::uint32_t id = 0;    // ptx::Instruction::id
    SourceLine line;         // in a library function, the learner's line that led there
    bool in_library = false; // the instruction itself is in a header that is not the learner's
};

// One instruction's access by some lanes of a warp. The arrays are indexed by lane, valid only for
// those in `lanes` and only during the call. An access that faults is told before the fault.
struct WarpAccess {
    Site site;
    std::uint32_t warp = 0; // in its block
    LaneMask lanes = 0;
    AccessKind kind = AccessKind::read;
    Space space = Space::global;
    Ordering ordering = Ordering::weak;
    Scope scope = Scope::device;
    std::uint8_t size = 0;  // bytes for each lane: 1 to 32
    std::uint8_t parts = 1; // 2, 4 or 8 for a vector access
    // Of a read: the parts whose register some instruction uses. Of an atomic: 0 if none uses it.
    std::uint8_t used_parts = 1;

    // Most accesses are regular, and then `addresses` is null and lane i is at base + i * stride.
    // Shared addresses are offsets into the block's window. Local ones count from the frame of the
    // function that is running, and are told only if the offset is computed at run time.
    Address base = 0;
    std::int64_t stride = 0;
    const Address* addresses = nullptr;

    // `size` bytes for each of the 32 lanes: what was read or written, or an atomic's operand.
    const std::uint8_t* values = nullptr;
    // Of a local access: where the kernel's own frame starts, counted as the addresses are.
    std::optional<std::int32_t> kernel_frame;
    bool unchecked = false; // what came before it is lost, so it is only for the recorder

    [[nodiscard]] Address address_of(unsigned lane) const {
        return addresses != nullptr ? addresses[lane] : base + static_cast<Address>(stride) * lane;
    }
};

// Arrays lie apart in the window, so that a stray access belongs to the nearest one.
struct SharedArray {
    std::string name; // as in the source
    Address address = 0;
    std::uint64_t bytes = 0; // of an extern array, the launch's dynamic size
};

enum class ChildStream : std::uint8_t { block_default, own, tail, fire_and_forget };

struct Grid {
    GridId id = 0;
    std::string symbol; // the kernel's name in the PTX
    LaunchShape shape;
    std::vector<SharedArray> shared_arrays;
};

struct ChildLaunch {
    GridId id = 0;
    GridId parent = 0;
    ThreadId thread;
    SourceLine line;
    std::string symbol;
    LaunchShape shape;
    ChildStream stream = ChildStream::block_default;
    CudaError error = CudaError::success;
};

// Some threads of one warp, and where they are.
struct StuckLanes {
    std::uint64_t block = 0;
    std::uint32_t warp = 0;
    LaneMask lanes = 0;
    SourceLine line;
    bool at_barrier = false;
};

// What ended a grid early.
struct DeviceFault {
    enum class Kind : std::uint8_t {
        illegal_address,
        misaligned_address,
        assertion,
        trap,
        stack_overflow,
        deadlock,
        interrupted, // still running when the time was up
    };
    Kind kind = Kind::illegal_address;
    GridId grid = 0;
    ThreadId thread;
    SourceLine line;
    Address address = 0;
    std::string text;              // an assertion's expression
    std::vector<StuckLanes> stuck; // for deadlock and interrupted
};

// malloc or free in a kernel. A malloc that failed has address 0.
struct HeapCall {
    ThreadId thread;
    SourceLine line;
    bool is_free = false;
    Address address = 0;
    std::uint64_t bytes = 0;
};

class BlockObserver {
public:
    virtual ~BlockObserver() = default;

    virtual void begin_block(const Grid& grid, std::uint64_t block, unsigned sm) = 0;
    virtual void on_access(const WarpAccess& access) = 0;
    // Lanes come to a block barrier; `on_barrier_release` follows once all that will come have.
    // `barrier` is the hardware's number for it: __syncthreads is 0.
    virtual void on_barrier_arrive(const Site& site, unsigned warp, LaneMask lanes,
                                   unsigned barrier) = 0;
    virtual void on_barrier_release(unsigned barrier) = 0;
    // `lanes` met at __syncwarp (which orders memory) or at a shuffle or vote, whose mask was
    // `mask`.
    virtual void on_warp_sync(const Site& site, unsigned warp, LaneMask lanes, LaneMask mask,
                              bool orders_memory) = 0;
    virtual void on_fence(unsigned warp, LaneMask lanes, Scope scope) = 0;
    // Only a branch that splits `lanes` is told. `taken` are those that jump.
    virtual void on_divergence(const Site& site, unsigned warp, LaneMask lanes, LaneMask taken) = 0;
    virtual void on_print(const Site& site, unsigned warp, LaneMask lanes) = 0;
    // Each of `lanes` launches a kernel here: a thread's nth is its nth ChildLaunch, refused or
    // not.
    virtual void on_launch(unsigned /*warp*/, LaneMask /*lanes*/) {}
    virtual void on_watch(const Site& /*site*/, const WatchHit& /*hit*/) {}
    virtual void on_exit(unsigned warp, LaneMask lanes) = 0;
    // Not called for a block that a fault or a budget cut short: that one is only committed.
    virtual void end_block() = 0;

    virtual void commit() = 0;
    // Forgets all since the last commit, which was between blocks.
    virtual void discard() = 0;
};

// Its calls never overlap each other or a commit.
class DeviceObserver {
public:
    virtual ~DeviceObserver() = default;

    // An engine keeps the observers that it has made, and uses them for later grids too.
    [[nodiscard]] virtual std::unique_ptr<BlockObserver> make_block_observer() = 0;

    // `grid` stays valid until end_grid. `whole` is false if a fault or a budget cut the telling.
    virtual void begin_grid(const Grid& grid) = 0;
    virtual void end_grid(const Grid& grid, bool whole) = 0;
    // Between the parent's begin_grid and end_grid, after the commit of the launching block.
    virtual void on_child_launch(const ChildLaunch& launch) = 0;
    // Right after a commit of the calling block, while no other block is running.
    virtual void on_heap_call(const HeapCall& call) = 0;
    // Before end_grid.
    virtual void on_fault(const DeviceFault& fault) = 0;
};

// Shared with the process that started the run, so it holds no pointers.
struct Progress {
    std::atomic<std::uint64_t> threads_done{0};
    std::atomic<std::uint64_t> threads_launched{0};
    std::atomic<bool> time_is_up{false};
    std::atomic<bool> shares_cores{false}; // with another pass of the same run
};

} // namespace warpglass::events
