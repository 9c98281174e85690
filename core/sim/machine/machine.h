// What all the blocks of the running grid share.
#pragma once

#include "core/sim/device.h"
#include "core/sim/machine/program.h"
#include "core/sim/machine/random.h"
#include "core/sim/memory/global_memory.h"

namespace warpglass::sim {

class DeviceLibrary;

// Thrown to end a launch early: by a fault, or else by an unsupported feature.
struct Halt {
    events::DeviceFault fault;
    std::optional<Unsupported> unsupported;
    std::string assertion;
    std::optional<HostPolls> stall;
};

struct Machine {
    const DeviceSetup& setup;
    GlobalMemory& memory;
    DeviceLibrary& library;
    const Limits& limits;

    // It changes only between grids.
    const Program* program = nullptr;
    events::Grid grid;
    std::uint64_t serial = 0; // counts the grids that have run
    std::vector<ThreadRows> thread_rows;
    Random random;

    bool has_company = false; // other work of the program's may run beside this launch
    std::string printed;

    [[nodiscard]] bool is_shuffled() const { return setup.seed != 0; }
    [[nodiscard]] std::uint64_t wave_blocks() const {
        return std::max(setup.profile.multiprocessors, 1U);
    }
    // Blocks cost less in turn than ahead of it, so two passes do best with half of the cores each.
    [[nodiscard]] unsigned share_of(unsigned cores) const {
        const bool shares = setup.progress != nullptr &&
                            setup.progress->shares_cores.load(std::memory_order_relaxed);
        return shares ? (cores + 1) / 2 : cores;
    }
    [[nodiscard]] bool time_is_up() const {
        return setup.progress != nullptr &&
               setup.progress->time_is_up.load(std::memory_order_relaxed);
    }
};

} // namespace warpglass::sim
