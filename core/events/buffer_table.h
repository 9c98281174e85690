// Every buffer that a process has had, and the way from an address to one.
#pragma once

#include "core/recording/buffer.h"

#include <deque>
#include <map>
#include <string>

namespace warpglass::events {

// It changes only while no block is running, so block observers may read it at any time.
class BufferTable {
public:
    // How far from a buffer a stray address is still taken to be meant for it.
    static constexpr std::uint64_t reach = std::uint64_t{16} << 20U;

    BufferId add(Buffer buffer);
    // The same entry each time for one array of one kernel; its size is brought up to date.
    BufferId shared_array(const std::string& kernel, const std::string& name, std::uint64_t bytes);
    // The element types of shared arrays, by name.
    void set_declared_types(std::map<std::string, ElementType> types);

    [[nodiscard]] std::size_t size() const { return buffers_.size(); }
    [[nodiscard]] const Buffer& operator[](BufferId id) const { return buffers_[id]; }
    [[nodiscard]] Buffer& operator[](BufferId id) { return buffers_[id]; }

    // A freed buffer keeps its addresses until another is given them. Shared arrays have none.
    [[nodiscard]] BufferId containing(Address address) const;
    // The buffer that contains `address`, or else the one within reach that it most likely strayed
    // from: overruns are far commoner than underruns.
    [[nodiscard]] BufferId nearest(Address address) const;

private:
    std::deque<Buffer> buffers_;
    std::map<Address, BufferId> by_address_;
    std::map<std::pair<std::string, std::string>, BufferId> shared_arrays_;
    std::map<std::string, ElementType> declared_types_;
};

} // namespace warpglass::events
