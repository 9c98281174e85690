// Which lines two versions of a program do not share.
#pragma once

#include <QString>

#include <set>

namespace warpglass::gui {

// Lines count from 1.
struct DifferingLines {
    std::set<int> left;
    std::set<int> right;
};

// By their longest common subsequence, whatever the indentation. Blank lines never differ. Texts
// too long to compare at each keystroke give none.
[[nodiscard]] DifferingLines differing_lines(const QString& left, const QString& right);

} // namespace warpglass::gui
