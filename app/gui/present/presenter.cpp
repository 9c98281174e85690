#include "app/gui/present/presenter.h"

#include "app/gui/editor/editor_panel.h"
#include "app/gui/present/slide.h"
#include "app/gui/present/stage.h"
#include "app/gui/present/viewpoint.h"
#include "app/gui/shell/desk.h"

#include <QApplication>
#include <QLineEdit>
#include <QScreen>
#include <QWindow>

namespace warpglass::gui {
namespace {

constexpr double usual_stage_zoom = 1.2;
constexpr double stage_zoom_step = 0.1;

} // namespace

Presenter::Presenter(Shell& shell, Lecture& lecture)
    : QObject(&shell), shell_(shell), lecture_(lecture) {
    shell.window().installEventFilter(this);
    connect(&lecture, &Lecture::changed, this, &Presenter::follow_lecture);
    // With a cable pulled, the notes would come to lie over the slide.
    connect(
        qApp, &QGuiApplication::screenRemoved, this,
        [this] {
            if (presenting() && notes_cover_slide()) {
                notes_->hide();
            }
        },
        Qt::QueuedConnection);
}

void Presenter::start() {
    if (presenting()) {
        return;
    }
    listed_scenes_ = shell_.tool(scenes_tool) != nullptr;
    shell_.close_tool(scenes_tool);
    slide_ = new Slide(shell_.workbench(), lecture_, shell_.body());
    stage_ = new Stage(slide_);
    connect(slide_, &Slide::end_wanted, this, &Presenter::stop, Qt::QueuedConnection);
    shell_.set_stage(stage_);
    set_zoom(shell_.preferences().value("present_zoom", usual_stage_zoom).toDouble());
    if (listed_scenes_ && !lecture_.on_scene()) {
        lecture_.go_to(lecture_.position());
    }
    const QWidget& window = shell_.window();
    state_before_ = window.windowState();
    geometry_before_ = window.normalGeometry();
    slide_screen_ = window.screen();
    // The notes are for the lecturer's own screen, which is the primary one unless they say so.
    const bool with_notes = lecture_.on_scene() && second_screen() != nullptr;
    if (with_notes && projector_) {
        slide_screen_ = projector_;
    } else if (with_notes && slide_screen_ == QApplication::primaryScreen()) {
        slide_screen_ = second_screen();
    }
    if (with_notes) {
        show_notes();
        place_notes();
    }
    fill_screen(*slide_screen_);
    follow_lecture();
}

void Presenter::stop() {
    if (!presenting()) {
        return;
    }
    shell_.set_stage(nullptr);
    delete std::exchange(stage_, nullptr);
    slide_ = nullptr;
    shell_.desk().set_showing({});
    if (shell_.window().isFullScreen() &&
        !geometry_before_.intersects(shell_.window().geometry())) {
        shell_.window().setWindowState({});
        shell_.window().setGeometry(geometry_before_);
    }
    shell_.window().setWindowState(state_before_);
    slide_screen_ = nullptr;
    if (listed_scenes_ && lecture_.open_class() != nullptr) {
        shell_.show_tool(scenes_tool);
    }
}

// A screen that mirrors the first is the projector, where the notes must not go.
QScreen* Presenter::second_screen() const {
    const QScreen* first = slide_screen_ ? slide_screen_.data() : shell_.window().screen();
    for (QScreen* screen : QApplication::screens()) {
        if (!screen->geometry().intersects(first->geometry())) {
            return screen;
        }
    }
    return nullptr;
}

// A window manager fills the screen that the window is on, and moves no window that fills one.
void Presenter::fill_screen(QScreen& screen) {
    QWidget& window = shell_.window();
    slide_screen_ = &screen;
    if (window.screen() != &screen) {
        window.setWindowState({});
        window.setScreen(&screen);
        window.setGeometry(screen.availableGeometry());
    }
    window.setWindowState(window.windowState() | Qt::WindowFullScreen);
    window.activateWindow();
}

void Presenter::place_notes() {
    if (QScreen* screen = second_screen()) {
        const QRect room = screen->availableGeometry();
        notes_->setScreen(screen);
        notes_->resize(notes_->size().boundedTo(room.size() * 0.9));
        notes_->move(room.center() - notes_->rect().center());
    }
}

void Presenter::swap_screens() {
    if (QScreen* other = second_screen()) {
        projector_ = other;
        fill_screen(*other);
        if (notes_) {
            place_notes();
        }
    }
}

void Presenter::show_notes() {
    if (!notes_) {
        notes_ = std::make_unique<NotesWindow>(shell_.workbench(), lecture_);
        place_notes();
    }
    notes_->show();
    notes_->raise();
    notes_->windowHandle()->installEventFilter(this);
}

bool Presenter::notes_cover_slide() const {
    return notes_ && notes_->isVisible() && second_screen() == nullptr;
}

void Presenter::hide_notes() {
    notes_->hide();
    shell_.window().activateWindow();
}

// A lesson's text tells its symptom, so it goes while the room predicts.
void Presenter::follow_lecture() {
    if (!presenting()) {
        return;
    }
    shell_.desk().set_showing({.lessons = false,
                               .lesson_text = !lecture_.on_scene() && !lecture_.predicting(),
                               .parameters = shell_.workbench().editable(),
                               .details = details_});
    stage_->take_focus();
}

void Presenter::set_zoom(double zoom) {
    zoom = std::clamp(zoom, 0.8, 2.0);
    stage_->set_zoom(zoom);
    shell_.preferences().set("present_zoom", zoom);
}

bool Presenter::typing() const {
    const QWidget* focus = slide_->focusWidget();
    const auto* editor = qobject_cast<const CodeEditor*>(focus);
    return qobject_cast<const QLineEdit*>(focus) != nullptr ||
           (editor != nullptr && !editor->isReadOnly());
}

// One thing at a time, so that a lecturer never drops out of the presentation by surprise.
void Presenter::escape() {
    if (notes_cover_slide()) {
        hide_notes();
    } else if (typing()) {
        stage_->take_focus();
    } else if (lecture_.live() && lecture_.recording() != nullptr) {
        lecture_.toggle_live();
    } else {
        stop();
    }
}

Presenter::Command Presenter::clicker_command(int key) {
    const CodeEditor* editor = shell_.editor().current_editor();
    if (editor != nullptr && editor->isListActive()) {
        return {};
    }
    switch (key) {
    case Qt::Key_PageDown:
        return [this] { lecture_.next(); };
    case Qt::Key_PageUp:
        return [this] { lecture_.previous(); };
    case Qt::Key_Escape:
        return presenting() ? [this] { escape(); } : Command();
    default:
        return {};
    }
}

Presenter::Command Presenter::letter_command(int key) {
    switch (key) {
    case Qt::Key_B:
    case Qt::Key_Period:
        return [this] {
            if (notes_cover_slide()) {
                hide_notes();
            }
            stage_->set_black(true);
        };
    case Qt::Key_L:
        return [this] { lecture_.toggle_live(); };
    case Qt::Key_H:
        return [this] { lecture_.toggle_prediction(); };
    case Qt::Key_C:
        return [this] { lecture_.toggle_cause(); };
    case Qt::Key_N:
        return [this] { notes_cover_slide() ? hide_notes() : show_notes(); };
    case Qt::Key_S:
        return [this] { swap_screens(); };
    case Qt::Key_D:
        return [this] {
            details_ = !details_;
            follow_lecture();
        };
    default:
        return zoom_command(key);
    }
}

Presenter::Command Presenter::zoom_command(int key) {
    switch (key) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return [this] { set_zoom(stage_->zoom() + stage_zoom_step); };
    case Qt::Key_Minus:
        return [this] { set_zoom(stage_->zoom() - stage_zoom_step); };
    case Qt::Key_0:
        return [this] { set_zoom(usual_stage_zoom); };
    default:
        return {};
    }
}

