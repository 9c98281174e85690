// A row of values to show: an output with what was expected, or any other buffer by itself.
#pragma once

#include "app/gui/state/inspection.h"

#include <span>

namespace warpglass::gui {

// It points into a Recording.
struct ValueSeries {
    QString name;
    QString type; // "int[20]"
    std::optional<BufferId> buffer;
    const Output* output = nullptr; // null if nothing is expected of it
    Scalar scalar = Scalar::u8;
    std::span<const std::uint8_t> actual;
    std::uint64_t count = 0;
    std::uint32_t columns = 0; // or 0, to fill the width
    QString remark;            // what to know about these values, or why there are none

    [[nodiscard]] bool is_wrong(std::uint64_t index) const;
    [[nodiscard]] bool is_checked(std::uint64_t index) const;
    [[nodiscard]] QString actual_text(std::uint64_t index, bool hexadecimal) const;
    [[nodiscard]] QString expected_text(std::uint64_t index, bool hexadecimal) const;
};

// The outputs, then the other buffers.
[[nodiscard]] std::vector<ValueSeries> series_of(const Recording& recording);

// The wrong index after `from`, or before it, going round at the end. There must be one.
[[nodiscard]] std::uint64_t next_wrong(const Output& output, std::optional<std::uint64_t> from,
                                       bool backwards);

} // namespace warpglass::gui
