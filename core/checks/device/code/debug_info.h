// The DWARF entries that -G writes into PTX, as lists of numbers and symbols in its text.
// No DWARF library reads that form.
#pragma once

#include "core/ptx/module.h"

#include <map>
#include <string>
#include <vector>

namespace warpglass::checks::device {

// Only the attributes that tell where a local variable is, and how large.
struct DebugEntry {
    enum class Tag : std::uint16_t { array = 0x01, pointer = 0x0f, subrange = 0x21 };

    Tag tag{};
    std::string name;
    std::uint64_t type = 0; // the key of another entry, or 0
    std::uint64_t byte_size = 0;
    std::uint64_t count = 0; // of a subrange
    std::uint64_t line = 0;
    std::string_view frame; // the symbol that its location counts from
    std::uint64_t frame_offset = 0;
};

// By their offset, so children follow their parent. It stops at the first that it cannot read.
[[nodiscard]] std::map<std::uint64_t, DebugEntry> read_debug_entries(const ptx::Module& module);

} // namespace warpglass::checks::device
