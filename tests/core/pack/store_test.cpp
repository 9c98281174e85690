#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/base/saved_text.h"
#include "core/lesson/library.h"
#include "core/pack/archive.h"
#include "core/pack/build.h"
#include "core/pack/scaffold.h"
#include "core/pack/store.h"
#include "tests/support/variable.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include <cstdlib>

namespace warpglass::pack {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct TarEntry {
    std::string name;
    std::string link{};
    unsigned type = AE_IFREG; // with a link, a hard one
    std::int64_t bytes = 0;   // of zeros
};

class PackStore : public testing::Test {
protected:
    PackStore() { new_pack(pack_); }

    // A good pack, and then these.
    [[nodiscard]] std::string archive_with(const std::vector<TarEntry>& entries,
                                           bool zip = false) const {
        const std::string file = folder_.path() / "made.wgpack";
        archive* writer = archive_write_new();
        zip ? archive_write_set_format_zip(writer) : archive_write_set_format_pax(writer);
        zip ? 0 : archive_write_add_filter_zstd(writer);
        archive_write_open_filename(writer, file.c_str());
        const auto add = [&](const TarEntry& one, const std::string& data) {
            archive_entry* entry = archive_entry_new();
            archive_entry_set_pathname(entry, one.name.c_str());
            archive_entry_set_mode(entry, one.type | 0644U);
            archive_entry_set_size(entry, one.bytes + static_cast<std::int64_t>(data.size()));
            if (!one.link.empty()) {
                (one.type == AE_IFLNK ? archive_entry_set_symlink
                                      : archive_entry_set_hardlink)(entry, one.link.c_str());
            }
            archive_write_header(writer, entry);
            archive_write_data(writer, data.data(), data.size());
            archive_entry_free(entry);
        };
        for (const auto& [name, data] : read_folder(pack_)) {
            add({"mine/" + name}, data);
        }
        for (const TarEntry& entry : entries) {
            add(entry, "");
        }
        archive_write_free(writer);
        return file;
    }

    void git(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(),
                         {"git", "-c", "user.name=Test", "-c", "user.email=test@example.com"});
        const ProcessResult result = run_process({arguments, pack_});
        ASSERT_TRUE(result.succeeded()) << result.errors;
    }

    static std::ptrdiff_t entries_in_store() {
        std::error_code ignored;
        return std::distance(fs::directory_iterator(lesson::user_pack_folder(), ignored), {});
    }

    TemporaryFolder folder_;
    test::ScopedVariable data_home_{"XDG_DATA_HOME", folder_.path() / "data"};
    fs::path pack_ = folder_.path() / "mine";
    run::Runner runner_;
};

TEST_F(PackStore, InstallsTheFrozenSampleOfFormatOne) {
    const Installed pack = install(WARPGLASS_TEST_DATA "/core/pack/format-1.wgpack").pack;
    EXPECT_EQ(pack.id, "frozen");
    const lesson::Lesson lesson = lesson::load_pack(pack.folder).lessons.at(0);
    EXPECT_EQ(lesson.rules.answers.size(), 1);
    EXPECT_THAT(lesson.warnings, testing::IsEmpty());
}

TEST_F(PackStore, BuildsTheSameBytesAndInstallsUpdatesAndRemovesThem) {
    const fs::path file = pack_ / "mine.wgpack";
    write_file(pack_ / "Übung 1.md", "notes");
    build(runner_, pack_, file);
    const std::string first = read_file(file);
    fs::last_write_time(pack_ / "pack.toml", {});
    write_file(pack_ / ".git/config", "private");
    build(runner_, pack_, file);
    EXPECT_EQ(read_file(file), first);

    const Change added = install(file);
    EXPECT_EQ(added.kind, Change::Kind::added);
    EXPECT_EQ(read_folder(added.pack.folder), read_folder(pack_));
    EXPECT_TRUE(lesson::find_lesson(lesson::load_library(), "mine/first-lesson"));
    EXPECT_EQ(update("mine").kind, Change::Kind::unchanged);

    new_lesson(pack_, {.title = "Second"});
    build(runner_, pack_, file);
    EXPECT_EQ(update("mine").kind, Change::Kind::replaced);
    EXPECT_EQ(list().back().lessons, 2);

    remove(std::string("mine"));
    EXPECT_EQ(entries_in_store(), 0);
}

