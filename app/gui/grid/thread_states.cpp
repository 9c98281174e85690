#include "app/gui/grid/thread_states.h"

#include "app/gui/theme/theme.h"

#include <QCoreApplication>

namespace warpglass::gui {
namespace {

QColor halfway(const QColor& a, const QColor& b) {
    return {(a.red() + b.red()) / 2, (a.green() + b.green()) / 2, (a.blue() + b.blue()) / 2};
}

} // namespace

StateLook look_of(ThreadState state) {
    const Theme& colors = theme();
    const auto fault = [&](const char* icon) {
        return StateLook{icon, colors.wrong, colors.wrong_soft,
                         halfway(colors.wrong, colors.wrong_soft), true};
    };
    const auto active = [&](const char* icon) {
        return StateLook{icon, colors.accent, colors.accent_soft,
                         halfway(colors.accent, colors.accent_soft)};
    };
    switch (state) {
    case ThreadState::not_run:
        return {"dashed", colors.muted, colors.card, colors.sunken};
    case ThreadState::unseen:
        return {"ellipsis", colors.muted, colors.sunken, colors.border};
    case ThreadState::idle:
        return {"dash", colors.muted, colors.window, colors.faint};
    case ThreadState::read:
        return {"ring", colors.right, colors.right_soft, halfway(colors.right, colors.right_soft)};
    case ThreadState::wrote:
        return active("square");
    case ThreadState::launched:
        return active("launch");
    case ThreadState::read_unwritten:
        return fault("question");
    case ThreadState::refused:
        return fault("refused");
    case ThreadState::raced:
        return fault("warning");
    case ThreadState::out_of_bounds:
        break;
    }
    return fault("cross");
}

QString state_name(ThreadState state) {
    static constexpr std::array<const char*, thread_state_count> names{
        QT_TRANSLATE_NOOP("ThreadState", "not run"),
        QT_TRANSLATE_NOOP("ThreadState", "not traced"),
        QT_TRANSLATE_NOOP("ThreadState", "idle"),
        QT_TRANSLATE_NOOP("ThreadState", "read"),
        QT_TRANSLATE_NOOP("ThreadState", "wrote"),
        QT_TRANSLATE_NOOP("ThreadState", "called a launch"),
        QT_TRANSLATE_NOOP("ThreadState", "read unwritten"),
        QT_TRANSLATE_NOOP("ThreadState", "child refused"),
        QT_TRANSLATE_NOOP("ThreadState", "raced"),
        QT_TRANSLATE_NOOP("ThreadState", "out of bounds")};
    return QCoreApplication::translate("ThreadState", names.at(static_cast<std::size_t>(state)));
}

} // namespace warpglass::gui
