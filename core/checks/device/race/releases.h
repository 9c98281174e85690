// What threads have published to each other, by a fence and then an atomic or volatile write.
//
//     data = 1;  __threadfence();  atomicExch(&flag, 1);    // release number 7, kept at `flag`
//     while (atomicAdd(&flag, 0) == 0) {}  use(data);       // acquires all releases up to 7
//
// Releases are numbered in one sequence, in place of a vector clock for each thread. That keeps a
// lock with a million holders cheap, and never invents a race. It does miss one between two threads
// that guard the same data with different locks.
#pragma once

#include "core/checks/device/race/moment.h"
#include "core/recording/buffer.h"

#include <limits>
#include <unordered_map>
#include <vector>

namespace warpglass::checks::device {

class Releases {
public:
    using Number = std::uint32_t; // from 1
    static constexpr Number never = std::numeric_limits<Number>::max();

    // `in_block` is published to the warp's own block, and `everywhere` to all.
    void add(Address location, WarpSerial warp, Horizon in_block, Horizon everywhere);
    void clear();

    [[nodiscard]] bool empty() const { return latest_ == 0; }
    // 0 if there is none.
    [[nodiscard]] Number latest_at(Address location) const;
    [[nodiscard]] Number first_to_publish(Moment moment, bool to_own_block) const;

private:
    struct Step {
        Clock before = 0;
        Number number = 0;
    };
    // By warp or by block: how its published past has grown.
    using Histories = std::unordered_map<std::uint64_t, std::vector<Step>>;
    struct Audience {
        Histories warps;
        Histories blocks;
    };

    void extend(Histories& histories, std::uint64_t key, Clock before) const;
    [[nodiscard]] static Number first_past(const Histories& histories, std::uint64_t key,
                                           Clock clock);

    Number latest_ = 0;
    std::unordered_map<Address, Number> locations_;
    Audience own_block_;
    Audience everyone_;
};

} // namespace warpglass::checks::device
