#include "app/gui/lab/place_dialog.h"

#include "app/gui/common/text.h"
#include "app/gui/common/widgets.h"
#include "app/gui/lab/place_text.h"
#include "core/base/errors.h"
#include "core/remote/places.h"
#include "core/run/elsewhere.h"

#include <QPointer>

#include <algorithm>

namespace warpglass::gui {

PlaceDialog::PlaceDialog(std::vector<remote::Place> known, const remote::Place& shown,
                         Background& trials, QWidget* parent)
    : QDialog(parent), known_(std::move(known)), trials_(trials), form_(new QFormLayout(this)),
      host_(new QComboBox), program_(new QLineEdit),
      slurm_(new QCheckBox(tr("Go through &Slurm's queue"))), outcome_(make_label("sentence")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("lab_settings");
    setWindowTitle(tr("Lab Settings"));
    form_->setSizeConstraint(QLayout::SetFixedSize);
    form_->setSpacing(10);
    add_fields();
    add_buttons();
    host_->setEditText(qt_text(shown.host));
    fill(shown);
    connect(host_, &QComboBox::editTextChanged, this, [this](const QString& host) {
        const auto found =
            std::ranges::find(known_, host.trimmed().toStdString(), &remote::Place::host);
        found != known_.end() && !host.isEmpty() ? fill(*found) : refresh();
    });
    connect(slurm_, &QCheckBox::toggled, this, &PlaceDialog::refresh);
    connect(&trials_, &Background::failed, this,
            [this](const QString& reason) { say(reason, "wrong"); });
    connect(this, &QDialog::finished, &trials_, &Background::cancel);
}

void PlaceDialog::add_fields() {
    QLabel* help = make_label("muted", tr("Programs run on that machine, through your own ssh. "
                                          "It needs Warpglass, and must let you in without asking "
                                          "for a password."));
    help->setWordWrap(true);
    help->setMinimumWidth(460);
    form_->addRow(help);
    host_->setObjectName("lab_host");
    host_->setEditable(true);
    host_->setInsertPolicy(QComboBox::NoInsert);
    host_->setCompleter(nullptr);
    host_->lineEdit()->setPlaceholderText(tr("user@host, or a name from your ssh configuration"));
    for (const remote::Place& place : known_) {
        host_->addItem(qt_text(place.host));
    }
    form_->addRow(tr("&Host"), host_);
    program_->setObjectName("lab_program");
    form_->addRow(tr("&Warpglass there"), program_);
    slurm_->setObjectName("lab_slurm");
    form_->addRow(QString(), slurm_);
    const auto add = [&](const char* name, const QString& label, const QString& hint,
                         std::string remote::SlurmSettings::*setting) {
        auto* edit = new QLineEdit;
        edit->setObjectName(name);
        edit->setPlaceholderText(tr("the cluster's default"));
        edit->setToolTip(hint);
        form_->addRow(label, edit);
        slurm_fields_.push_back({edit, setting});
    };
    using Settings = remote::SlurmSettings;
    add("lab_partition", tr("&Partition"), tr("sinfo lists them"), &Settings::partition);
    add("lab_gres", tr("&GPU"), tr("As for --gres: gpu:1, gpu:a100:1 or none"), &Settings::gres);
    add("lab_time", tr("T&ime (minutes)"), tr("Minutes, or hours:minutes:seconds"),
        &Settings::time);
    add("lab_account", tr("&Account"), tr("The account that pays for the job"), &Settings::account);
    add("lab_memory", tr("&Memory"), tr("Such as 8G"), &Settings::memory);
    outcome_->setObjectName("lab_outcome");
    outcome_->setWordWrap(true);
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    form_->addRow(outcome_);
}

void PlaceDialog::add_buttons() {
    auto* row = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text, void (PlaceDialog::*action)()) {
        QPushButton* button = make_button(name, text);
        connect(button, &QPushButton::clicked, this, [this, action] { attempt(action); });
        row->addWidget(button);
        return button;
    };
    add("lab_test", tr("&Test"), &PlaceDialog::test);
    forget_ = add("lab_forget", tr("&Forget"), &PlaceDialog::forget);
    row->addStretch();
    add("lab_cancel", tr("Cancel"), &PlaceDialog::reject);
    QPushButton* accept_place = add("lab_use", tr("Run there"), &PlaceDialog::use);
    accept_place->setProperty("role", "primary");
    form_->addRow(row);
    accept_place->setDefault(true);
}

