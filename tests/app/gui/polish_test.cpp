// What holds for the window as a whole, with every advanced view open in turn.
#include "app/gui/common/text.h"
#include "app/gui/editor/editor_panel.h"
#include "app/gui/grid/thread_panel.h"
#include "app/gui/present/lecture.h"
#include "app/gui/shell/desk.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/translations.h"
#include "core/explain/language.h"
#include "tests/app/gui/harness.h"

#include <QAccessible>
#include <QApplication>
#include <QMenuBar>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTranslator>

namespace warpglass::gui {
namespace {

class PseudoTranslator : public QTranslator {
public:
    [[nodiscard]] bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char* /*disambiguation*/,
                      int /*count*/) const override {
        return QByteArray(context).startsWith('Q') ? QString() : "«" + QString(text) + "»";
    }
};

std::string widget_path(const QWidget* widget) {
    std::string path;
    for (; widget != nullptr && path.size() < 120; widget = widget->parentWidget()) {
        path += std::string(widget->metaObject()->className()) + '#' +
                widget->objectName().toStdString() + " < ";
    }
    return path;
}

// Not the parts that Qt's own controls are made of.
bool is_control(const QWidget* widget) {
    const QWidget* parent = widget->parentWidget();
    if (!widget->isVisible() || !widget->isEnabled() || widget->objectName().startsWith("qt_") ||
        parent->inherits("QAbstractSpinBox") || parent->inherits("QComboBox") ||
        parent->inherits("QTabBar") || parent->inherits("QLineEdit") ||
        widget->inherits("QScrollBar") || widget->inherits("QHeaderView")) {
        return false;
    }
    return widget->inherits("QAbstractButton") || widget->inherits("QAbstractSlider") ||
           ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr);
}

void collect_entries(const QWidget& menu, QList<QAction*>& entries) {
    std::map<QKeySequence, QString> mnemonics;
    for (QAction* action : menu.actions()) {
        entries << action;
        const QKeySequence mnemonic = QKeySequence::mnemonic(action->text());
        EXPECT_TRUE(mnemonic.isEmpty() || mnemonics.emplace(mnemonic, action->text()).second)
            << action->text().toStdString() << " and " << mnemonics[mnemonic].toStdString();
        if (const QMenu* inner = action->menu()) {
            collect_entries(*inner, entries);
        }
    }
}

class WholeWindow : public WindowTest {
protected:
    void start_revealed(const QString& lesson) {
        start({lesson});
        workbench().set_veiled(false);
        workbench().tell_cause();
        settle();
        shell().inspection().select(SelectedThread{});
    }

    void with_each_tool(const std::function<void(const QString&)>& look) {
        look("window");
        for (const Tool& tool : shell().tools()) {
            SCOPED_TRACE(tool.id.toStdString());
            shell().show_tool(tool.id);
            settle();
            look(tool.id);
            shell().close_tool(tool.id);
        }
    }

    [[nodiscard]] std::filesystem::path preferences_path() const {
        return home.path() / "config/warpglass/window.ini";
    }
};

TEST_F(WholeWindow, EveryControlHasANameAndTakesTheKeyboard) {
    start_revealed("racing-writes");
    with_each_tool([this](const QString& /*id*/) {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            if (is_control(widget)) {
                // A combo box gives its choice as its name.
                const QString name =
                    widget->inherits("QComboBox")
                        ? widget->accessibleName()
                        : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
                EXPECT_FALSE(name.isEmpty()) << widget_path(widget);
                const auto* button = qobject_cast<QAbstractButton*>(widget);
                const bool by_arrows = button != nullptr && button->group() != nullptr;
                EXPECT_TRUE(by_arrows || (widget->focusPolicy() & Qt::TabFocus) != 0)
                    << widget_path(widget);
            }
        }
    });
}

