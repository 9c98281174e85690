#include "app/gui/shell/shell.h"

#include "app/gui/common/text.h"
#include "app/gui/shell/desk.h"
#include "app/gui/shell/top_bar.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"

#include <QDialog>
#include <QFileDialog>
#include <QMenuBar>

namespace warpglass::gui {

Shell::Shell(QMainWindow& window, Workbench::Saving saving)
    : window_(window), preferences_(saving == Workbench::Saving::on),
      library_(lesson::load_library()), workbench_(saving), body_(new QWidget),
      desk_(new Desk(workbench_, library_)), top_bar_(new TopBar(workbench_, preferences_)) {
    make_menus();
    auto* body = new QVBoxLayout(body_);
    body->setContentsMargins(panel_gap, panel_gap, panel_gap, panel_gap);
    body->setSpacing(panel_gap);
    body->addWidget(make_notice_bar());
    body->addWidget(desk_, 1);
    window.setCentralWidget(new QWidget);
    auto* whole = new QVBoxLayout(window.centralWidget());
    whole->setContentsMargins({});
    whole->setSpacing(0);
    whole->addWidget(top_bar_);
    whole->addWidget(body_, 1);

    QPushButton* explore = make_button("explore", tr("Explore"));
    explore->setProperty("role", "menu");
    explore->setToolTip(tr("More views of this run"));
    explore->setMenu(menu(Menu::explore));
    add_top_button(explore, Side::far_right);
    // Views keep colours in their pictures and texts, and make those anew for a new run.
    on_theme_change(this, [this] {
        emit inspection().changed();
        emit workbench_.guide_changed();
    });
    for (const ToolFrame* frame : desk_->frames()) {
        connect(frame, &ToolFrame::changed, this, &Shell::tools_changed);
    }
}

// Widgets refer to the features and to the workbench, and the features to the workbench.
Shell::~Shell() {
    workbench_.disconnect();
    while (auto* dialog = window_.findChild<QDialog*>()) {
        delete dialog;
    }
    delete window_.takeCentralWidget();
    disconnect();
    while (!children().isEmpty()) {
        delete children().back();
    }
}

void Shell::make_menus() {
    const auto add = [this](Menu which, const QString& title) {
        menus_[which] = window_.menuBar()->addMenu(title);
    };
    add(Menu::file, tr("&File"));
    add(Menu::edit, tr("&Edit"));
    add(Menu::run, tr("&Run"));
    add(Menu::view, tr("&View"));
    add(Menu::explore, tr("E&xplore"));
    add(Menu::learn, tr("&Learn"));
    add(Menu::teach, tr("&Teach"));
    add(Menu::help, tr("&Help"));
    // So that their keys work while the menu bar is hidden.
    window_.addActions(window_.menuBar()->actions());
    window_.setContextMenuPolicy(Qt::NoContextMenu);
    menus_[Menu::exports] = new QMenu(tr("&Export"), menu(Menu::file));
}

QWidget* Shell::make_notice_bar() {
    auto* bar = new QFrame;
    bar->setObjectName("notice_bar");
    bar->setProperty("role", "notice");
    QLabel* text = make_label("");
    text->setObjectName("notice");
    text->setWordWrap(true);
    QToolButton* dismiss = make_icon_button("dismiss_notice", "cross", tr("Dismiss"));
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(14, 5, 8, 5);
    row->addWidget(text, 1);
    row->addWidget(dismiss);
    bar->hide();
    connect(dismiss, &QToolButton::clicked, bar, &QWidget::hide);
    connect(&workbench_, &Workbench::opened, bar, &QWidget::hide);
    connect(&workbench_, &Workbench::notice, bar, [bar, text](const QString& notice) {
        text->setText(notice.left(600));
        bar->setVisible(!notice.isEmpty());
    });
    return bar;
}

void Shell::reload_library() {
    library_ = lesson::load_library();
    emit library_changed();
}

EditorPanel& Shell::editor() const {
    return desk_->editor();
}

ThreadPanel& Shell::threads() const {
    return desk_->threads();
}

ValuesPanel& Shell::values() const {
    return desk_->values();
}

void Shell::set_stage(QWidget* stage) {
    window_.menuBar()->setVisible(stage == nullptr);
    top_bar_->setVisible(stage == nullptr);
    body_->findChild<QWidget*>("notice_bar")->hide();
    QWidget* shown = stage != nullptr ? stage : body_;
    qobject_cast<QVBoxLayout*>(window_.centralWidget()->layout())->addWidget(shown, 1);
    shown->show();
}

// A disabled action's key is dead too, so this follows each change, not the menu's opening alone.
void Shell::enable_when(QAction* action, const std::function<bool()>& condition) {
    const auto update = [action, condition] { action->setEnabled(condition()); };
    connect(&workbench_, &Workbench::state_changed, action, update);
    connect(&inspection(), &Inspection::changed, action, update);
    connect(&inspection(), &Inspection::selection_changed, action, update);
    connect(this, &Shell::tools_changed, action, update);
    if (const auto* owner = qobject_cast<QMenu*>(action->parent())) {
        connect(owner, &QMenu::aboutToShow, action, update);
    }
}

void Shell::add_top_button(QWidget* button, Side side) {
    if (side == Side::beside_run) {
        top_bar_->add_beside_run(button);
    } else {
        top_bar_->add_at_right(button);
    }
}

void Shell::add_file_handler(const QString& patterns, FileHandler handler) {
    handled_patterns_ << patterns;
    file_handlers_.push_back(std::move(handler));
}

void Shell::open(const QStringList& targets) {
    const auto takes = [&targets](const FileHandler& handler) { return handler(targets.front()); };
    if (targets.size() != 1 || std::ranges::none_of(file_handlers_, takes)) {
        workbench_.open(Document::open(library_, targets));
    }
}

void Shell::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        emit workbench_.notice(message_text(error.what()));
    } catch (const Unavailable& error) {
        emit workbench_.notice(message_text(error.what()));
    }
}

