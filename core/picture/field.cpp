#include "core/picture/field.h"

#include "core/picture/envelope.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace warpglass::picture {
namespace {

constexpr std::uint32_t exists_flag = 1U << 24U;
constexpr std::uint32_t number_flag = 1U << 25U;
constexpr std::uint32_t wrong_flag = 1U << 26U;
constexpr std::uint32_t color_bits = 0xffffffU;
constexpr Rgb opaque = 0xff000000U;
constexpr std::uint64_t nowhere = ~std::uint64_t{0} >> 1U;

Rgb rgb_of(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
    return red << 16U | green << 8U | blue;
}

std::uint32_t channel_of(Rgb color, unsigned channel) {
    return color >> (16 - 8 * channel) & 0xffU;
}

// For each pixel along one side of a window, the cell of `level` that it shows. The last cell may
// be a mere sliver, so it is given the last `last_pixels` whatever its size.
std::vector<std::uint64_t> cells_along(double start, int pixels, double zoom, std::size_t level,
                                       std::uint64_t lowest_cells, double last_pixels = 1) {
    std::vector<std::uint64_t> cells(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double place = (start + pixel + 0.5) / zoom;
        const double to_the_end = (static_cast<double>(lowest_cells) - place) * zoom;
        const std::uint64_t cell = to_the_end < last_pixels
                                       ? lowest_cells - 1
                                       : static_cast<std::uint64_t>(std::max(place, 0.0));
        cells[pixel] = place >= 0 && to_the_end > 0 ? cell >> level : nowhere;
    }
    return cells;
}

// How far a pixel lies inside a wrong region, or a gap between stripes. It picks the pixel's
// stroke.
using Depth = std::uint8_t;
constexpr Depth outside = 0;
constexpr Depth in_ink = 1;
constexpr Depth in_paper = 2;
constexpr Depth inside = 3;

// These loops have no branches, so that the compiler can take many pixels at a time.

// From left to right only. `wrong` reaches three strokes past each end.
std::vector<Depth> depths_along(const std::vector<std::uint8_t>& wrong, int stroke) {
    const std::size_t ink = 2 * stroke;
    const std::size_t rim = 3 * stroke;
    std::vector<Depth> depths(wrong.size() - 2 * rim);
    const std::uint8_t* from = wrong.data();
    for (Depth& depth : depths) {
        const auto past_ink = from[rim] & from[rim - ink] & from[rim + ink];
        depth = static_cast<Depth>(from[rim] + past_ink + (past_ink & from[0] & from[2 * rim]));
        ++from;
    }
    return depths;
}

// A row of pixels, and the rows one stroke of ink and of paper above and below it.
struct DepthRows {
    const Depth* own;
    const Depth* ink_above;
    const Depth* ink_below;
    const Depth* paper_above;
    const Depth* paper_below;

    bool operator==(const DepthRows&) const = default;
};

void join_depths(const DepthRows rows, std::span<Depth> joined) {
    for (std::size_t x = 0; x < joined.size(); ++x) {
        const Depth by_ink =
            std::min(rows.ink_above[x], rows.ink_below[x]) == outside ? in_ink : inside;
        const Depth by_paper =
            std::min(rows.paper_above[x], rows.paper_below[x]) == outside ? in_paper : inside;
        joined[x] = std::min(std::min(by_ink, by_paper), rows.own[x]);
    }
}

void mark_row(const Depth* edges, const Depth* stripes, const FieldWindow& window,
              std::span<Rgb> pixels) {
    const Rgb ink = window.ink;
    const Rgb paper = window.paper;
    for (std::size_t x = 0; x < pixels.size(); ++x) {
        const Depth stripe = stripes[x];
        const Depth depth = edges[x] == inside ? stripe : edges[x];
        const Rgb unless_ink = depth == in_paper ? paper : pixels[x];
        pixels[x] = depth == in_ink ? ink : unless_ink;
    }
}

// Images are of 0 to 1, or of 0 to 255; anything else is stretched.
Range image_scale(Range range, Scalar type) {
    constexpr double brightest = 255;
    if (range.low < 0 || range.high > brightest) {
        return range;
    }
    if (range.high <= 1) {
        return {0, 1};
    }
    return size_of(type) == 1 || range.high > brightest / 2 ? Range{0, brightest} : range;
}

} // namespace

