#include "app/gui/editor/line_diff.h"

#include <QStringList>

#include <vector>

namespace warpglass::gui {
namespace {

std::vector<QString> bare_lines(const QString& text) {
    std::vector<QString> lines;
    for (const QString& line : text.split('\n')) {
        lines.push_back(line.simplified());
    }
    return lines;
}

} // namespace

DifferingLines differing_lines(const QString& left, const QString& right) {
    constexpr std::size_t most_pairs = 250'000;
    const std::vector<QString> a = bare_lines(left);
    const std::vector<QString> b = bare_lines(right);
    if (a.size() * b.size() > most_pairs) {
        return {};
    }
    // shared[i][j] is how many lines a[i..] and b[j..] have in common.
    std::vector shared(a.size() + 1, std::vector<int>(b.size() + 1));
    for (std::size_t i = a.size(); i-- > 0;) {
        for (std::size_t j = b.size(); j-- > 0;) {
            shared[i][j] = a[i] == b[j] ? shared[i + 1][j + 1] + 1
                                        : std::max(shared[i + 1][j], shared[i][j + 1]);
        }
    }
    DifferingLines differing;
    const auto skip = [](const std::vector<QString>& lines, std::size_t& at, std::set<int>& into) {
        if (!lines[at++].isEmpty()) {
            into.insert(static_cast<int>(at));
        }
    };
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        if (i < a.size() && j < b.size() && a[i] == b[j]) {
            ++i;
            ++j;
        } else if (j == b.size() || (i < a.size() && shared[i + 1][j] >= shared[i][j + 1])) {
            skip(a, i, differing.left);
        } else {
            skip(b, j, differing.right);
        }
    }
    return differing;
}

} // namespace warpglass::gui
