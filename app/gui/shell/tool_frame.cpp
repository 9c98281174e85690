#include "app/gui/shell/tool_frame.h"

#include <QAction>
#include <QTabBar>

namespace warpglass::gui {

ToolFrame::ToolFrame(const QString& accessible_name)
    : Card(accessible_name), tabs_(new QTabWidget),
      fill_(make_icon_button("fill_window", "fit", tr("Fill the window"))) {
    QToolButton* close = make_icon_button("close_tool", "cross", tr("Close this view (Ctrl+W)"));
    auto* corner = new QWidget;
    auto* buttons = new QHBoxLayout(corner);
    buttons->setContentsMargins({});
    buttons->setSpacing(0);
    for (QToolButton* button : {fill_, close}) {
        button->setFixedHeight(22); // the corner is only as high as the tabs
        buttons->addWidget(button);
    }
    fill_->setCheckable(true);
    tabs_->setCornerWidget(corner);
    tabs_->setElideMode(Qt::ElideNone);
    tabs_->tabBar()->setAccessibleName(accessible_name);
    column()->setContentsMargins(12, 4, 8, 8);
    column()->addWidget(tabs_);
    connect(fill_, &QToolButton::toggled, this, &ToolFrame::changed);
    connect(close, &QToolButton::clicked, this, &ToolFrame::close_top_tool);
    connect(tabs_, &QTabWidget::currentChanged, this, &ToolFrame::changed, Qt::QueuedConnection);
    hide();
}

QString ToolFrame::id_at(int tab) const {
    return tabs_->tabBar()->tabData(tab).toString();
}

QWidget* ToolFrame::widget_of(const QString& id) const {
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        if (id_at(tab) == id) {
            return tabs_->widget(tab);
        }
    }
    return nullptr;
}

bool ToolFrame::shows_outcome() const {
    return !neutral_ids_.contains(id_at(tabs_->currentIndex()));
}

QStringList ToolFrame::ids() const {
    QStringList all;
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        all << id_at(tab);
    }
    if (!all.isEmpty()) {
        all << all.takeAt(tabs_->currentIndex());
    }
    return all;
}

QWidget* ToolFrame::raise_tool(const Tool& tool) {
    QWidget* widget = widget_of(tool.id);
    if (widget == nullptr) {
        widget = tool.make();
        // The menus own the mnemonics, and this is how they spell a title without one.
        const QString title = QAction(tool.title).iconText();
        if (widget->accessibleName().isEmpty()) {
            widget->setAccessibleName(title);
        }
        tabs_->tabBar()->setTabData(tabs_->addTab(widget, title), tool.id);
        tab_from(tabs_->tabBar(), *widget);
        if (!tool.shows_outcome) {
            neutral_ids_ << tool.id;
        }
    }
    tabs_->setCurrentWidget(widget);
    emit changed();
    return widget;
}

void ToolFrame::close_tool(const QString& id) {
    QWidget* widget = widget_of(id);
    if (widget == nullptr || !widget->close()) {
        return;
    }
    tabs_->removeTab(tabs_->indexOf(widget));
    // Later, since it may be the one that asked.
    widget->deleteLater();
    if (empty()) {
        fill_->setChecked(false);
    }
    emit changed();
}

void ToolFrame::close_top_tool() {
    close_tool(id_at(tabs_->currentIndex()));
}

} // namespace warpglass::gui
