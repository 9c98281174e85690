// Global memory as blocks see it that run ahead of their turn.
//
// Their stores stay here, byte for byte, until `apply`. Their loads are noted, so that when their
// turn comes it is known whether an earlier block has since written something that they read.
// Two things keep that cheap:
//
//  - A region that no block of the grid has stored to is read directly, and noted only as a whole.
//    The first store to it spoils all who did so, once.
//  - An atomic whose result is unused is put off and done in `apply`, in order, so thousands of
//    blocks can add to one counter. Any plain access to such a region spoils the attempt.
#pragma once

#include "core/base/geometry.h"
#include "core/sim/memory/bytes.h"
#include "core/sim/memory/global_memory.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

namespace warpglass::sim {

// Thrown when blocks that run ahead meet something that only their own turn can settle.
struct NotMyTurn {};

// One atomic instruction, for a warp. Lane i works on `base + offsets[i]`, in the order of lanes.
struct AtomicRows {
    std::uint8_t* base = nullptr;
    const Address* offsets = nullptr;
    LaneMask lanes = 0;
    const void* operands = nullptr;
    const void* replacements = nullptr; // for a compare-and-swap
    void* old_values = nullptr;
};
using AtomicFunction = void (*)(const AtomicRows&);

class Overlay {
public:
    static constexpr std::size_t page_bytes = 1024;
    static constexpr std::size_t line_bytes = 64; // a bit for each of them fills a word
    using ByteSet = std::array<std::uint64_t, page_bytes / line_bytes>;

    struct WrittenPage {
        std::uintptr_t number = 0;
        ByteSet bytes{};
    };
    using Footprint = std::vector<WrittenPage>;

    // Forgets everything. `grid` is the serial number that regions are stamped with.
    void begin(std::uint64_t grid);

    // One of these comes before each access to a region. False means: read it directly.
    [[nodiscard]] bool note_load(Region& region) {
        Use& use = use_of(region);
        const bool written = region.written_in.load(std::memory_order_relaxed) == grid_;
        use.read_directly = use.read_directly || !written;
        return written;
    }
    void note_store(Region& region) {
        use_of(region);
        stamp(region.written_in, grid_);
    }

    void read(const std::uint8_t* host, std::size_t bytes, std::uint8_t* to) {
        for_each_line(host, bytes, [&](Page& page, const Piece& piece) {
            const std::uint64_t own = page.written[piece.line] & piece.bits;
            page.read[piece.line] |= piece.bits & ~own;
            const std::uint8_t* kept = page.data.data() + piece.offset;
            copy_bytes(to + piece.done, own == piece.bits ? kept : host + piece.done, piece.bytes);
            if (own != 0 && own != piece.bits) {
                copy_chosen(to + piece.done, kept, own >> (piece.offset % line_bytes));
            }
        });
    }

    void write(const std::uint8_t* host, std::size_t bytes, const std::uint8_t* from) {
        for_each_line(host, bytes, [&](Page& page, const Piece& piece) {
            page.written[piece.line] |= piece.bits;
            if (piece.bytes == line_bytes) {
                std::memcpy(page.data.data() + piece.offset, from + piece.done, line_bytes);
            } else {
                copy_bytes(page.data.data() + piece.offset, from + piece.done, piece.bytes);
            }
        });
    }

    void put_off(Region& region, AtomicFunction function, const AtomicRows& rows, unsigned size);

    // Whether all that was read is still so, after the blocks that left `earlier`.
    [[nodiscard]] bool regions_are_unspoilt() const;
    [[nodiscard]] bool is_untouched_by(const Footprint& earlier) const;
    void apply(Footprint& footprint);

private:
    struct Page {
        std::uintptr_t number = 0;
        std::size_t bucket = 0;
        ByteSet read;
        ByteSet written;
        std::array<std::uint8_t, page_bytes> data;
    };
    // The part of an access that falls in one line.
    struct Piece {
        std::size_t done = 0;
        std::size_t bytes = 0;
        std::size_t offset = 0; // in the page
        std::size_t line = 0;
        std::uint64_t bits = 0;
    };
    struct Use {
        Region* region = nullptr;
        bool read_directly = false;
    };
    // Its offsets and then its operands are in `put_off_words_`, without the idle lanes.
    struct PutOff {
        AtomicFunction function = nullptr;
        std::uint8_t* base = nullptr;
        unsigned count = 0;
        std::size_t first_word = 0;
    };

    template <typename Visit>
    void for_each_line(const std::uint8_t* host, std::size_t bytes, Visit visit) {
        for (std::size_t done = 0; done < bytes;) {
            const std::uintptr_t at = reinterpret_cast<std::uintptr_t>(host) + done;
            const std::size_t length = std::min(bytes - done, line_bytes - at % line_bytes);
            if (latest_ == nullptr || latest_->number != at / page_bytes) {
                latest_ = &page_numbered(at / page_bytes);
            }
            const std::uint64_t bits = ~std::uint64_t{0} >> (line_bytes - length);
            visit(*latest_, Piece{done, length, at % page_bytes, at % page_bytes / line_bytes,
                                  bits << (at % line_bytes)});
            done += length;
        }
    }

    static void copy_chosen(std::uint8_t* to, const std::uint8_t* from, std::uint64_t chosen);
    [[nodiscard]] std::size_t bucket_of(std::uintptr_t number) const;
    Page& page_numbered(std::uintptr_t number);
    void grow_table();
    Use& use_of(Region& region) {
        for (Use& use : uses_) {
            if (use.region == &region) {
                return use;
            }
        }
        return first_use_of(region);
    }
    Use& first_use_of(Region& region);
    [[nodiscard]] std::span<const std::unique_ptr<Page>> pages() const {
        return {pages_.data(), pages_in_use_};
    }

    std::uint64_t grid_ = 0;
    std::vector<std::unique_ptr<Page>> pages_;
    std::size_t pages_in_use_ = 0;
    std::vector<Page*> table_ = std::vector<Page*>(1024); // open addressing
    Page* latest_ = nullptr;
    std::vector<Use> uses_;
    std::vector<PutOff> put_off_;
    std::vector<std::uint64_t> put_off_words_;
};

} // namespace warpglass::sim
