// Memory that is handed out piece by piece, and given back all at once.
//
// Page faults cost a large shadow more than all its work, so past the first few pieces it comes in
// huge pages.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace warpglass::checks::device {

class Slabs {
public:
    // Default-initialised, and never destroyed.
    template <typename Piece> Piece* make() {
        static_assert(std::is_trivially_destructible_v<Piece> && sizeof(Piece) <= small_bytes);
        return new (take(sizeof(Piece))) Piece;
    }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    static constexpr std::size_t small_bytes = std::size_t{128} << 10U;

    struct Unmap {
        std::size_t bytes;
        void operator()(void* start) const;
    };

    void* take(std::size_t bytes);
    void add_slab();

    std::vector<std::unique_ptr<void, Unmap>> slabs_;
    void* next_ = nullptr;
    std::size_t left_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace warpglass::checks::device
