// One thread's call of a library function. What the function reads and writes is not told.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::sim {

class ThreadCall {
public:
    ThreadCall(const Op* op, Warp& warp, unsigned lane) : op_(op), warp_(warp), lane_(lane) {}

    [[nodiscard]] Warp& warp() const { return warp_; }
    [[nodiscard]] Block& block() const { return warp_.block(); }
    [[nodiscard]] Machine& machine() const { return block().machine(); }
    [[nodiscard]] unsigned lane() const { return lane_; }
    [[nodiscard]] ThreadId thread() const {
        return {block().index(), warp_.index() * warp_size + lane_};
    }
    [[nodiscard]] events::Site site() const { return warp_.site_of(op_); }
    [[nodiscard]] events::DeviceFault fault(events::DeviceFault::Kind kind) const {
        return block().fault(kind, warp_, op_, lane_);
    }

    template <typename T> [[nodiscard]] T argument(unsigned index) const {
        return read<T>(place_of(index + 1));
    }
    void set_result(std::uint64_t value) const { write(place_of(0), value); }

    // At generic addresses. They throw Halt where a kernel's own access would fault.
    template <typename T> [[nodiscard]] T read(Address address) const {
        std::array<std::uint8_t, sizeof(T)> bytes{};
        read_bytes(address, bytes);
        return std::bit_cast<T>(bytes);
    }
    template <typename T> void write(Address address, T value) const {
        write_bytes(address, std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value));
    }
    [[nodiscard]] std::string read_text(Address address,
                                        std::size_t most = std::string::npos) const;

private:
    [[nodiscard]] Address place_of(unsigned slot) const;
    [[nodiscard]] std::uint8_t* byte_at(Address address, Region*& region) const;
    void read_bytes(Address address, std::span<std::uint8_t> to) const;
    void write_bytes(Address address, std::span<const std::uint8_t> from) const;

    const Op* op_;
    Warp& warp_;
    unsigned lane_;
};

struct LibraryFunction {
    std::string_view symbol;
    std::size_t arguments = 0;
    std::uint64_t (*run)(const ThreadCall&) = nullptr; // for each active lane, from the lowest up
};

[[nodiscard]] std::vector<LibraryFunction> c_library_functions();
[[nodiscard]] std::vector<LibraryFunction> device_runtime_functions();

// malloc and free, which cudaMalloc and cudaFree in a kernel come to as well.
[[nodiscard]] Address allocate_on_heap(const ThreadCall& call, std::uint64_t bytes);
void free_on_heap(const ThreadCall& call, Address address);

struct Formatted {
    std::string text;
    unsigned arguments = 0;
};
// printf's text. The arguments lie one after another, each aligned to its size.
[[nodiscard]] Formatted format_text(const ThreadCall& call, const std::string& format,
                                    Address arguments);

} // namespace warpglass::sim