TEST_F(WholeWindow, NoTwoCommandsShareAKeyAndHelpListsThem) {
    start({"dim3-typo"});
    QList<QAction*> entries;
    collect_entries(*window->menuBar(), entries);
    trigger("Keys");
    const std::string listed = page("key_list");
    std::map<QKeySequence, QString> keys;
    for (const QAction* action : entries) {
        for (const QKeySequence& key : action->shortcuts()) {
            EXPECT_TRUE(keys.emplace(key, action->text()).second)
                << action->text().toStdString() << " and " << keys[key].toStdString();
            EXPECT_THAT(listed, testing::HasSubstr(key.toString().toStdString()));
        }
    }
    EXPECT_EQ(keys[QKeySequence::Save], "&Save");
}

TEST_F(WholeWindow, TabGoesAllTheWayRoundAndChangesNothing) {
    start_revealed("dim3-typo");
    const std::string code = editor()->contents();
    shell().show_tool("seeds");
    settle();
    auto* first = find<QWidget>("seed_runs");
    first->setFocus();
    QList<QWidget*> visited;
    do {
        press(Qt::Key_Tab);
        visited << window->focusWidget();
    } while (visited.back() != first && visited.size() < 100);
    EXPECT_EQ(visited.back(), first);
    EXPECT_EQ(visited.at(1), find<QWidget>("start_seeds"));
    EXPECT_THAT(visited, testing::Contains(editor()));
    EXPECT_EQ(editor()->contents(), code);

    editor()->setFocus(Qt::TabFocusReason);
    press(Qt::Key_Home);
    press(Qt::Key_Tab);
    EXPECT_NE(editor()->contents(), code);
}

TEST_F(WholeWindow, AnExperimentIsOpenedAndStartedByKeys) {
    start_revealed("racing-writes");
    press(shell().menu(Menu::explore)->findChild<QAction*>("tool_seeds")->shortcut());
    EXPECT_EQ(window->focusWidget(), find<QWidget>("seed_runs"));
    press(Qt::Key_Return);
    EXPECT_TRUE(
        wait_until([this] { return label("seeds_sentence").starts_with("32 simulated runs"); }));
}

TEST_F(WholeWindow, F6GoesRoundThePanelsAndOutOfTheEditor) {
    start_revealed("dim3-typo");
    editor()->setFocus();
    QList<QWidget*> visited;
    do {
        press(Qt::Key_F6);
        visited << window->focusWidget();
    } while (visited.back() != editor() && visited.size() < 12);
    EXPECT_THAT(visited, testing::IsSupersetOf(std::vector<QWidget*>{grid(), values(), editor()}));
    press(QKeySequence("Shift+F6"));
    EXPECT_EQ(window->focusWidget(), visited.at(visited.size() - 2));
}

TEST_F(WholeWindow, EveryCommandsWordsGoThroughTheTranslator) {
    PseudoTranslator pseudo;
    QCoreApplication::installTranslator(&pseudo);
    start_revealed("racing-writes");
    QList<QAction*> entries;
    collect_entries(*window->menuBar(), entries);
    for (const QAction* action : entries) {
        EXPECT_TRUE(action->isSeparator() || action->text().contains("«"))
            << action->text().toStdString();
    }
    with_each_tool([this](const QString& /*id*/) {
        for (const auto* button : window->findChildren<QAbstractButton*>()) {
            // A menu's button may bear a name from the lesson, and then has words of its own too.
            const QString words = button->text() + button->accessibleName();
            EXPECT_TRUE(!is_control(button) || words.contains("«")) << words.toStdString();
        }
    });
    photograph("pseudo-translation");
}

// Every text of the explanations between « and ».
void write_pseudo_explanations(const std::filesystem::path& folder) {
    static const QRegularExpression text(
        R"re(^([^=\n#]+ = )("""\n?|")((?:[^"\\]|\\.|"(?!""|[ \n]))*)("""|")$)re",
        QRegularExpression::MultilineOption);
    for (const auto& file :
         std::filesystem::directory_iterator(resource_folder() / "explanations")) {
        if (file.path().extension() == ".toml") {
            write_file(folder / file.path().filename(),
                       qt_text(read_file(file)).replace(text, "\\1\\2«\\3»\\4").toStdString());
        }
    }
}