void PlaceDialog::fill(const remote::Place& place) {
    program_->setText(qt_text(place.program));
    slurm_->setChecked(place.uses_slurm);
    for (const SlurmField& field : slurm_fields_) {
        field.edit->setText(qt_text(place.slurm.*field.setting));
    }
    refresh();
}

void PlaceDialog::refresh() {
    const std::string host = host_->currentText().trimmed().toStdString();
    program_->setEnabled(!host.empty());
    for (const SlurmField& field : slurm_fields_) {
        form_->setRowVisible(field.edit, slurm_->isChecked());
    }
    forget_->setEnabled(std::ranges::count(known_, host, &remote::Place::host) != 0);
    trials_.cancel();
    say({});
}

remote::Place PlaceDialog::entered() const {
    remote::Place place{host_->currentText().trimmed().toStdString(),
                        program_->text().trimmed().toStdString(), slurm_->isChecked()};
    for (const SlurmField& field : slurm_fields_) {
        place.slurm.*field.setting = field.edit->text().trimmed().toStdString();
    }
    if (place.is_here()) {
        throw InputError(tr("Name a host, or choose Slurm on this machine.").toStdString());
    }
    remote::check_place(place);
    return place;
}

void PlaceDialog::say(const QString& text, const char* tone) {
    constexpr qsizetype longest = 1200;
    outcome_->setText(prose_text(text.left(longest).toStdString()));
    outcome_->setProperty("role", *tone != 0 ? "problem" : "sentence");
    set_tone(outcome_, tone);
    form_->setRowVisible(outcome_, !text.isEmpty());
}

void PlaceDialog::attempt(void (PlaceDialog::*action)()) {
    try {
        (this->*action)();
    } catch (const InputError& error) {
        say(message_text(error.what()), "wrong");
    }
}

void PlaceDialog::test() {
    const remote::Place place = entered();
    const QPointer<PlaceDialog> dialog(this);
    say(connecting_text(place));
    trials_.start(
        [place, dialog, trials = &trials_](const std::stop_token& stop) {
            const auto tell_queue = [&](const run::Progress& now) {
                trials->tell(stop, [dialog, now] {
                    if (dialog && now.stage == run::Progress::Stage::queued) {
                        dialog->say(queue_text(now.queue));
                    }
                });
            };
            return run::diagnose_place(place, stop, {tell_queue});
        },
        [dialog](const std::vector<run::Diagnosis>& diagnoses) {
            if (dialog) {
                dialog->show_diagnoses(diagnoses);
            }
        });
}

void PlaceDialog::show_diagnoses(const std::vector<run::Diagnosis>& diagnoses) {
    QStringList lines{tr("Warpglass answers there.")};
    bool is_broken = false;
    for (const run::Diagnosis& diagnosis : diagnoses) {
        const bool is_fault = diagnosis.state == run::Diagnosis::State::broken;
        is_broken = is_broken || is_fault;
        lines << qt_text(diagnosis.subject + ": " + diagnosis.detail +
                         (is_fault ? " " + diagnosis.mend : ""));
    }
    say(lines.join('\n'), is_broken ? "wrong" : "");
}

void PlaceDialog::use() {
    const remote::Place place = entered();
    remote::remember_place(place);
    emit chosen(place);
    accept();
}

void PlaceDialog::forget() {
    const std::string host = host_->currentText().trimmed().toStdString();
    remote::forget_place(host);
    emit forgotten(host);
    reject();
}

} // namespace warpglass::gui
