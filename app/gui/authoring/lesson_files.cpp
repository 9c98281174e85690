#include "app/gui/authoring/lesson_files.h"

#include "app/gui/common/text.h"
#include "app/gui/state/document.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/saved_text.h"

#include <QDirIterator>
#include <Qsci/qscilexer.h>
#include <Qsci/qscilexermarkdown.h>
#include <Qsci/qscilexerproperties.h>

namespace warpglass::gui {
namespace {

// One of Scintilla's lexers, in the theme's colours. Its INI lexer does for TOML.
class LessonTextLexer : public QsciLexer {
public:
    LessonTextLexer(bool markdown, QObject* parent) : QsciLexer(parent), markdown_(markdown) {
        setDefaultFont(LessonTextLexer::defaultFont(0));
        setDefaultColor(theme().text);
        setDefaultPaper(theme().card);
    }

    [[nodiscard]] const char* language() const override { return lexer(); }
    [[nodiscard]] const char* lexer() const override { return markdown_ ? "markdown" : "props"; }
    // Only a style with a description is set.
    [[nodiscard]] QString description(int style) const override {
        return style <= QsciLexerMarkdown::CodeBlock ? QString::number(style) : QString();
    }
    [[nodiscard]] QColor defaultPaper(int /*style*/) const override { return theme().card; }
    [[nodiscard]] QFont defaultFont(int /*style*/) const override {
        return {code_font(1).family(), 10};
    }

    [[nodiscard]] QColor defaultColor(int style) const override {
        using Markdown = QsciLexerMarkdown;
        using Toml = QsciLexerProperties;
        if (markdown_ ? style >= Markdown::Header1 && style <= Markdown::Header6
                      : style == Toml::Section) {
            return theme().keyword;
        }
        if (style == (markdown_ ? int{Markdown::Link} : int{Toml::Key})) {
            return theme().cuda;
        }
        if (markdown_ && style >= Markdown::CodeBackticks) {
            return theme().number;
        }
        return !markdown_ && style == Toml::Comment ? theme().comment : theme().text;
    }

private:
    bool markdown_;
};

// Those that every lesson has come first.
QStringList lesson_file_names(const QDir& folder) {
    constexpr qsizetype most_files = 40;
    QStringList names;
    QDirIterator others(folder.path(), {"*.cu", "*.cuh", "*.h", "*.cpp"}, QDir::Files,
                        QDirIterator::Subdirectories);
    while (others.hasNext() && names.size() < most_files) {
        names << folder.relativeFilePath(others.next());
    }
    names.sort();
    const QStringList usual{"lesson.md", "lesson.toml", "start.cu", "solution.cu"};
    names.removeIf([&](const QString& name) { return usual.contains(name, Qt::CaseInsensitive); });
    names = usual + names << "../pack.toml";
    names.removeIf([&](const QString& name) {
        return !file_exists(in_any_case(std_path(folder.filePath(name))));
    });
    return names;
}

} // namespace

LessonFiles::LessonFiles(std::filesystem::path folder)
    : SourceTabs("lesson_files"), folder_(std::move(folder)) {
    timer_.setSingleShot(true);
    timer_.setInterval(400);
    connect(&timer_, &QTimer::timeout, this, &LessonFiles::synchronise);
    connect(this, &SourceTabs::typed, this, [this] { timer_.start(); });
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { timer_.start(); });
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] { timer_.start(); });
    // After the editors, each of which takes a new lexer for CUDA.
    on_theme_change(this, [this] { QTimer::singleShot(0, this, &LessonFiles::set_lexers); });
}

LessonFiles::~LessonFiles() {
    blockSignals(true);
    synchronise();
}

std::vector<SourceFile> LessonFiles::read_folder() const {
    std::vector<SourceFile> on_disk;
    for (const QString& name : lesson_file_names(QDir(qt_path(folder_)))) {
        on_disk.push_back(
            {name.toStdString(), read_text_file(in_any_case(folder_ / std_path(name)))});
    }
    return on_disk;
}

void LessonFiles::write_edits(std::vector<SourceFile>& on_disk) {
    for (const SourceFile& typed : files()) {
        if (has_file(known_, typed) || has_file(on_disk, typed)) {
            continue;
        }
        const auto there = std::ranges::find(on_disk, typed.name, &SourceFile::name);
        if (there != on_disk.end() && !has_file(known_, *there)) {
            emit trouble(tr("%1 was saved elsewhere. Undo brings back what you typed.")
                             .arg(qt_text(typed.name)));
        } else {
            rewrite_text_file(in_any_case(folder_ / typed.name), typed.text);
            put_file(on_disk, typed);
        }
    }
}

bool LessonFiles::synchronise() {
    timer_.stop();
    std::vector<SourceFile> on_disk;
    try {
        on_disk = read_folder();
        write_edits(on_disk);
    } catch (const InputError& error) {
        emit trouble(message_text(error.what()));
        return false;
    }
    watch();
    if (on_disk == known_) {
        return true;
    }
    const bool same_names =
        std::ranges::equal(on_disk, known_, {}, &SourceFile::name, &SourceFile::name);
    known_ = std::move(on_disk);
    if (same_names) {
        change_to(known_);
    } else {
        const std::string shown = current_name();
        load(known_, false);
        set_lexers();
        show_line(folder_ / shown, 0);
    }
    emit folder_changed();
    return true;
}

void LessonFiles::set_lexers() {
    for (const SourceFile& file : known_) {
        const bool markdown = file.name.ends_with(".md");
        if (CodeEditor* text = editor_of(file.name); markdown || file.name.ends_with(".toml")) {
            text->setLexer(new LessonTextLexer(markdown, text));
            text->setAutoCompletionSource(QsciScintilla::AcsNone);
            text->setWrapIndentMode(QsciScintilla::WrapIndentSame);
            // A new lexer resets the styles that are not its own.
            text->setBraceMatching(QsciScintilla::NoBraceMatch);
            text->setMarginsFont(text->lexer()->defaultFont(0));
            text->setMarginWidth(0, "000");
            text->setMarginsBackgroundColor(theme().card);
            text->setMarginsForegroundColor(theme().muted);
        }
    }
}

// A file that was replaced, not rewritten, has dropped out of the watch.
void LessonFiles::watch() {
    QStringList paths{qt_path(folder_)};
    for (const QString& name : lesson_file_names(QDir(paths.front()))) {
        paths << qt_path(in_any_case(folder_ / std_path(name)));
    }
    watcher_.addPaths(paths);
}

void LessonFiles::show_line(const std::filesystem::path& file, int line) {
    CodeEditor* text = editor_of(file.lexically_normal().lexically_relative(folder_).string());
    if (text != nullptr) {
        setCurrentWidget(text);
        if (line > 0) {
            text->go_to_line(line);
            text->setCursorPosition(line - 1, 0);
            text->setFocus();
        }
    }
}

std::string LessonFiles::current_name() const {
    return currentIndex() < 0 ? std::string() : files().at(currentIndex()).name;
}

CodeEditor* LessonFiles::editor_of(const std::string& name) const {
    const auto found = std::ranges::find(known_, name, &SourceFile::name);
    return editor(static_cast<int>(found - known_.begin()));
}

} // namespace warpglass::gui