TEST_F(PackStore, RefusesAnArchiveWholeThatLeavesItsFolderOrIsTooLarge) {
    const std::string outside = folder_.path() / "outside";
    const std::vector<std::pair<std::vector<TarEntry>, std::string>> cases{
        {{{"mine/../../outside"}}, "leads out of the pack"},
        {{{"mine\\..\\..\\outside"}}, "leads out of the pack"},
        {{{outside}}, "leads out of the pack"},
        {{{"mine/link", outside, AE_IFLNK}}, "leads out of the pack"},
        {{{"mine/.hidden", "../../outside", AE_IFLNK}}, "leads out of the pack"},
        {{{"mine/link", "../outside"}}, "leads out of the pack"},
        {{{"mine/link", "..", AE_IFLNK}, {"mine/link/outside"}}, "leads to no file of the pack"},
        {{{"mine/pipe", "", AE_IFIFO}}, "no plain file"},
        {{{"mine/pack.toml/file"}}, "cannot install"},
        {{{"mine/zeros", "", AE_IFREG, most_pack_bytes}}, "more than 256 MiB"},
        {{{"mine/" + std::string(2000, 'x')}}, "past the limit of 1024 letters"},
        {{{"mine/1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16/x"}}, "16 folders deep"},
        {std::vector<TarEntry>(most_pack_entries, {"mine/same"}), "more than 10000"}};
    for (const auto& one : cases) {
        EXPECT_THAT([&] { install(archive_with(one.first)); },
                    ThrowsMessage<InputError>(HasSubstr(one.second)));
        EXPECT_EQ(entries_in_store(), 0) << one.first[0].name;
    }
    EXPECT_FALSE(fs::exists(outside));
}

TEST_F(PackStore, TakesAZipOrATarOfTheFolderAndCopiesItsInnerLinks) {
    EXPECT_EQ(install(archive_with({{"__MACOSX/mine/._pack.toml"}}, true)).pack.lessons, 1);
    const fs::path folder =
        install(archive_with({{"mine/link", "pack.toml", AE_IFLNK}})).pack.folder;
    EXPECT_FALSE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read_file(folder / "link"), read_file(pack_ / "pack.toml"));
}

TEST_F(PackStore, AFailedUpdateKeepsTheOldPack) {
    const fs::path installed = install(pack_).pack.folder;
    const Contents before = read_folder(installed);
    const fs::path file = folder_.path() / "cut.wgpack";
    build(runner_, pack_, file);
    fs::resize_file(file, fs::file_size(file) / 2);
    EXPECT_THAT([&] { install(file); }, ThrowsMessage<InputError>(HasSubstr("damaged")));

    write_file(pack_ / "warpglass-pack-format", "2\n");
    EXPECT_THAT([&] { install(archive_with({})); },
                ThrowsMessage<InputError>(HasSubstr("newer Warpglass")));

    fs::create_symlink(file, pack_ / "link");
    EXPECT_THAT([] { update("mine"); },
                ThrowsMessage<InputError>(HasSubstr("leads out of the pack")));
    fs::remove(pack_ / "link");

    write_file(pack_ / "first-lesson/lesson.toml", "format = 1\n");
    EXPECT_THAT([] { update("mine"); },
                ThrowsMessage<InputError>(HasSubstr(": first-lesson/lesson.toml:1: 'title'")));
    EXPECT_EQ(read_folder(installed), before);
    EXPECT_EQ(entries_in_store(), 1);
}

TEST_F(PackStore, NoChangedBitChangesAPack) {
    const Contents contents{{"pack.toml", read_file(pack_ / "pack.toml")}};
    const std::string good = archive_of(contents);
    const fs::path file = folder_.path() / "flipped.wgpack";
    for (std::size_t at = 0; at < good.size(); ++at) {
        std::string bytes = good;
        bytes[at] = static_cast<char>(bytes[at] ^ (1U << at % 8));
        write_file(file, bytes);
        try {
            EXPECT_EQ(read_archive(file), contents) << at;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr("damaged"));
        }
    }
}

