// The packs and their lessons, with how far the learner is, and the scratchpad.
#pragma once

#include "app/gui/state/workbench.h"

#include <QTreeWidget>

namespace warpglass::gui {

class LessonList : public QTreeWidget {
    Q_OBJECT

public:
    LessonList(Workbench& workbench, const lesson::Library& library);

private:
    QTreeWidgetItem* add_heading(const QString& text);
    void open_item(const QTreeWidgetItem* item);
    void show_document();
    void show_progress();
    void show_progress_of(QTreeWidgetItem* item, const Work& work);

    Workbench& workbench_;
    std::map<const QTreeWidgetItem*, const lesson::Lesson*> lessons_;
    QTreeWidgetItem* scratchpad_;
    QTreeWidgetItem* other_; // an open document that is not in the list
};

} // namespace warpglass::gui
