// Between a slider's positions and a parameter's values.
#pragma once

#include "core/lesson/lesson.h"
#include "core/source/parameters.h"

#include <vector>

namespace warpglass::gui {

class SliderScale {
public:
    // A logarithmic scale stops at every power of two, and at a few round values between.
    SliderScale(const lesson::Control& control, bool whole);

    [[nodiscard]] int last_position() const { return static_cast<int>(stops_.size()) - 1; }
    [[nodiscard]] double value_at(int position) const { return stops_.at(position); }
    [[nodiscard]] int position_near(double value) const;

private:
    std::vector<double> stops_; // ascending, and never empty
};

// For a parameter that no lesson describes: a range around its value.
[[nodiscard]] lesson::Control guessed_control(const source::Parameter& parameter);

} // namespace warpglass::gui
