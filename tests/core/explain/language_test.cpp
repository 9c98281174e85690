#include "core/explain/language.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/explain/explain.h"
#include "core/explain/words/texts.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <regex>
#include <sstream>

namespace warpglass::explain {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Languages : public testing::Test {
protected:
    Languages() { setenv("XDG_DATA_HOME", home_.path().c_str(), 1); }
    ~Languages() override {
        use_languages({});
        unsetenv("XDG_DATA_HOME");
    }

    static void give(const std::string& language, const std::string& texts) {
        write_file(data_folder() / "explanations" / language / "all.toml", "format = 1\n" + texts);
    }

private:
    TemporaryFolder home_;
};

TEST_F(Languages, FallBackTextByText) {
    give("de", "[phrases]\nstopped = 'Angehalten.'\nnothing-ran = 'Nichts lief.'\nhit-limit = ''");
    give("de_AT", "[phrases]\nnothing-ran = 'Nix is glaufen.'");
    use_languages({"de_AT", "de"});
    EXPECT_EQ(phrase("nothing-ran"), "Nix is glaufen.");
    EXPECT_EQ(verdict_of({.status = Status::limit, .stopped = true}).headline, "Angehalten.");
    EXPECT_EQ(phrase("hit-limit"), "The program hit a limit.");
}

TEST_F(Languages, RewordASavedFindingAndTheChecksOwnWords) {
    Recording recording;
    recording.findings = {{.kind = FindingKind::race,
                           .variant = "block",
                           .facts = {{"writer", "thread (3, 1) of block 2"},
                                     {"verb", "writes"},
                                     {"kernel", "writes"}}}};
    const Text english = installed_texts().find(FindingKind::race, "block");
    give("de", R"([race.block]
        title = '-'
        why = '-'
        advice = '-'
        message = '{writer} {verb} in {kernel}.'
        lesson = 'no-such'
        [facts]
        writes = 'schreibt'
        'thread {thread} of block {block}' = 'Block {block}, Thread {thread}')");
    use_languages({"de"});
    reword(recording);
    EXPECT_EQ(recording.findings[0].message, "Block 2, Thread (3, 1) schreibt in writes.");
    EXPECT_EQ(recording.findings[0].lesson, english.lesson);
}

TEST_F(Languages, SayTheCoresMessagesPartByPart) {
    give("de", R"([messages]
        'Replay of {message}' = 'Aufzeichnung: {message}'
        '{message}, with the limits of {device} emulated' = '{message} wie {device}'
        'GPU on {host} · {hardware}' = 'GPU auf {host} · {hardware}'
        'no {thing} here.' = 'kein {thing} hier.'
        '{message}' = '{message}')");
    const Recording run{.engine = Engine::gpu,
                        .replay = true,
                        .device = {.name = "Quadro"},
                        .hardware = "H100",
                        .emulated = true,
                        .host = "Replay of lab"};
    EXPECT_EQ(translated(engine_label(run)), engine_label(run));
    use_languages({"de"});
    EXPECT_EQ(translated(engine_label(run)),
              "Aufzeichnung: GPU auf Replay of lab · H100 wie Quadro");
    EXPECT_EQ(translated("no a here. b here."), "kein a here. b hier.");
    EXPECT_EQ(translated("something {else}"), "something {else}");
}

// A message that is reworded in the code would no longer be translated.
TEST(Messages, EveryPatternIsMadeOfTheCodesWords) {
    std::string code;
    for (const auto& entry : fs::recursive_directory_iterator(WARPGLASS_TEST_DATA "/../core")) {
        std::istringstream lines(entry.path().extension() == ".cpp" ? read_file(entry) : "");
        for (std::string line; std::getline(lines >> std::ws, line);) {
            const bool continues = code.ends_with('"') && line.starts_with('"');
            code.resize(code.size() - (continues ? 1 : 0));
            code += line.substr(continues ? 1 : 0);
        }
    }
    const std::regex phrase_of_words(R"((?:^"|\})([^{}"]{24,}))");
    std::istringstream lines(read_file(resource_folder() / "explanations/messages.toml"));
    std::size_t found = 0;
    for (std::string line; std::getline(lines, line);) {
        for (std::sregex_iterator each(line.begin(), line.end(), phrase_of_words), end;
             each != end && !line.starts_with('#'); ++each, ++found) {
            EXPECT_NE(code.find((*each)[1]), std::string::npos) << (*each)[1];
        }
    }
    EXPECT_GT(found, 40U);
}

TEST_F(Languages, ABadTranslationIsNamedAndChangesNothing) {
    give("de", "[phrases]\nstopped = 'Angehalten.'\n[rase]");
    EXPECT_THAT([] { use_languages({"de"}); },
                testing::ThrowsMessage<InputError>(HasSubstr("de/all.toml:4")));
    EXPECT_EQ(phrase("stopped"), "Stopped.");
}

TEST(Phrases, EveryOneThatTheCodeNamesIsInstalled) {
    const std::regex name(R"re([(?:] ?"([a-z]+(-[a-z]+)*)"[,) ])re");
    std::size_t found = 0;
    for (const auto& entry : fs::recursive_directory_iterator(WARPGLASS_TEST_DATA "/../core")) {
        const std::string code = entry.path().extension() == ".cpp" ? read_file(entry) : "";
        for (std::size_t at = code.find("phrase("); at != std::string::npos;
             at = code.find("phrase(", at + 1)) {
            const std::string call = code.substr(at, code.find_first_of(",)", at) + 1 - at);
            for (std::sregex_iterator each(call.begin(), call.end(), name), end; each != end;
                 ++each, ++found) {
                EXPECT_NE(installed_texts().phrase((*each)[1]), "")
                    << (*each)[1] << " in " << entry;
            }
        }
    }
    EXPECT_GT(found, 50U);
}

} // namespace
} // namespace warpglass::explain
