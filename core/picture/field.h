// A buffer as a heat map or an image, at any zoom for the same cost.
//
// It is a pyramid. The lowest level has a cell for each value, and each level above has half as
// many on each side. A cell's colour is the mean of those under it, and it is wrong if any of them
// is. A frame reads the level whose cells are about a pixel wide, and hatches the wrong cells of a
// level whose cells are large enough to see. So one wrong value among millions is never averaged
// away.
#pragma once

#include "core/picture/value_source.h"

#include <array>
#include <stop_token>
#include <vector>

namespace warpglass::picture {

using Rgb = std::uint32_t; // 0xAARRGGBB
using Ramp = std::array<Rgb, 256>;

// Evenly spaced stops, blended.
[[nodiscard]] Ramp ramp_through(std::span<const Rgb> stops);

struct FieldStyle {
    Aspect aspect = Aspect::actual;
    std::uint64_t columns = 1;  // of cells
    std::uint32_t channels = 1; // values in a cell; with 3 or 4 it is red, green and blue
    bool image = false;         // black to white, over the range that images usually have
    Ramp ramp{};                // for a heat map; a difference of zero is in its middle

    bool operator==(const FieldStyle&) const = default;
};

// The part of a field to draw, in pixels.
struct FieldWindow {
    double left = 0;
    double top = 0;
    double zoom = 1; // the side of a cell
    int width = 0;
    int height = 0;
    int stroke = 1; // of the hatching: the device's pixel ratio
    Rgb paper = 0;  // where there is no cell
    Rgb blank = 0;  // a cell with no number
    Rgb ink = 0;    // marks what is wrong, beside a stroke of `paper`
};

class Field {
public:
    struct Cell {
        Rgb color = 0;
        bool exists = false;
        bool has_number = false;
        bool wrong = false;
    };

    Field() = default;
    // Once stopped, it is left unfinished.
    Field(const ValueSource& source, const FieldStyle& style, const std::stop_token& stop = {});

    [[nodiscard]] const FieldStyle& style() const { return style_; }
    // Actual and expected values share one scale, so that their pictures can be compared.
    [[nodiscard]] Range scale() const { return scale_; }
    // Whether some values lie beyond the scale, and have the colour of its end.
    [[nodiscard]] bool clipped() const { return clipped_; }

    [[nodiscard]] Cell cell(std::uint64_t column, std::uint64_t row) const;
    void render(const FieldWindow& window, std::span<Rgb> pixels) const;

private:
    struct Level {
        std::uint64_t columns = 0;
        std::uint64_t rows = 0;
        std::vector<std::uint32_t> cells; // flags above the colour

        [[nodiscard]] std::uint32_t at(std::uint64_t column, std::uint64_t row) const {
            return column < columns && row < rows ? cells[row * columns + column] : 0;
        }
        // Empty past the last.
        [[nodiscard]] std::span<const std::uint32_t> row(std::uint64_t number) const {
            return number < rows ? std::span(cells).subspan(number * columns, columns)
                                 : std::span<const std::uint32_t>();
        }
        [[nodiscard]] Level halved() const;
    };

    void choose_scale(const ValueSource& source, const std::stop_token& stop);
    [[nodiscard]] Level lowest_level(const ValueSource& source, const std::stop_token& stop) const;
    [[nodiscard]] std::uint32_t cell_of(std::span<const double> numbers) const;
    [[nodiscard]] std::size_t level_with_side(double pixels, double zoom) const;
    void hatch(const FieldWindow& window, std::span<Rgb> pixels) const;

    FieldStyle style_;
    Range scale_;
    bool clipped_ = false;
    std::vector<Level> levels_;
};

} // namespace warpglass::picture
