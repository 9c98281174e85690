#include "app/gui/parameters/slider_scale.h"

#include <algorithm>
#include <cmath>

namespace warpglass::gui {

SliderScale::SliderScale(const lesson::Control& control, bool whole) {
    constexpr int most_stops = 2048;
    constexpr int stops_per_doubling = 8;
    const auto add = [&](double value) {
        value = whole ? std::round(value) : value;
        if (stops_.empty() || (value > stops_.back() && value <= control.maximum)) {
            stops_.push_back(value);
        }
    };
    add(control.minimum);
    if (control.scale == lesson::Control::Scale::logarithmic && control.minimum > 0) {
        for (int power = std::ilogb(control.minimum); power <= std::ilogb(control.maximum);
             ++power) {
            for (int part = 0; part < stops_per_doubling; ++part) {
                add(std::ldexp(1 + static_cast<double>(part) / stops_per_doubling, power));
            }
        }
    } else if (control.step > 0) {
        const double steps = (control.maximum - control.minimum) / control.step;
        const double stride = control.step * std::max(1.0, std::ceil(steps / most_stops));
        for (int stop = 1; stop <= most_stops; ++stop) {
            add(control.minimum + stop * stride);
        }
    }
    add(control.maximum);
}

int SliderScale::position_near(double value) const {
    const auto distance = [value](double stop) { return std::abs(stop - value); };
    return static_cast<int>(std::ranges::min_element(stops_, {}, distance) - stops_.begin());
}

lesson::Control guessed_control(const source::Parameter& parameter) {
    const double value = std::isfinite(parameter.number()) ? parameter.number() : 0;
    lesson::Control control{.name = parameter.name};
    if (is_floating(parameter.type)) {
        const double decade =
            value == 0 ? 1 : std::pow(10, std::floor(std::log10(std::abs(value))));
        control.step = decade / 10;
        control.maximum = 20 * decade;
        control.minimum = value < 0 ? -control.maximum : 0;
        return control;
    }
    const auto bits = static_cast<int>(8 * size_of(parameter.type));
    const double largest =
        std::ldexp(1, std::min(bits, 53) - (is_signed_integer(parameter.type) ? 1 : 0)) - 1;
    control.maximum = std::min(std::max(64.0, 4 * std::abs(value)), largest);
    control.minimum = value < 0 ? -control.maximum : std::min(value, 1.0);
    if (value > 64) {
        control.scale = lesson::Control::Scale::logarithmic;
    }
    return control;
}

} // namespace warpglass::gui
