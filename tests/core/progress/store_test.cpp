// The formats, and how work is merged.
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/progress/lessons.h"
#include "tests/core/progress/samples.h"

#include <gmock/gmock.h>

#include <thread>

namespace warpglass::progress {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

const fs::path samples = WARPGLASS_TEST_DATA "/core/progress";

// What both frozen samples hold.
Entry frozen_entry() {
    return {"lesson-sample+doubling",
            "Doubling",
            {{{"start.cu", "int n = 7; // é '); DROP TABLE work; --\n"}},
             {4, 1, {{3, 2}}, true, false, {{0, 1}, {2, std::nullopt}}},
             "quadro-fx-3700m",
             BuildKind::as_written,
             "0123456789abcdef"},
            Time(Time::duration(1'700'000'002'000)),
            {{Version::Reason::other_window,
              Time(Time::duration(1'700'000'001'000)),
              {{"start.cu", "int n = 6;\n"}}}}};
}

lesson::Lesson lesson_in(const std::string& pack, const std::string& title = "Doubling") {
    return {.id = "doubling", .title = title, .pack = pack, .start = {{{"start.cu", "start"}}}};
}

lesson::Library library_of(const lesson::Lesson& lesson) {
    return {.packs = {{.id = lesson.pack, .lessons = {lesson}}}};
}

auto has_text(const std::string& text) {
    return testing::Field(&Version::files, work_with(text).files);
}

class Progress : public testing::Test {
protected:
    TemporaryFolder home;
    TemporaryFolder elsewhere;
    fs::path file = elsewhere.path() / "my wörk.wgwork";
};

TEST_F(Progress, ReadsTheFrozenStore) {
    fs::copy(samples / "store-1.sqlite", home.path() / "work.sqlite");
    EXPECT_THAT(Store(home.path()).load_all(), ElementsAre(frozen_entry()));
    // Digests are stored, so another function would say that every starter had changed.
    EXPECT_EQ(digest_of({{"start.cu", "int n;\n"}}), "c84f7812b9e19366");
}

TEST_F(Progress, ImportsTheFrozenExportAndExportsTheSame) {
    Store store(home.path());
    EXPECT_EQ(import_work(store, {}, samples / "work-1.wgwork").count, 1U);
    EXPECT_THAT(store.load_all(), ElementsAre(frozen_entry()));

    type(store, "program-12ab", "not for other machines");
    EXPECT_EQ(export_work(store, file), 1U);
    EXPECT_THROW(export_work(store, home.path() / "work.sqlite"), InputError);
    Store other(elsewhere.path());
    import_work(other, {}, file);
    import_work(other, {}, file);
    EXPECT_THAT(other.load_all(), ElementsAre(frozen_entry()));
}

TEST_F(Progress, TheEarlierJsonFilesMigrateWholeAndOnlyOnce) {
    const std::string sample = read_file(WARPGLASS_TEST_DATA "/app/gui/data/work-1.json");
    write_file(home.path() / "work/lesson-a+b.json", sample);
    write_file(home.path() / "work/lesson-a+c.json", R"({"format": 1, "solved": true})");
    write_file(home.path() / "work/last.json", R"({"format": 1, "targets": ["x.cu", "y.cu"]})");
    write_file(home.path() / "work/cut.json", sample.substr(0, 90));
    write_file(home.path() / "work/newer.json", R"({"format": 2})");
    Store store(home.path());
    EXPECT_EQ(store.load("lesson-a+b").work, (Work{{{"start.cu", "int n = 7; // é\n"}},
                                                   {4, 1, {{3, 2}}, false},
                                                   "quadro-fx-3700m",
                                                   BuildKind::as_written}));
    EXPECT_TRUE(store.load("lesson-a+c").work.progress.passed);
    EXPECT_EQ(store.last_open(), (std::vector<std::string>{"x.cu", "y.cu"}));
    EXPECT_THAT(store.unread(), ElementsAre(testing::Pair("cut", HasSubstr("cut.json is damaged")),
                                            testing::Pair("newer", HasSubstr("newer Warpglass"))));

    type(store, "lesson-a+b", "later");
    EXPECT_EQ(Store(home.path()).load("lesson-a+b"), store.load("lesson-a+b"));
    EXPECT_THAT(store.load("lesson-a+b").versions, testing::IsEmpty());
    EXPECT_EQ(read_file(home.path() / "work/lesson-a+b.json"), sample);
}

TEST_F(Progress, ADamagedNewerOrForeignStoreIsNamedAndNeverWritten) {
    const std::string sound = read_file(samples / "store-1.sqlite");
    const auto patched = [&](std::size_t at, const std::string& bytes) {
        return std::string(sound).replace(at, bytes.size(), bytes);
    };
    // SQLite's header ends user_version at byte 63, and application_id at byte 71.
    const std::vector<std::pair<std::string, std::string>> cases{
        {"this is no database, though it is long enough for one", "is damaged"},
        {sound.substr(0, sound.size() / 2), "is damaged"},
        {patched(sound.size() - 4096, std::string(4096, 'x')), "is damaged"},
        {patched(63, "\x02"), "newer Warpglass"},
        {patched(71, "X"), "another program's"}};
    const fs::path path = home.path() / "work.sqlite";
    for (const auto& [bytes, complaint] : cases) {
        write_file(path, bytes);
        EXPECT_THAT([&] { Store(home.path()).set_last_open({}); },
                    testing::ThrowsMessage<InputError>(
                        testing::AllOf(HasSubstr(path.string()), HasSubstr(complaint))));
        EXPECT_EQ(read_file(path), bytes);
    }
}

TEST_F(Progress, AScratchStoreSeesWhatIsSavedAndWritesNothing) {
    Store(home.path(), Store::Mode::scratch).set_last_open({"a"});
    EXPECT_TRUE(fs::is_empty(home.path()));
    Store store(home.path());
    type(store, "key", "saved");
    Store scratch(home.path(), Store::Mode::scratch);
    EXPECT_EQ(text_in(scratch, "key"), "saved");
    type(scratch, "key", "not saved");
    EXPECT_EQ(text_in(store, "key"), "saved");
}

TEST_F(Progress, AWindowThatOnlyReadsTheLessonLeavesAnothersEditsAndProgress) {
    Store store(home.path());
    Work edited = work_with("edited");
    edited.progress = {.hints = {{1, 2}}, .passed = true};
    store.save({.key = "key", .after = edited});
    EXPECT_FALSE(store.save({.key = "key", .after = {.progress = {.step = 3, .hints = {{1, 1}}}}}));
    edited.progress.step = 3;
    EXPECT_EQ(store.load("key").work, edited);
}

TEST_F(Progress, AnImportNeverDestroysWorkOnEitherSide) {
    Store here(home.path());
    Store there(elsewhere.path());
    type(there, "lesson-p+a", "older, there");
    type(here, "lesson-p+b", "older, here");
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    type(here, "lesson-p+a", "newer, here");
    type(there, "lesson-p+b", "newer, there");
    export_work(there, file);

    EXPECT_THAT(import_work(here, {}, file).kept_ours, ElementsAre("lesson-p+a"));
    EXPECT_EQ(text_in(here, "lesson-p+a"), "newer, here");
    EXPECT_THAT(here.load("lesson-p+a").versions, ElementsAre(has_text("older, there")));
    EXPECT_EQ(text_in(here, "lesson-p+b"), "newer, there");
    EXPECT_THAT(here.load("lesson-p+b").versions, ElementsAre(has_text("older, here")));
}

TEST_F(Progress, ABadFileIsRefusedWhole) {
    Store store(home.path());
    const std::string good = R"({"format": 1, "kind": "warpglass-work", "work": [
                                    {"key": "scratchpad", "step": 1}, )";
    for (const std::string& text :
         {good, good + "3]}", std::string(R"({"format": 1, "engine": "sim"})"),
          std::string(R"({"format": 1e34, "kind": "warpglass-work"})"),
          good + R"({"key": "scratchpad", "step": 1.5}]})",
          good + R"({"key": "scratchpad", "edited": 18446744073709551615}]})",
          good + R"({"key": "scratchpad", "files": [{"name": "/a.cu", "text": ""}]}]})"}) {
        write_file(file, text);
        EXPECT_THAT([&] { import_work(store, {}, file); },
                    testing::ThrowsMessage<InputError>(HasSubstr("wörk.wgwork is damaged")));
    }
    EXPECT_THAT(store.load_all(), testing::IsEmpty());
}

TEST_F(Progress, WorkFollowsALessonIntoAnotherPackButNotToANamesake) {
    Store store(home.path());
    record_pass(store, lesson_in("old"), {{"mine.cu", "mended"}});
    follow_moved_lessons(store, library_of(lesson_in("other", "Another idea")));
    EXPECT_EQ(store.load(key_of(lesson_in("other"))).work, Work{});

    store.set_last_open({"old/doubling"});
    follow_moved_lessons(store, library_of(lesson_in("new")));
    EXPECT_EQ(store.last_open(), std::vector<std::string>{"new/doubling"});
    const std::vector<Entry> entries = store.load_all();
    ASSERT_EQ(entries.size(), 1U);
    EXPECT_EQ(entries[0].key, key_of(lesson_in("new")));
    EXPECT_TRUE(entries[0].work.progress.passed);
    EXPECT_THAT(entries[0].versions, ElementsAre(has_text("mended")));
}

} // namespace
} // namespace warpglass::progress