Ramp ramp_through(std::span<const Rgb> stops) {
    Ramp ramp{};
    for (std::size_t shade = 0; shade < ramp.size(); ++shade) {
        const double place = static_cast<double>(shade * (stops.size() - 1)) / (ramp.size() - 1);
        const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        const auto blend = [&](unsigned channel) {
            return static_cast<std::uint32_t>(std::lround(
                std::lerp(channel_of(stops[stop], channel), channel_of(stops[stop + 1], channel),
                          place - static_cast<double>(stop))));
        };
        ramp[shade] = opaque | rgb_of(blend(0), blend(1), blend(2));
    }
    return ramp;
}

Field::Field(const ValueSource& source, const FieldStyle& style, const std::stop_token& stop)
    : style_(style) {
    choose_scale(source, stop);
    levels_.push_back(lowest_level(source, stop));
    while (levels_.back().cells.size() > 1 && !stop.stop_requested()) {
        levels_.push_back(levels_.back().halved());
    }
}

// One wild value would leave all the others in one colour, so the expected ones set the scale
// where they can.
void Field::choose_scale(const ValueSource& source, const std::stop_token& stop) {
    const auto range_of = [&](Aspect aspect) { return Envelope(source, aspect, stop).whole(); };
    if (style_.aspect == Aspect::difference) {
        const Range range = range_of(Aspect::difference).value_or(Range{});
        const double reach = std::max(-range.low, range.high);
        scale_ = {style_.image ? 0 : -reach, reach};
        return;
    }
    const std::optional<Range> actual = range_of(Aspect::actual);
    const std::optional<Range> expected =
        source.expected.bytes.empty() ? std::nullopt : range_of(Aspect::expected);
    const bool expected_varies = expected && expected->low < expected->high;
    scale_ = (expected_varies ? expected : joined(actual, expected)).value_or(Range{});
    if (style_.image) {
        scale_ = image_scale(scale_, source.actual.type);
    }
    clipped_ = style_.aspect == Aspect::actual && joined(actual, scale_) != scale_;
}

std::uint32_t Field::cell_of(std::span<const double> numbers) const {
    const double half_span = scale_.high / 2 - scale_.low / 2; // the whole may overflow
    const auto shade = [&](double number) {
        number = style_.image && style_.aspect == Aspect::difference ? std::abs(number) : number;
        const double even = style_.image ? 0 : 0.5;
        const double share = half_span > 0 ? (number / 2 - scale_.low / 2) / half_span : even;
        return static_cast<std::uint32_t>(std::rint(std::clamp(share, 0.0, 1.0) * 255));
    };
    if (numbers.size() >= 3) {
        return std::isnan(numbers[0] + numbers[1] + numbers[2])
                   ? exists_flag
                   : exists_flag | number_flag |
                         rgb_of(shade(numbers[0]), shade(numbers[1]), shade(numbers[2]));
    }
    if (std::isnan(numbers[0])) {
        return exists_flag;
    }
    const std::uint32_t level = shade(numbers[0]);
    return exists_flag | number_flag |
           (style_.image ? rgb_of(level, level, level) : style_.ramp[level] & color_bits);
}

Field::Level Field::lowest_level(const ValueSource& source, const std::stop_token& stop) const {
    constexpr std::uint64_t batch = 1024;
    const std::uint64_t channels = style_.channels;
    const std::uint64_t count = (source.count + channels - 1) / channels;
    Level level{style_.columns, (count + style_.columns - 1) / style_.columns};
    level.cells.resize(level.columns * level.rows);
    std::vector<double> numbers(batch * channels);
    for (std::uint64_t first = 0; first < count && !stop.stop_requested(); first += batch) {
        source.read(style_.aspect, first * channels, numbers);
        for (std::uint64_t at = 0; at < std::min(batch, count - first); ++at) {
            level.cells[first + at] = cell_of(std::span(numbers).subspan(at * channels, channels));
        }
    }
    for (const std::uint64_t index : source.wrong) {
        if (index < source.count) {
            level.cells[index / channels] |= wrong_flag;
        }
    }
    return level;
}

Field::Level Field::Level::halved() const {
    Level half{(columns + 1) / 2, (rows + 1) / 2};
    half.cells.reserve(half.columns * half.rows);
    for (std::uint64_t row = 0; row < rows; row += 2) {
        for (std::uint64_t column = 0; column < columns; column += 2) {
            std::uint32_t flags = 0;
            std::uint32_t numbers = 0;
            std::array<std::uint32_t, 3> sums{};
            for (const std::uint32_t cell : {at(column, row), at(column + 1, row),
                                             at(column, row + 1), at(column + 1, row + 1)}) {
                flags |= cell & ~color_bits;
                numbers += (cell & number_flag) != 0 ? 1 : 0;
                for (unsigned channel = 0; channel < sums.size(); ++channel) {
                    sums[channel] += channel_of(cell, channel);
                }
            }
            const auto mean = [&](unsigned channel) {
                return (sums[channel] + numbers / 2) / std::max(numbers, 1U);
            };
            half.cells.push_back(flags | rgb_of(mean(0), mean(1), mean(2)));
        }
    }
    return half;
}

