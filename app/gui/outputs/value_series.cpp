#include "app/gui/outputs/value_series.h"

#include "app/gui/common/text.h"

#include <QCoreApplication>

#include <algorithm>
#include <cstring>

namespace warpglass::gui {
namespace {

QString number_at(std::span<const std::uint8_t> bytes, Scalar type, std::uint64_t index,
                  bool hexadecimal) {
    const std::size_t size = size_of(type);
    if (index >= bytes.size() / size) {
        return "–";
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + index * size, size);
    return hexadecimal ? "0x" + QString::number(bits, 16) : qt_text(value_text(type, bits));
}

QString type_of(const Buffer& buffer) {
    return qt_text(buffer.element.name) + '[' + QString::number(buffer.count()) + ']';
}

ValueSeries series_of_output(const Recording& recording, const Output& output) {
    ValueSeries series{.name = qt_text(output.name),
                       .buffer = output.buffer,
                       .output = &output,
                       .scalar = output.actual.type,
                       .actual = output.actual.bytes,
                       .count = std::max<std::uint64_t>(output.count, output.actual.size()),
                       .columns = output.columns,
                       .remark = prose_text(output.remark)};
    if (output.buffer) {
        series.type = type_of(recording.buffers.at(*output.buffer));
    }
    return series;
}

ValueSeries series_of_buffer(const Buffer& buffer, BufferId id) {
    const std::size_t size = size_of(buffer.element.scalar);
    ValueSeries series{.name = qt_text(buffer.name),
                       .type = type_of(buffer),
                       .buffer = id,
                       .scalar = buffer.element.scalar,
                       .actual = buffer.contents,
                       .count = buffer.contents.size() / size,
                       .columns = static_cast<std::uint32_t>(buffer.pitch / size)};
    if (buffer.contents.size() < buffer.bytes) {
        series.remark =
            QCoreApplication::translate("ValueSeries", "The recording holds %1 of its %2 values.")
                .arg(count_text(series.count), count_text(buffer.bytes / size));
    }
    return series;
}

} // namespace

bool ValueSeries::is_wrong(std::uint64_t index) const {
    return output != nullptr && std::ranges::binary_search(output->wrong_indices, index);
}

bool ValueSeries::is_checked(std::uint64_t index) const {
    return output != nullptr && index < output->count;
}

QString ValueSeries::actual_text(std::uint64_t index, bool hexadecimal) const {
    return number_at(actual, scalar, index, hexadecimal);
}

QString ValueSeries::expected_text(std::uint64_t index, bool hexadecimal) const {
    return is_checked(index)
               ? number_at(output->expected.bytes, output->expected.type, index, hexadecimal)
               : QString();
}

std::vector<ValueSeries> series_of(const Recording& recording) {
    constexpr std::size_t most_series = 1000;
    std::vector<ValueSeries> all;
    for (const Output& output : recording.outputs) {
        if (!output.is_text) {
            all.push_back(series_of_output(recording, output));
        }
    }
    for (BufferId id = 0; id < recording.buffers.size() && all.size() < most_series; ++id) {
        const Buffer& buffer = recording.buffers[id];
        const bool is_output = std::ranges::any_of(
            recording.outputs, [&](const Output& output) { return output.buffer == id; });
        const bool has_values =
            buffer.kind != BufferKind::shared && !buffer.library_owned &&
            (buffer.kind != BufferKind::device_heap || !buffer.contents.empty());
        if (!is_output && has_values) {
            all.push_back(series_of_buffer(buffer, id));
        }
    }
    return all;
}

std::uint64_t next_wrong(const Output& output, std::optional<std::uint64_t> from, bool backwards) {
    const std::vector<std::uint64_t>& wrong = output.wrong_indices;
    if (backwards) {
        const auto found = from ? std::ranges::lower_bound(wrong, *from) : wrong.begin();
        return found == wrong.begin() ? wrong.back() : *(found - 1);
    }
    const auto found = from ? std::ranges::upper_bound(wrong, *from) : wrong.end();
    return found == wrong.end() ? wrong.front() : *found;
}

} // namespace warpglass::gui
