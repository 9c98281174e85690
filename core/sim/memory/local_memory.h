// The stacks of a warp's threads. As on a GPU they are interleaved word by word, so that the same
// variable of all 32 threads is one row.
#pragma once

#include "core/base/geometry.h"
#include "core/sim/memory/bytes.h"

#include <algorithm>
#include <vector>

namespace warpglass::sim {

// Offsets must be in range, and aligned to the size or to 4.
class LocalMemory {
public:
    void reset(std::uint64_t bytes) {
        words_.clear();
        grow_to(bytes);
    }
    void grow_to(std::uint64_t bytes) {
        if (bytes > size()) {
            words_.resize((bytes + 3) / 4 * warp_size);
        }
    }
    // For each thread.
    [[nodiscard]] std::uint64_t size() const { return words_.size() / warp_size * 4; }

    [[nodiscard]] std::uint32_t* row(std::uint64_t offset) {
        return words_.data() + offset / 4 * warp_size;
    }
    [[nodiscard]] std::uint8_t* byte(unsigned lane, std::uint64_t offset) {
        return reinterpret_cast<std::uint8_t*>(row(offset) + lane) + offset % 4;
    }

    void read(unsigned lane, std::uint64_t offset, unsigned bytes, std::uint8_t* to) {
        for (unsigned done = 0; done < bytes; done += 4) {
            copy_bytes(to + done, byte(lane, offset + done), std::min(bytes, 4U));
        }
    }
    void write(unsigned lane, std::uint64_t offset, unsigned bytes, const std::uint8_t* from) {
        for (unsigned done = 0; done < bytes; done += 4) {
            copy_bytes(byte(lane, offset + done), from + done, std::min(bytes, 4U));
        }
    }

private:
    std::vector<std::uint32_t> words_;
};

} // namespace warpglass::sim
