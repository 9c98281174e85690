// Puts the window on the full screen, and gives the keys of a clicker their meaning.
#pragma once

#include "app/gui/present/lecture.h"
#include "app/gui/present/notes_window.h"

#include <QKeyEvent>
#include <QPointer>
#include <QScreen>

namespace warpglass::gui {

class Slide;
class Stage;

class Presenter : public QObject {
    Q_OBJECT

public:
    Presenter(Shell& shell, Lecture& lecture);

    [[nodiscard]] bool presenting() const { return stage_ != nullptr; }
    void start();
    void stop();
    void show_notes();

protected:
    // It watches whole windows, to hear of a key before any panel or menu does.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using Command = std::function<void()>;

    [[nodiscard]] Command command_for(const QKeyEvent& key, bool in_notes);
    [[nodiscard]] Command clicker_command(int key);
    [[nodiscard]] Command letter_command(int key);
    [[nodiscard]] Command zoom_command(int key);
    [[nodiscard]] bool typing() const;
    [[nodiscard]] QScreen* second_screen() const;
    [[nodiscard]] bool notes_cover_slide() const;
    void hide_notes();
    void fill_screen(QScreen& screen);
    void place_notes();
    void swap_screens();
    void escape();
    void set_zoom(double zoom);
    void follow_lecture();

    Shell& shell_;
    Lecture& lecture_;
    Stage* stage_ = nullptr;
    Slide* slide_ = nullptr;
    std::unique_ptr<NotesWindow> notes_;
    Qt::WindowStates state_before_;
    QRect geometry_before_;
    QPointer<QScreen> slide_screen_;
    QPointer<QScreen> projector_; // as the lecturer last chose it
    bool listed_scenes_ = false;
    bool details_ = false;
};

} // namespace warpglass::gui
