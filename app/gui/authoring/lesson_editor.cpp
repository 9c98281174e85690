#include "app/gui/authoring/lesson_editor.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/lesson/links.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QInputDialog>
#include <QListWidget>
#include <QMenu>
#include <QRegularExpression>

namespace warpglass::gui {
namespace {

using ProofState = pack::Proof::State;

enum ProofRole : std::uint16_t { proof_file_role = Qt::UserRole, proof_line_role };

// From "FILE:LINE: what is wrong".
pack::Proof slip_in(const std::string& complaint, ProofState state) {
    static const QRegularExpression placed(R"(^(.*?):(\d+): (.*)$)",
                                           QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = placed.match(qt_text(complaint));
    if (!match.hasMatch()) {
        return {.state = state, .message = complaint};
    }
    return {.state = state,
            .message = match.captured(3).toStdString(),
            .file = std_path(match.captured(1)),
            .line = match.captured(2).toUInt()};
}

QIcon icon_of_proof(ProofState state) {
    if (state == ProofState::holds) {
        return tinted_icon("check", theme().right);
    }
    return state == ProofState::warning ? tinted_icon("warning", theme().lit_edge)
                                        : tinted_icon("cross", theme().wrong);
}

} // namespace

LessonEditor::LessonEditor(Shell& shell, std::filesystem::path folder)
    : shell_(shell), folder_(std::move(folder)), engine_(shell.workbench().options().engine),
      files_(new LessonFiles(folder_)), preview_(new LessonPreview(*files_, engine_)),
      standing_(make_label("heading")), list_(new QListWidget),
      try_(make_button("author_try", tr("Try it as a learner"))),
      validate_(make_button("author_validate", {})),
      build_(make_button("author_build", tr("Build the pack"))) {
    standing_->setObjectName("author_standing");
    standing_->setWordWrap(true);
    list_->setObjectName("proofs");
    list_->setAccessibleName(tr("Problems and proofs"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setWordWrap(true);
    list_->setSpacing(2);
    list_->setIconSize({14, 14});
    list_->setResizeMode(QListView::Adjust);
    list_->setVerticalScrollMode(QListView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* results = new QWidget;
    auto* results_column = new QVBoxLayout(results);
    results_column->setContentsMargins({});
    results_column->addWidget(standing_);
    results_column->addWidget(list_, 1);
    QSplitter* right = make_splitter(Qt::Vertical, {preview_, results});
    right->setSizes({5000, 5000});
    QSplitter* columns = make_splitter(Qt::Horizontal, {files_, right});
    columns->setSizes({5800, 4200});
    columns->setHandleWidth(16);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 0);
    column->addLayout(make_toolbar());
    column->addWidget(columns, 1);

    connect(files_, &LessonFiles::folder_changed, this, &LessonEditor::read_lesson);
    connect(files_, &LessonFiles::trouble, this, &LessonEditor::notice);
    connect(list_, &QListWidget::itemClicked, this, &LessonEditor::go_to_proof);
    connect(list_, &QListWidget::itemActivated, this, &LessonEditor::go_to_proof);
    connect(&validation_, &Background::busy_changed, this, &LessonEditor::show_proofs);
    connect(&validation_, &Background::failed, this, &LessonEditor::notice);
    connect(&building_, &Background::failed, this, &LessonEditor::notice);
    files_->synchronise();
}

QLayout* LessonEditor::make_toolbar() {
    auto* place = new ElidedLabel("muted");
    place->set_text(tr("Saved as you type, in %1").arg(qt_path(folder_)));
    QPushButton* add = make_button("author_add_file", tr("Add a file…"));
    validate_->setProperty("role", "primary");
    validate_->setToolTip(
        tr("Prove that the starter fails, that the solution passes, and that Check "
           "catches planted bugs"));
    build_->setProperty("role", "menu");
    build_->setMenu(new QMenu(this));
    build_->menu()->addAction(tr("With Solutions…"), this, [this] { build_pack({}); });
    build_->menu()->addAction(tr("Student Edition…"), this,
                              [this] { build_pack({.student = true}); });
    auto* row = new QHBoxLayout;
    row->addWidget(place, 1);
    for (QPushButton* button : {add, try_, build_, validate_}) {
        row->addWidget(button);
    }
    connect(add, &QPushButton::clicked, this, &LessonEditor::add_file);
    connect(validate_, &QPushButton::clicked, this, &LessonEditor::validate);
    connect(try_, &QPushButton::clicked, this, [this] {
        if (files_->synchronise() && lesson_) {
            emit trial_wanted(*lesson_);
        }
    });
    return row;
}

void LessonEditor::read_lesson() {
    lesson_.reset();
    slips_.clear();
    try {
        lesson_ = std::make_shared<const lesson::Lesson>(lesson::load_lesson(folder_));
        for (const std::string& problem : lesson::link_problems(*lesson_)) {
            slips_.push_back(slip_in(problem, ProofState::broken));
        }
        for (const std::string& warning : lesson_->warnings) {
            slips_.push_back(slip_in(warning, ProofState::warning));
        }
    } catch (const InputError& error) {
        slips_.push_back(slip_in(error.what(), ProofState::broken));
    }
    proofs_stale_ = true;
    preview_->set_lesson(lesson_);
    show_proofs();
}

void LessonEditor::add_file() {
    static const QRegularExpression source_name(R"(^\w[\w.-]*\.(cu|cuh|cpp|h)$)");
    const QString name = QInputDialog::getText(this, tr("Add a file"), tr("Its name:"),
                                               QLineEdit::Normal, "reference.cpp")
                             .trimmed();
    const std::filesystem::path path = folder_ / std_path(name);
    if (name.isEmpty()) {
        return;
    }
    if (!source_name.match(name).hasMatch()) {
        emit notice(
            tr("'%1' is no name for a source file: try reference.cpp or wrong.cu.").arg(name));
        return;
    }
    try {
        if (!QFileInfo::exists(qt_path(path))) {
            write_file(path, name == "reference.cpp"
                                 ? "#include \"reference.h\"\n\nvoid reference() {\n}\n"
                                 : "");
        }
        files_->synchronise();
        files_->show_line(path, 1);
    } catch (const InputError& error) {
        emit notice(message_text(error.what()));
    }
}

void LessonEditor::validate() {
    if (validation_.busy()) {
        validation_.cancel();
        return;
    }
    if (!files_->synchronise()) {
        return;
    }
    proofs_.clear();
    valid_.reset();
    proofs_stale_ = false;
    validation_.start(
        [this, folder = folder_, engine = engine_](const std::stop_token& stop) {
            const auto on_proof = [&](const pack::Proof& proof) {
                validation_.tell(stop, [this, proof] {
                    proofs_.push_back(proof);
                    show_proofs();
                });
            };
            return pack::validate(runner_, folder, {.engine = engine, .on_proof = on_proof}, stop);
        },
        [this](pack::Validation validation) {
            valid_ = validation.passed();
            proofs_ = std::move(validation.proofs);
        });
}

void LessonEditor::build_pack(const pack::BuildOptions& options) {
    if (!files_->synchronise() || !lesson_) {
        return;
    }
    const QString path = shell_.ask_for_path(
        tr("Build the pack"), qt_text(lesson_->pack) + ".wgpack", tr("Packs (*.wgpack)"));
    if (path.isEmpty()) {
        return;
    }
    building_.start(
        [this, folder = folder_.parent_path(), path, options](const std::stop_token& stop) {
            pack::build(runner_, folder, std_path(path), options, stop);
            return QString(path);
        },
        [this](const QString& built) {
            emit notice(
                tr("Saved %1. Learners install it by dropping it on the window.").arg(built));
        });
}

QString LessonEditor::standing_text() const {
    if (std::ranges::count(slips_, ProofState::broken, &pack::Proof::state) > 0) {
        return tr("The files have a problem.");
    }
    if (validation_.busy()) {
        return tr("Validating…");
    }
    if (!valid_) {
        return tr("The files can be read. Validate runs the proofs.");
    }
    if (proofs_stale_) {
        return tr("The files have changed since they were validated.");
    }
    return *valid_ ? tr("The lesson is valid.") : tr("The lesson is not valid yet.");
}

void LessonEditor::show_proofs() {
    std::vector<pack::Proof> all = slips_;
    std::ranges::copy_if(proofs_, std::back_inserter(all), [this](const pack::Proof& proof) {
        // The slips have those, and are never out of date.
        return proof.kind != pack::Proof::Kind::manifest || (slips_.empty() && !proofs_stale_);
    });
    std::stable_sort(all.begin(), all.end(),
                     [](const pack::Proof& a, const pack::Proof& b) { return a.state > b.state; });
    list_->clear();
    for (const pack::Proof& proof : all) {
        QString place = qt_path(proof.file.filename());
        place += proof.line != 0 ? QString(":%1").arg(proof.line) : QString();
        auto* item = new QListWidgetItem(
            icon_of_proof(proof.state),
            (place.isEmpty() ? "" : place + ": ") + prose_text(proof.message), list_);
        item->setData(proof_file_role, qt_path(proof.file));
        item->setData(proof_line_role, proof.line);
        item->setData(Qt::AccessibleDescriptionRole, qt_text(pack::name_of(proof.state)));
    }
    standing_->setText(standing_text());
    validate_->setText(validation_.busy() ? tr("Stop") : tr("Validate"));
    validate_->setEnabled(lesson_ || validation_.busy());
    try_->setEnabled(lesson_ != nullptr);
    build_->setEnabled(lesson_ && !lesson_->pack.empty());
}

void LessonEditor::go_to_proof(const QListWidgetItem* item) {
    files_->show_line(std_path(item->data(proof_file_role).toString()),
                      item->data(proof_line_role).toInt());
}

// What could not be written is given up only at the second asking.
void LessonEditor::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_->synchronise() || std::exchange(warned_of_unsaved_, true));
}

} // namespace warpglass::gui