Presenter::Command Presenter::command_for(const QKeyEvent& key, bool in_notes) {
    const int code = key.key();
    if (presenting() && stage_->black()) {
        return [this] { stage_->set_black(false); };
    }
    if ((key.modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) != 0) {
        return presenting() && key.modifiers().testFlag(Qt::ControlModifier) ? zoom_command(code)
                                                                             : Command();
    }
    // A clicker starts a show with F5, which has nothing to run in a replay; some add Shift.
    if (code == Qt::Key_F5 && lecture_.on_scene() && !lecture_.live()) {
        return [this] { start(); };
    }
    if (!presenting()) {
        return in_notes ? clicker_command(code) : Command();
    }
    // Some clickers send arrows, which a panel keeps once it has been given the focus.
    if (in_notes || slide_->focusWidget() == slide_) {
        if (code == Qt::Key_Right || code == Qt::Key_Down || code == Qt::Key_Space) {
            return clicker_command(Qt::Key_PageDown);
        }
        if (code == Qt::Key_Left || code == Qt::Key_Up) {
            return clicker_command(Qt::Key_PageUp);
        }
    }
    const Command command = clicker_command(code);
    return command || (typing() && !in_notes) ? command : letter_command(code);
}

bool Presenter::eventFilter(QObject* watched, QEvent* event) {
    if (watched == &shell_.window()) {
        // Only now does it have a QWindow.
        if (event->type() == QEvent::Show) {
            shell_.window().windowHandle()->installEventFilter(this);
        }
        return false;
    }
    if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) ||
        QApplication::activePopupWidget() != nullptr ||
        QApplication::activeModalWidget() != nullptr) {
        return false;
    }
    const Command command =
        command_for(*static_cast<QKeyEvent*>(event), watched != shell_.window().windowHandle());
    if (!command) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        command();
    }
    return true;
}

} // namespace warpglass::gui