Field::Cell Field::cell(std::uint64_t column, std::uint64_t row) const {
    const std::uint32_t cell = levels_.empty() ? 0 : levels_.front().at(column, row);
    return {opaque | cell, (cell & exists_flag) != 0, (cell & number_flag) != 0,
            (cell & wrong_flag) != 0};
}

std::size_t Field::level_with_side(double pixels, double zoom) const {
    const double halvings = std::max(0.0, std::ceil(std::log2(pixels / zoom)));
    return std::min(static_cast<std::size_t>(halvings), levels_.size() - 1);
}

void Field::render(const FieldWindow& window, std::span<Rgb> pixels) const {
    if (levels_.empty() || levels_.front().cells.empty()) {
        std::ranges::fill(pixels, window.paper);
        return;
    }
    const std::size_t number = level_with_side(1, window.zoom);
    const Level& level = levels_[number];
    const std::vector<std::uint64_t> columns =
        cells_along(window.left, window.width, window.zoom, number, levels_.front().columns);
    const Rgb blank = window.blank;
    const Rgb paper = window.paper;
    Rgb* pixel = pixels.data();
    std::optional<std::uint64_t> row_above;
    for (const std::uint64_t row :
         cells_along(window.top, window.height, window.zoom, number, levels_.front().rows)) {
        if (std::exchange(row_above, row) == row) {
            pixel = std::copy_n(pixel - window.width, window.width, pixel);
            continue;
        }
        const std::span<const std::uint32_t> cells = level.row(row);
        for (const std::uint64_t column : columns) {
            const std::uint32_t cell = column < cells.size() ? cells[column] : 0;
            const Rgb empty = (cell & exists_flag) != 0 ? blank : paper;
            *pixel++ = (cell & number_flag) != 0 ? opaque | cell : empty;
        }
    }
    hatch(window, pixels);
}

// Two strokes side by side, so that one of them stands out from any colour beneath.
void Field::hatch(const FieldWindow& window, std::span<Rgb> pixels) const {
    constexpr int smallest_mark = 10;
    constexpr int stripe_pitch = 12;
    if ((levels_.back().cells.front() & wrong_flag) == 0) {
        return;
    }
    const int stroke = window.stroke;
    const int rim = 3 * stroke;
    const std::size_t number = level_with_side(smallest_mark * stroke, window.zoom);
    const Level& level = levels_[number];
    const std::vector<std::uint64_t> columns =
        cells_along(window.left - rim, window.width + 2 * rim, window.zoom, number,
                    levels_.front().columns, smallest_mark * stroke / 2.0);
    const std::vector<std::uint64_t> rows =
        cells_along(window.top - rim, window.height + 2 * rim, window.zoom, number,
                    levels_.front().rows, smallest_mark * stroke / 2.0);
    // For each row of cells in view, how far inside a wrong stretch each pixel of it lies.
    std::map<std::uint64_t, std::vector<Depth>> depths;
    std::vector<std::uint8_t> wrong(columns.size());
    for (const std::uint64_t row : rows) {
        if (!depths.contains(row)) {
            const std::span<const std::uint32_t> cells = level.row(row);
            std::ranges::transform(columns, wrong.begin(), [cells](std::uint64_t column) {
                return column < cells.size() && (cells[column] & wrong_flag) != 0;
            });
            depths[row] = depths_along(wrong, stroke);
        }
    }
    std::vector<Depth> stripes(window.width + window.height);
    for (std::size_t along = 0; along < stripes.size(); ++along) {
        const std::size_t stripe = along / stroke % stripe_pitch;
        stripes[along] = stripe < 2 ? in_ink : (stripe < 3 ? in_paper : inside);
    }
    std::vector<Depth> edges(window.width);
    DepthRows joined{};
    for (int y = 0; y < window.height; ++y) {
        const auto row = [&](int down) { return depths[rows[y + rim + down]].data(); };
        const DepthRows around{row(0), row(-2 * stroke), row(2 * stroke), row(-rim), row(rim)};
        if (std::exchange(joined, around) != around) {
            join_depths(around, edges);
        }
        mark_row(edges.data(), &stripes[y], window,
                 pixels.subspan(static_cast<std::size_t>(y) * window.width, window.width));
    }
}

} // namespace warpglass::picture