TEST_F(WholeWindow, TheCoresSentencesComeInTheLocalesLanguage) {
    write_pseudo_explanations(home.path() / "warpglass/explanations/fr");
    QObject owner;
    load_translations(QLocale("fr_CA"), &owner);
    const auto english_again = qScopeGuard([] { explain::use_languages({}); });
    start_revealed("racing-writes");
    const Finding& race = recording().findings.at(0);
    for (const std::string& text :
         {label("headline"), label("sentence"), annotations(), race.title, race.why, race.advice,
          race.story->steps.at(0).text, race.story->conclusion}) {
        EXPECT_THAT(text, testing::StartsWith("«"));
    }
    EXPECT_THAT(race.story->steps.at(0).text, testing::StartsWith("««thread"));
    EXPECT_TRUE(find<QAbstractButton>("engine")->text().startsWith("«"));
    shell().threads().ask_to_go_to();
    type_into("go_to_thread", "999999");
    EXPECT_THAT(label("go_to_thread_problem"), testing::StartsWith("«The last global index"));
    photograph("pseudo-explanations");

    start({"five-bugs"});
    shell().findChild<Lecture*>()->go_to(3);
    EXPECT_THAT(shell().findChild<Lecture*>()->recording()->findings.at(0).message,
                testing::StartsWith("«"));
}

TEST_F(WholeWindow, ATranslationIsFoundForTheLocale) {
    write_file(home.path() / "warpglass/translations/warpglass_de.qm",
               read_file(WARPGLASS_TEST_DATA "/app/gui/data/translations/warpglass_de.qm"));
    QObject owner;
    load_translations(QLocale("de_AT"), &owner);
    show({});
    EXPECT_EQ(find<QPushButton>("run")->text(), "Ausführen");
}

TEST_F(WholeWindow, TheLayoutIsRememberedAndCanBeReset) {
    write_file(preferences_path(),
               read_file(WARPGLASS_TEST_DATA "/app/gui/data/window-format-1.ini"));
    const auto start_again = [this] {
        start({"dim3-typo"});
        window->restore_look();
        window->restore_tools();
        settle();
    };
    start_again();
    EXPECT_LT(theme().card.lightness(), 100);
    EXPECT_FALSE(find<QWidget>("lesson_list")->isVisible());
    EXPECT_THAT(shell().open_tools(), testing::ElementsAre("ptx"));
    trigger("Close an Advanced View");
    settle();
    EXPECT_NEAR(shell().editor().width(), shell().desk().width() * 0.6, 10);
    window->close();
    start_again();
    EXPECT_THAT(shell().open_tools(), testing::IsEmpty());
    EXPECT_NEAR(shell().editor().width(), shell().desk().width() * 0.6, 100);
    trigger("Reset the Layout");
    EXPECT_TRUE(find<QWidget>("lesson_list")->isVisible());
}

TEST_F(WholeWindow, PreferencesOfANewerFormatAreNeitherUsedNorReplaced) {
    const std::string newer = "[General]\nformat=2\ntheme=dark\n";
    write_file(preferences_path(), newer);
    show({});
    window->restore_look();
    EXPECT_EQ(theme().card, Qt::white);
    window->close();
    window.reset();
    EXPECT_EQ(read_file(preferences_path()), newer);
}

TEST_F(WholeWindow, AFirstStartShowsAResultAndNoAdvancedView) {
    start({});
    window->restore_look();
    window->restore_tools();
    EXPECT_NE(workbench().document().lesson, nullptr);
    EXPECT_TRUE(grid()->isVisible());
    EXPECT_EQ(recording().status, Status::finished);
    EXPECT_THAT(shell().open_tools(), testing::IsEmpty());
    photograph_all("first-start");
}

} // namespace
} // namespace warpglass::gui
