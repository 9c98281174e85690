#include "app/gui/authoring/new_lesson_dialog.h"

#include "app/gui/common/text.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/pack/scaffold.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace warpglass::gui {
namespace {

QLineEdit* make_lesson_field(const char* name, const QString& accessible_name) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(accessible_name);
    return field;
}

// "../common.h" would be written outside the lesson.
bool stays_in_lesson(const SourceFile& file) {
    const std::filesystem::path name = std::filesystem::path(file.name).lexically_normal();
    return !name.empty() && name.is_relative() && *name.begin() != "..";
}

} // namespace

NewLessonDialog::NewLessonDialog(Workbench& workbench, const QString& pack_folder, QWidget* parent)
    : QDialog(parent), workbench_(workbench),
      title_(make_lesson_field("lesson_title", tr("Title"))),
      folder_(make_lesson_field("lesson_pack", tr("The pack's folder"))), output_(new QComboBox),
      formula_(make_lesson_field("lesson_formula", tr("Formula"))),
      problem_(make_label("problem")) {
    setObjectName("new_lesson_dialog");
    setWindowTitle(tr("Turn this program into a lesson"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(560);
    folder_->setText(pack_folder);
    formula_->setProperty("role", "code");
    formula_->setPlaceholderText("in[i] * in[i]");
    output_->setObjectName("lesson_output");
    problem_->setObjectName("lesson_problem");
    problem_->setWordWrap(true);
    QPushButton* browse = make_button("lesson_browse", tr("Choose…"));
    browse->setAutoDefault(false);
    auto* place = new QHBoxLayout;
    place->addWidget(folder_, 1);
    place->addWidget(browse);
    QLabel* advice = make_label(
        "muted", tr("The program becomes both start.cu and solution.cu: next you break the one, or "
                    "mend the other. A new or empty folder becomes a pack."));
    advice->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* make = make_button("make_lesson", tr("Make the lesson"));
    make->setProperty("role", "primary");
    buttons->addButton(make, QDialogButtonBox::AcceptRole);
    make->setDefault(true);
    auto* form = new QFormLayout(this);
    form->addRow(tr("&Title"), title_);
    form->addRow(tr("Pack's folder"), place);
    form->addRow(tr("&Output"), output_);
    form->addRow(tr("Element i &should be"), formula_);
    form->addRow(advice);
    form->addRow(problem_);
    form->addRow(buttons);
    propose_output();

    connect(buttons, &QDialogButtonBox::accepted, this, &NewLessonDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(this, tr("The pack's folder"));
        folder_->setText(chosen.isEmpty() ? folder_->text() : chosen);
    });
}

// What the author has said they expect; or else a buffer that the run changed.
void NewLessonDialog::propose_output() {
    if (const Recording* recording = workbench_.inspection().recording()) {
        for (const Buffer& buffer : recording->buffers) {
            const QString name = qt_text(buffer.name);
            if (buffer.kind != BufferKind::shared && !buffer.library_owned &&
                output_->findText(name) < 0) {
                output_->addItem(name);
                if (buffer.contents != buffer.uploaded) {
                    output_->setCurrentText(name);
                }
            }
        }
    }
    output_->setEditable(output_->count() == 0);
    for (const expect::Expected& expected : workbench_.expected()) {
        if (const auto* formula = std::get_if<expect::Formula>(&expected.value)) {
            output_->setCurrentText(qt_text(expected.name));
            formula_->setText(qt_text(formula->text));
        }
    }
}

std::filesystem::path NewLessonDialog::write_lesson() const {
    const std::vector<SourceFile>& files = workbench_.files();
    const std::string formula = formula_->text().trimmed().toStdString();
    if (title_->text().trimmed().isEmpty() || folder_->text().trimmed().isEmpty()) {
        throw InputError(tr("A lesson needs a title, and a folder for its pack.").toStdString());
    }
    if (source::files_to_compile(files).size() > 1 ||
        !std::ranges::all_of(files, stays_in_lesson)) {
        throw InputError(tr("A lesson is one .cu file and the headers beside it.").toStdString());
    }
    if (!formula.empty()) {
        expect::check_formula({formula});
    }
    const QString pack = folder_->text().trimmed();
    std::filesystem::path folder = pack::new_lesson(
        std_path(pack.startsWith("~/") ? QDir::homePath() + pack.mid(1) : pack),
        {.title = title_->text().trimmed().toStdString(),
         .program = files.front().text,
         .output = formula.empty() ? std::string() : output_->currentText().toStdString(),
         .formula = formula});
    for (auto header = files.begin() + 1; header != files.end(); ++header) {
        write_file(folder / header->name, header->text);
    }
    return folder;
}

void NewLessonDialog::accept() {
    try {
        const QString folder = qt_path(write_lesson());
        QDialog::accept();
        emit made(folder);
    } catch (const InputError& error) {
        problem_->setText(message_text(error.what()));
    }
}

} // namespace warpglass::gui
