// How each state of a thread looks and reads. Each has a mark of its own, so none rests on colour.
#pragma once

#include "core/recording/queries.h"

#include <QColor>
#include <QString>

#include <array>

namespace warpglass::gui {

inline constexpr std::size_t thread_state_count =
    static_cast<std::size_t>(ThreadState::out_of_bounds) + 1;

// How many threads are in each state, by the state's number.
using StateCounts = std::array<std::uint64_t, thread_state_count>;

struct StateLook {
    QString icon;
    QColor ink;
    QColor paper; // behind text
    QColor solid; // for a cell too small to hold any
    bool fault = false;
};

[[nodiscard]] StateLook look_of(ThreadState state);
[[nodiscard]] QString state_name(ThreadState state);

} // namespace warpglass::gui
