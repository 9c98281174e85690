// A kernel as the interpreter runs it: one flat array of operations, each for all 32 lanes.
#pragma once

#include "core/events/device_events.h"

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace warpglass::sim {

// How a value is kept. 8- and 16-bit values are narrow, and their upper bits mean nothing.
enum class Width : std::uint8_t {
    predicate, // one LaneMask
    narrow,    // a row of 32 × 32 bits
    wide,      // a row of 32 × 64 bits
};

struct alignas(64) Row {
    std::array<std::uint32_t, warp_size> lanes;
};

// Constants, parameters and special registers are rows like any other, so no operation needs a
// second form for them. They differ in who shares them.
enum class Bank : std::uint8_t { registers, grid, block, thread };

// Where a value is: a byte offset, which is a multiple of 4, plus its bank.
using Slot = std::uint32_t;

[[nodiscard]] constexpr Slot make_slot(Bank bank, std::size_t offset) {
    return static_cast<Slot>(offset) + static_cast<Slot>(bank);
}
[[nodiscard]] constexpr Bank bank_of(Slot slot) {
    return static_cast<Bank>(slot % 4);
}

struct Value {
    Slot slot = 0;
    Width width = Width::narrow;
};

struct BlockRows {
    std::array<Row, 3> index;
    Row sm;
};

struct ThreadRows {
    std::array<Row, 3> index;
    Row warp;
};

// The special registers that are the same in a whole grid.
struct GridFacts {
    Dim3 block;
    Dim3 grid;
    std::uint32_t dynamic_shared_bytes = 0;
    std::uint32_t total_shared_bytes = 0;
    std::uint32_t multiprocessors = 0;
    std::uint32_t id = 0;
    Address workspace = 0; // of a cooperative launch
};

// A row of the grid's bank that each launch fills.
struct GridInput {
    enum class Source : std::uint8_t { arguments, facts };
    Source source = Source::arguments;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    Value value;
};

struct MemoryForm {
    std::uint8_t part_bytes = 0;
    std::uint8_t parts = 1;
    std::uint8_t used_parts = 1;
    events::Ordering ordering = events::Ordering::weak;
    events::Scope scope = events::Scope::device;

    [[nodiscard]] unsigned size() const { return unsigned{part_bytes} * parts; }
};

class Warp;
struct Op;
// Gives the operation to do next.
using Handler = const Op* (*)(const Op*, Warp&);

struct Op {
    Handler run = nullptr;
    std::array<Slot, 6> slots{}; // outputs, then inputs
    std::int64_t immediate = 0;
    std::uint32_t mode = 0;  // the handler's own
    std::uint32_t frame = 0; // where its function's frame starts, if that was inlined
    std::uint8_t outputs = 0;
    MemoryForm memory;
    Handler inner = nullptr; // what `run` wraps
    events::Site site;

    [[nodiscard]] Slot input(unsigned index) const { return slots[outputs + index]; }
};

// The kernel itself, or a function that is really called rather than inlined.
struct Routine {
    std::uint32_t entry = 0;
    std::uint32_t frame_bytes = 0;
    std::uint32_t stack_bytes = 0; // the least that a call of it takes of a GPU's stack
};

struct Program {
    std::vector<Op> ops;
    std::vector<Routine> routines; // the kernel first
    std::map<Address, std::uint32_t> routine_at;
    std::vector<std::vector<Value>> saved_registers; // by call: those that live across it
    std::vector<std::string> unsupported;            // by the `mode` of the operations that stop
    std::uint32_t register_rows = 0;

    std::vector<Row> grid_bank;
    std::vector<GridInput> grid_inputs;
    std::vector<Op> prologue; // fills the rows that follow from those, once for each launch
    bool reads_arguments_by_address = false;

    std::vector<events::SharedArray> shared_arrays;
    std::optional<std::size_t> dynamic_shared_array;
};

} // namespace warpglass::sim
