// Accesses at a fixed place in the running routine's frame, which is most of what -G code does. In
// the kernel itself, all lanes have their frame at 0, and a variable is a row of the local memory.
#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/memory/windows.h"

namespace warpglass::sim {
namespace {
namespace frame {

const Op* take_address(const Op* op, Warp& warp) {
    const Address start = stack_base + op->immediate;
    const u32* frames = warp.frames.data();
    warp.set_row(warp.row<u64>(op->slots[0]), [=](unsigned lane) { return start + frames[lane]; });
    return op + 1;
}

template <typename T> const Op* load(const Op* op, Warp& warp) {
    T* to = warp.row<T>(op->slots[0]);
    if (warp.depth() != 0) {
        for_each_lane(warp.active(), [&](unsigned lane) {
            warp.local.read(lane, warp.frames[lane] + op->immediate, op->memory.part_bytes,
                            reinterpret_cast<std::uint8_t*>(to + lane));
        });
        return op + 1;
    }
    const u32* words = warp.local.row(op->immediate);
    const auto shift = static_cast<unsigned>(op->immediate % 4 * 8);
    warp.set_row(to, [=](unsigned lane) {
        if constexpr (sizeof(T) == 8) {
            return words[lane] | T{(words + warp_size)[lane]} << 32U;
        } else {
            return words[lane] >> shift;
        }
    });
    return op + 1;
}

template <typename T> const Op* store(const Op* op, Warp& warp) {
    const T* from = warp.row<T>(op->slots[0]);
    const unsigned bytes = op->memory.part_bytes;
    if (warp.depth() != 0) {
        for_each_lane(warp.active(), [&](unsigned lane) {
            warp.local.write(lane, warp.frames[lane] + op->immediate, bytes,
                             reinterpret_cast<const std::uint8_t*>(from + lane));
        });
        return op + 1;
    }
    u32* words = warp.local.row(op->immediate);
    if constexpr (sizeof(T) == 8) {
        warp.set_row(words, [=](unsigned lane) { return static_cast<u32>(from[lane]); });
        warp.set_row(words + warp_size,
                     [=](unsigned lane) { return static_cast<u32>(from[lane] >> 32U); });
    } else {
        const auto shift = static_cast<unsigned>(op->immediate % 4 * 8);
        const u32 mask = ~u32{0} >> (32 - 8 * bytes) << shift;
        warp.set_row(words, [=](unsigned lane) {
            return (words[lane] & ~mask) | (from[lane] << shift & mask);
        });
    }
    return op + 1;
}

void place(Node& node, std::uint32_t offset, unsigned bytes) {
    node.op.immediate = offset;
    node.op.memory.part_bytes = static_cast<std::uint8_t>(bytes);
}

} // namespace frame
} // namespace

Handler frame_address_handler() {
    return vectorised<frame::take_address>();
}

Value load_from_frame(Builder& code, std::uint32_t offset, unsigned bytes) {
    const Value value = code.new_register(bytes == 8 ? Width::wide : Width::narrow);
    const Handler run =
        bytes == 8 ? vectorised<frame::load<u64>>() : vectorised<frame::load<u32>>();
    frame::place(code.emit(run, Role::pure, {value}, {}), offset, bytes);
    return value;
}

void store_to_frame(Builder& code, std::uint32_t offset, unsigned bytes, Value value) {
    const Handler run =
        bytes == 8 ? vectorised<frame::store<u64>>() : vectorised<frame::store<u32>>();
    frame::place(code.emit(run, Role::effect, {}, {value}), offset, bytes);
}

} // namespace warpglass::sim
