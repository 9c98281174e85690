// The memory behind a Shadow: for each line of 64 bytes, a list of the accesses that touched it.
#pragma once

#include "core/base/source.h"
#include "core/checks/device/memory/access.h"
#include "core/checks/device/race/moment.h"
#include "core/checks/device/race/slabs.h"

#include <array>
#include <unordered_map>
#include <vector>

namespace warpglass::checks::device {

inline constexpr unsigned line_bytes = 64;

// Some lanes of one warp, and the bytes of one line that they touched in the same way.
struct Touch {
    std::uint64_t bytes; // a bit for each
    WarpSerial warp;
    Clock clock;
    std::uint32_t next;
    std::uint32_t source; // a SourceLine, and the flags below
    Role role;
    std::uint8_t size_shift;
    // With `lane_count` 0, the byte at b belongs to lane `lane + (b >> size_shift)`. Otherwise each
    // byte belongs to all of `lane_count` lanes from `lane` on.
    std::int8_t lane;
    std::uint8_t lane_count;

    static constexpr std::uint32_t in_library = 1U << 31U;
    static constexpr std::uint32_t is_volatile = 1U << 30U;
    static constexpr std::uint32_t no_value = 1U << 29U;
    static constexpr unsigned line_bits = 20;

    [[nodiscard]] static std::uint32_t pack(SourceLine line) {
        return (line.file << line_bits | line.line % (1U << line_bits)) % no_value;
    }
    [[nodiscard]] SourceLine line() const {
        return {source % no_value >> line_bits, source % (1U << line_bits)};
    }
    [[nodiscard]] Moment moment() const { return {warp, clock}; }
    [[nodiscard]] bool same_lanes(const Touch& other) const {
        return lane == other.lane && lane_count == other.lane_count &&
               (lane_count != 0 || size_shift == other.size_shift);
    }
    [[nodiscard]] LaneMask lanes_at(unsigned byte) const {
        return lane_count != 0 ? lane_range(lane, lane_count)
                               : lane_bit(lane + (byte >> size_shift));
    }
};

struct ShadowLine {
    static constexpr std::uint32_t none = 0xffffffffU;

    // These two may hold more bytes than the list does.
    std::uint64_t changed = 0; // by writes and atomics
    std::uint64_t plain = 0;   // by all but atomics
    // Bytes for which one more access of a role would add nothing, for as long as `crowd` is
    // current.
    std::uint64_t crowded = 0;
    std::uint64_t crowd = 0;
    std::uint32_t first = none;
    std::uint32_t generation = 0;
};

class ShadowStore {
public:
    // Takes no time: lines are emptied when they are next used.
    void clear();
    // Also gives the memory back.
    void release();
    void forget(Address start, std::uint64_t bytes);
    [[nodiscard]] std::uint64_t bytes_in_use() const { return slabs_.bytes(); }

    ShadowLine& line_at(Address address) {
        ShadowLine& line = page_at(address).lines[address % page_bytes / line_bytes];
        if (line.generation != generation_) {
            line = {.generation = generation_};
        }
        return line;
    }
    // What the latest writes stored in the line at `address`.
    std::uint8_t* values_at(Address address);

    Touch& operator[](std::uint32_t index) {
        return (*chunks_[index / chunk_touches])[index % chunk_touches];
    }
    void push(ShadowLine& line, const Touch& touch) {
        std::uint32_t index = free_;
        if (index != ShadowLine::none) {
            free_ = (*this)[index].next;
        } else {
            index = used_++;
            if (index / chunk_touches == chunks_.size()) {
                add_chunk();
            }
        }
        Touch& stored = (*this)[index];
        stored = touch;
        stored.next = line.first;
        line.first = index;
    }
    // Takes out the touch that `link` leads to.
    void unlink(std::uint32_t& link) {
        const std::uint32_t index = link;
        link = (*this)[index].next;
        (*this)[index].next = free_;
        free_ = index;
    }

private:
    static constexpr std::uint64_t page_bytes = 4096;
    static constexpr std::uint64_t region_pages = 512;
    static constexpr std::uint32_t chunk_touches = 2048;
    static constexpr std::uint64_t no_page = ~std::uint64_t{0};

    using Chunk = std::array<Touch, chunk_touches>;
    using PageValues = std::array<std::uint8_t, page_bytes>;
    struct Page {
        std::array<ShadowLine, page_bytes / line_bytes> lines;
        PageValues* values = nullptr;
    };
    using Region = std::array<Page*, region_pages>;
    struct Recent {
        std::uint64_t number = no_page;
        Page* page = nullptr;
    };

    Page& page_at(Address address) {
        const std::uint64_t number = address / page_bytes;
        // Arrays often lie a power of two apart.
        Recent& recent = recent_[(number * 0x9e3779b97f4a7c15U) >> 56U];
        if (recent.number != number) {
            recent = {number, &find_page(number)};
        }
        return *recent.page;
    }
    Page& find_page(std::uint64_t number);
    void forget_in_page(Page*& page, Address start, Address end);
    void add_chunk();

    std::uint32_t generation_ = 1;
    std::uint32_t used_ = 0;
    std::uint32_t free_ = ShadowLine::none;
    Slabs slabs_;
    std::vector<Page*> spare_pages_;
    std::vector<Chunk*> chunks_;
    std::unordered_map<std::uint64_t, Region> regions_;
    std::array<Recent, 256> recent_;
};

} // namespace warpglass::checks::device
