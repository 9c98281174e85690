// The schedule's random numbers (SplitMix64): cheap to seed for each block, and the same
// everywhere.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace warpglass::sim {

class Random {
public:
    explicit Random(std::uint64_t seed = 0) : state_(seed) {}

    // An independent sequence for each `key`.
    [[nodiscard]] Random fork(std::uint64_t key) const {
        return Random(Random(Random(state_).next() ^ key).next());
    }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    std::uint32_t below(std::size_t bound) {
        return static_cast<std::uint32_t>((next() >> 32U) * bound >> 32U);
    }

    // Fills `order` with 0, 1, 2… in a random order.
    void permute(std::span<std::uint32_t> order) {
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t left = order.size(); left > 1; --left) {
            std::swap(order[left - 1], order[below(left)]);
        }
    }

private:
    std::uint64_t state_;
};

} // namespace warpglass::sim
