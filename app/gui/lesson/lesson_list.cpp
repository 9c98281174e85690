#include "app/gui/lesson/lesson_list.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"

namespace warpglass::gui {
namespace {

enum ListRole : std::uint16_t { key_role = Qt::UserRole, solved_role, title_role };

Work work_or_none(const WorkStore& store, const QString& key) {
    try {
        return store.load(key);
    } catch (const InputError&) {
        // It is reported if that lesson is opened.
        return {};
    }
}

} // namespace

LessonList::LessonList(Workbench& workbench, const lesson::Library& library)
    : workbench_(workbench) {
    setObjectName("lesson_list");
    setAccessibleName(tr("Lessons"));
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setIndentation(0);
    setFixedWidth(176);
    setIconSize({15, 15});
    setFocusPolicy(Qt::TabFocus);
    QPalette colors = palette();
    colors.setColor(QPalette::Highlight, Qt::transparent);
    setPalette(colors);
    for (const lesson::Pack& pack : library.packs) {
        QTreeWidgetItem* heading = add_heading(qt_text(pack.title));
        heading->setToolTip(0, plain_tip(qt_text(pack.summary)));
        for (const lesson::Lesson& lesson : pack.lessons) {
            auto* item = new QTreeWidgetItem(heading, {qt_text(lesson.title)});
            item->setToolTip(0, plain_tip(qt_text(lesson.summary)));
            item->setData(0, key_role, key_of(lesson));
            lessons_[item] = &lesson;
            show_progress_of(item, work_or_none(workbench.store(), key_of(lesson)));
        }
    }
    QTreeWidgetItem* own = add_heading(tr("Your own code"));
    scratchpad_ = new QTreeWidgetItem(own, {tr("Scratchpad")});
    scratchpad_->setData(0, key_role, Document::scratchpad().key);
    scratchpad_->setIcon(0, tinted_icon("plus", theme().muted));
    other_ = new QTreeWidgetItem(own);
    other_->setIcon(0, tinted_icon("right", theme().muted));
    expandAll();

    connect(this, &QTreeWidget::itemClicked, this, &LessonList::open_item);
    connect(this, &QTreeWidget::itemActivated, this, &LessonList::open_item);
    connect(&workbench, &Workbench::opened, this, &LessonList::show_document);
    connect(&workbench, &Workbench::guide_changed, this, &LessonList::show_progress);
}

QTreeWidgetItem* LessonList::add_heading(const QString& text) {
    auto* heading = new QTreeWidgetItem(this, {text.toUpper()});
    heading->setData(0, title_role, text.toUpper());
    heading->setFont(0, text_font(11, QFont::Bold));
    heading->setForeground(0, theme().muted);
    heading->setFlags(Qt::ItemIsEnabled);
    return heading;
}

void LessonList::open_item(const QTreeWidgetItem* item) {
    if (item->data(0, key_role).toString() == workbench_.document().key) {
        return;
    }
    if (item == scratchpad_) {
        workbench_.open(Document::scratchpad());
    } else if (const auto found = lessons_.find(item); found != lessons_.end()) {
        workbench_.open(Document::of_lesson(*found->second));
    }
}

void LessonList::show_document() {
    const Document& document = workbench_.document();
    QTreeWidgetItem* current = other_;
    for (QTreeWidgetItemIterator item(this); *item != nullptr; ++item) {
        if (!document.key.isEmpty() && (*item)->data(0, key_role) == document.key) {
            current = *item;
        }
    }
    other_->setText(0, document.title);
    other_->setHidden(current != other_);
    setCurrentItem(current);
}

void LessonList::show_progress() {
    for (QTreeWidgetItemIterator item(this); *item != nullptr; ++item) {
        if (workbench_.guide() != nullptr &&
            (*item)->data(0, key_role) == workbench_.document().key) {
            show_progress_of(
                *item, {.files = workbench_.files(), .progress = workbench_.guide()->progress()});
        }
    }
}

void LessonList::show_progress_of(QTreeWidgetItem* item, const Work& work) {
    if (work.progress.solved) {
        item->setIcon(0, tinted_icon("check", theme().right));
        item->setData(0, Qt::AccessibleDescriptionRole, tr("solved"));
    } else if (work != Work{}) {
        item->setIcon(0, tinted_icon("dot", theme().accent));
        item->setData(0, Qt::AccessibleDescriptionRole, tr("begun"));
    } else {
        item->setIcon(0, tinted_icon("ring", theme().muted));
    }
    item->setData(0, solved_role, work.progress.solved);
    QTreeWidgetItem* heading = item->parent();
    int solved = 0;
    for (int index = 0; index < heading->childCount(); ++index) {
        solved += heading->child(index)->data(0, solved_role).toBool() ? 1 : 0;
    }
    heading->setText(0, tr("%1   %2 of %3")
                            .arg(heading->data(0, title_role).toString(), QString::number(solved),
                                 QString::number(heading->childCount())));
}

} // namespace warpglass::gui
