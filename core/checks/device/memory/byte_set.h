// A set of the bytes of one array: those that have been written.
#pragma once

#include <cstdint>
#include <vector>

namespace warpglass::checks::device {

// Bits `first` to `first + count - 1`, where `count` is 1 to 64.
[[nodiscard]] constexpr std::uint64_t bit_range(unsigned first, unsigned count) {
    return ~std::uint64_t{0} >> (64 - count) << first;
}

// Ranges are cut off at the array's end. A full or untouched part takes no memory.
class ByteSet {
public:
    // Makes it empty, and of this size.
    void reset(std::uint64_t size);
    void add(std::uint64_t start, std::uint64_t bytes);

    [[nodiscard]] bool full() const { return count_ == size_; }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] bool has_all(std::uint64_t start, std::uint64_t bytes) const {
        return next(start, start + bytes, false) == start + bytes;
    }
    [[nodiscard]] bool has_any(std::uint64_t start, std::uint64_t bytes) const {
        return next(start, start + bytes, true) != start + bytes;
    }
    // The first byte from `start` on that is in the set, or that is not; `end` if none is before
    // it.
    [[nodiscard]] std::uint64_t next(std::uint64_t start, std::uint64_t end, bool present) const;

private:
    static constexpr std::uint64_t chunk_words = 1024;

    [[nodiscard]] std::uint64_t word(std::uint64_t index) const;
    std::uint64_t& word_to_change(std::uint64_t index);

    std::uint64_t size_ = 0;
    std::uint64_t count_ = 0;
    std::vector<std::vector<std::uint64_t>> chunks_;
};

} // namespace warpglass::checks::device
