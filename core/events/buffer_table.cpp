#include "core/events/buffer_table.h"

#include <algorithm>
#include <iterator>

namespace warpglass::events {

BufferId BufferTable::add(Buffer buffer) {
    const auto id = static_cast<BufferId>(buffers_.size());
    if (buffer.kind != BufferKind::shared) {
        const Address end = buffer.address + std::max<std::uint64_t>(buffer.bytes, 1);
        if (const BufferId older = containing(buffer.address); older != no_buffer) {
            by_address_.erase(buffers_[older].address);
        }
        by_address_.erase(by_address_.lower_bound(buffer.address), by_address_.lower_bound(end));
        by_address_[buffer.address] = id;
    }
    buffers_.push_back(std::move(buffer));
    return id;
}

BufferId BufferTable::shared_array(const std::string& kernel, const std::string& name,
                                   std::uint64_t bytes) {
    const auto [entry, is_new] = shared_arrays_.try_emplace({kernel, name}, no_buffer);
    if (is_new) {
        Buffer buffer;
        buffer.name = name;
        buffer.kind = BufferKind::shared;
        if (const auto type = declared_types_.find(name); type != declared_types_.end()) {
            buffer.element = type->second;
        }
        entry->second = add(std::move(buffer));
    }
    buffers_[entry->second].bytes = bytes;
    return entry->second;
}

void BufferTable::set_declared_types(std::map<std::string, ElementType> types) {
    declared_types_ = std::move(types);
}

BufferId BufferTable::containing(Address address) const {
    const auto after = by_address_.upper_bound(address);
    if (after == by_address_.begin()) {
        return no_buffer;
    }
    const auto& [start, id] = *std::prev(after);
    return address - start < buffers_[id].bytes ? id : no_buffer;
}

BufferId BufferTable::nearest(Address address) const {
    constexpr std::uint64_t underrun_weight = 8;
    const auto after = by_address_.upper_bound(address);
    BufferId best = no_buffer;
    std::uint64_t distance = reach;
    if (after != by_address_.begin()) {
        const auto& [start, id] = *std::prev(after);
        const std::uint64_t past = address - std::min(address, start + buffers_[id].bytes);
        if (past < reach) {
            best = id;
            distance = past;
        }
    }
    if (after != by_address_.end() && after->first - address < distance / underrun_weight) {
        best = after->second;
    }
    return best;
}

} // namespace warpglass::events
