#include "app/gui/authoring/packs_dialog.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMessageBox>
#include <QTreeWidget>

namespace warpglass::gui {

PacksDialog::PacksDialog(Shell& shell)
    : QDialog(&shell.window()), shell_(shell), list_(new QTreeWidget), url_(new QLineEdit),
      status_(make_label("")), fetch_(make_button("pack_fetch", tr("Install"))),
      from_file_(make_button("pack_from_file", tr("Install a file…"))),
      update_(make_button("pack_update", tr("Update"))),
      remove_(make_button("pack_remove", tr("Remove…"))) {
    setObjectName("packs_dialog");
    setWindowTitle(tr("Packs of lessons"));
    resize(720, 400);
    list_->setObjectName("packs");
    list_->setAccessibleName(tr("Installed packs"));
    list_->setRootIsDecorated(false);
    list_->setHeaderLabels({tr("Pack"), tr("Version"), tr("Lessons"), tr("From")});
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(3, QHeaderView::Stretch);
    list_->setTextElideMode(Qt::ElideMiddle);
    status_->setObjectName("packs_status");
    status_->setWordWrap(true);
    auto* column = new QVBoxLayout(this);
    column->addWidget(list_, 1);
    column->addWidget(status_);
    column->addLayout(make_install_row());
    column->addLayout(make_button_row());
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    fetch_->setDefault(true);

    connect(list_, &QTreeWidget::currentItemChanged, this, &PacksDialog::enable_buttons);
    connect(&work_, &Background::busy_changed, this, &PacksDialog::enable_buttons);
    connect(&work_, &Background::failed, this,
            [this](const QString& reason) { say(reason, true); });
    say(tr("A lesson's programs run with your rights: install only packs that you trust."));
}

QLayout* PacksDialog::make_install_row() {
    url_->setObjectName("pack_url");
    url_->setAccessibleName(tr("A pack's git URL, or its folder"));
    url_->setPlaceholderText(url_->accessibleName());
    auto* row = new QHBoxLayout;
    row->addWidget(url_, 1);
    row->addWidget(fetch_);
    connect(url_, &QLineEdit::textChanged, this, &PacksDialog::enable_buttons);
    connect(fetch_, &QPushButton::clicked, this, [this] { install(url_->text().trimmed()); });
    return row;
}

QLayout* PacksDialog::make_button_row() {
    QPushButton* close = make_button("packs_close", tr("Close"));
    auto* row = new QHBoxLayout;
    for (QPushButton* button : {from_file_, update_, remove_}) {
        row->addWidget(button);
    }
    row->addStretch();
    row->addWidget(close);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(from_file_, &QPushButton::clicked, this, &PacksDialog::ask_to_install);
    connect(remove_, &QPushButton::clicked, this, &PacksDialog::remove_selected);
    connect(update_, &QPushButton::clicked, this, [this] {
        change(
            tr("Updating %1…").arg(qt_text(selected()->title)),
            [id = selected()->id](const std::stop_token& stop) { return pack::update(id, stop); });
    });
    return row;
}

void PacksDialog::showEvent(QShowEvent* event) {
    list_packs({});
    QDialog::showEvent(event);
}

void PacksDialog::ask_to_install() {
    const QString path =
        QFileDialog::getOpenFileName(this, tr("Install a pack"), {}, tr("Packs (*.wgpack)"));
    if (!path.isEmpty()) {
        install(path);
    }
}

void PacksDialog::install(const QString& origin) {
    change(tr("Installing %1…").arg(origin),
           [from = origin.toStdString()](const std::stop_token& stop) {
               return pack::install(from, stop);
           });
}

void PacksDialog::change(const QString& doing, Job job) {
    say(doing);
    work_.start(std::move(job), [this](const pack::Change& done) {
        // In the order of Change::Kind.
        const QStringList outcomes{tr("%1 is installed."),
                                   tr("%1 is updated. Your edits are kept."),
                                   tr("%1 is up to date.")};
        say(outcomes.at(static_cast<qsizetype>(done.kind)).arg(qt_text(done.pack.title)));
        url_->clear();
        follow_change(done.pack.id);
    });
}

void PacksDialog::remove_selected() {
    const pack::Installed doomed = *selected();
    const QString title = qt_text(doomed.title.empty() ? doomed.id : doomed.title);
    QMessageBox question(QMessageBox::Question, tr("Remove a pack"),
                         tr("Remove %1, and delete its folder %2? Your work on it is kept.")
                             .arg(title, qt_path(doomed.folder)),
                         QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    if (question.exec() != QMessageBox::Yes) {
        return;
    }
    try {
        pack::remove(doomed.id);
        say(tr("%1 is removed.").arg(title));
        follow_change(doomed.id);
    } catch (const InputError& error) {
        say(message_text(error.what()), true);
    }
}

// An open lesson of that pack is read again, or left if it is gone.
void PacksDialog::follow_change(const std::string& id) {
    Workbench& workbench = shell_.workbench();
    workbench.save_work();
    shell_.reload_library();
    list_packs(id);
    const Document& open = workbench.document();
    if (open.lesson && open.lesson->pack == id && !open.key.isEmpty()) {
        std::optional<lesson::Lesson> renewed =
            lesson::find_lesson(shell_.library(), id + '/' + open.lesson->id);
        workbench.open(renewed ? Document::of_lesson(std::move(*renewed)) : Document::scratchpad());
    }
}

void PacksDialog::list_packs(const std::string& selected_id) {
    list_->clear();
    packs_ = pack::list();
    for (const pack::Installed& pack : packs_) {
        const QString from = pack.built_in ? tr("built in") : qt_text(pack.origin);
        auto* item =
            new QTreeWidgetItem(list_, {qt_text(pack.title.empty() ? pack.id : pack.title),
                                        qt_text(pack.version), QString::number(pack.lessons),
                                        pack.problem.empty() ? from : qt_text(pack.problem)});
        item->setToolTip(3, plain_tip(item->text(3)));
        item->setSizeHint(0, {fontMetrics().horizontalAdvance(item->text(0)) + 44, 26});
        if (!pack.problem.empty()) {
            item->setIcon(0, tinted_icon("warning", theme().wrong));
        }
        if (pack.id == selected_id) {
            list_->setCurrentItem(item);
        }
    }
    enable_buttons();
}

const pack::Installed* PacksDialog::selected() const {
    const int row = list_->indexOfTopLevelItem(list_->currentItem());
    return row < 0 ? nullptr : &packs_.at(row);
}

void PacksDialog::enable_buttons() {
    const pack::Installed* pack = selected();
    const bool changeable = !work_.busy() && pack != nullptr && !pack->built_in;
    update_->setEnabled(changeable && !pack->origin.empty());
    remove_->setEnabled(changeable);
    from_file_->setEnabled(!work_.busy());
    fetch_->setEnabled(!work_.busy() && !url_->text().trimmed().isEmpty());
}

void PacksDialog::say(const QString& text, bool trouble) {
    status_->setText(text.left(600));
    status_->setProperty("role", trouble ? "problem" : "");
    set_tone(status_, trouble ? "wrong" : "");
}

} // namespace warpglass::gui
