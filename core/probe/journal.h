// Writes the journal of protocol.h.
#pragma once

#include "core/probe/protocol.h"
#include "core/recording/wire.h"

#include <filesystem>
#include <span>

namespace warpglass::probe {

class Journal {
public:
    explicit Journal(const std::filesystem::path& file);

    template <typename T> void add(Entry entry, std::uint32_t index, const T& value) {
        wire::put(pending_, entry);
        wire::put(pending_, index);
        wire::put(pending_, value);
    }

    // The same as adding them as Bytes, without the copies.
    void add_bytes(Entry entry, std::uint32_t index, std::span<const std::uint8_t> bytes);
    void flush();

private:
    void write_all(const void* data, std::size_t size) const;

    int file_;
    std::string pending_;
};

} // namespace warpglass::probe