TEST_F(PackStore, WritesOverNoPackThatItCannotRead) {
    const fs::path file = folder_.path() / "old.WGPACK";
    write_file(file, "\x1f\x8b cut short");
    EXPECT_THAT([&] { build(runner_, pack_, file); },
                ThrowsMessage<InputError>(HasSubstr("will not write over")));
    EXPECT_EQ(read_file(file), "\x1f\x8b cut short");

    const fs::path manifest = install(pack_).pack.folder / "pack.toml";
    write_file(manifest, "format = 2\n");
    EXPECT_THAT([] { update("mine"); }, ThrowsMessage<InputError>(HasSubstr("pack remove mine")));
    EXPECT_EQ(read_file(manifest), "format = 2\n");
    remove(std::string("mine"));
    EXPECT_EQ(install(pack_).kind, Change::Kind::added);
}

TEST_F(PackStore, TakesNamesInAnyLetterCase) {
    for (const char* name : {"pack.TOML", "first-lesson/lesson.TOML", "first-lesson/lesson.MD",
                             "first-lesson/Start.CU"}) {
        fs::rename(in_any_case(pack_ / name), pack_ / name);
    }
    fs::remove(pack_ / "first-lesson/solution.cu");
    const fs::path file = folder_.path() / "Mine.WGPACK";
    build(runner_, pack_, file, {.student = true});
    EXPECT_EQ(install(file).pack.lessons, 1);
    EXPECT_TRUE(lesson::find_lesson(lesson::load_library(), "mine/first-lesson"));
}

TEST_F(PackStore, LeavesAloneWhatItDidNotInstall) {
    write_folder(read_folder(pack_), lesson::user_pack_folder() / "draft");
    EXPECT_THAT([&] { install(pack_); }, ThrowsMessage<InputError>(HasSubstr("by hand")));
    EXPECT_THAT([] { remove(list().front().id); },
                ThrowsMessage<InputError>(HasSubstr("part of Warpglass")));
    EXPECT_THAT([] { remove(std::string("..")); },
                ThrowsMessage<InputError>(HasSubstr("no pack '..'")));
}

TEST_F(PackStore, FollowsAGitRepository) {
    git({"init", "-q"});
    git({"add", "."});
    git({"commit", "-qm", "One"});
    const Change added = install("file://" + pack_.string());
    EXPECT_FALSE(fs::exists(added.pack.folder / ".git"));

    new_lesson(pack_, {.title = "Second"});
    EXPECT_EQ(update("mine").kind, Change::Kind::unchanged);
    git({"add", "."});
    git({"commit", "-qm", "Two"});
    EXPECT_EQ(update("mine").pack.lessons, 2);

    EXPECT_THAT([&] { install("--upload-pack=file://" + pack_.string()); },
                ThrowsMessage<InputError>(HasSubstr("cannot begin with a hyphen")));
    EXPECT_THROW(install("file://" + (folder_.path() / "absent").string()), Unavailable);
}

TEST_F(PackStore, StopsFetchingARepositoryThatIsTooLarge) {
    // Files with a hole take no room here, and git keeps their one content once.
    constexpr std::uint64_t copies = 33;
    write_file(pack_ / "0", "");
    fs::resize_file(pack_ / "0", 2 * most_pack_bytes / (copies - 1));
    for (std::uint64_t copy = 1; copy < copies; ++copy) {
        fs::create_hard_link(pack_ / "0", pack_ / std::to_string(copy));
    }
    git({"init", "-q"});
    git({"add", "."});
    git({"commit", "-qm", "Large"});
    EXPECT_THAT([&] { install("file://" + pack_.string()); },
                ThrowsMessage<InputError>(HasSubstr("larger than a pack may be")));
}

} // namespace
} // namespace warpglass::pack