QString Shell::ask_for_path(const QString& title, const QString& name,
                            const QString& filter) const {
    QFileDialog dialog(&window_, title, {}, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(name).suffix());
    dialog.selectFile(name);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QAction* Shell::add_tool(const QString& id, const QString& title, const QKeySequence& key,
                         Place place, Tool::Factory make, Menu in) {
    return add_tool({id, title, place, std::move(make)}, key, in);
}

QAction* Shell::add_tool(Tool added, const QKeySequence& key, Menu in) {
    const QString id = added.id;
    tools_.push_back(std::move(added));
    QAction* action = menu(in)->addAction(tools_.back().title, key, this, [this, id] {
        const QWidget* widget = tool(id);
        if (widget != nullptr && widget->isVisible()) {
            close_tool(id);
        } else if (QWidget* shown = show_tool(id);
                   shown->focusProxy() != nullptr && shown->isVisible()) {
            shown->setFocus(Qt::ShortcutFocusReason); // only a view that is to be operated has one
        }
        emit tools_changed(); // the entry has ticked itself, whatever came of it
    });
    action->setObjectName("tool_" + id);
    action->setCheckable(true);
    connect(this, &Shell::tools_changed, action,
            [this, action, id] { action->setChecked(tool(id) != nullptr); });
    return action;
}

QWidget* Shell::show_tool(const QString& id) {
    const auto found = std::ranges::find(tools_, id, &Tool::id);
    return found == tools_.end() ? nullptr : desk_->frame(found->place).raise_tool(*found);
}

void Shell::close_tool(const QString& id) {
    for (ToolFrame* frame : desk_->frames()) {
        frame->close_tool(id);
    }
}

QWidget* Shell::tool(const QString& id) const {
    const auto found = std::ranges::find(tools_, id, &Tool::id);
    return found == tools_.end() ? nullptr : desk_->frame(found->place).widget_of(id);
}

QStringList Shell::open_tools() const {
    QStringList ids;
    for (const ToolFrame* frame : desk_->frames()) {
        ids << frame->ids();
    }
    return ids;
}

} // namespace warpglass::gui
