#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/confine/readable.h"
#include "core/confine/saving.h"
#include "tests/support/confinement.h"

#include <gmock/gmock.h>

namespace warpglass::confine {
namespace {

using testing::ElementsAre;

class Folders : public testing::Test {
protected:
    Folders() {
        for (const char* name : {"in.txt", ".hidden", "data/in.txt", "data/kept/warpglass/work"}) {
            write_file(top_ / name, "old");
        }
        std::filesystem::create_directory_symlink(top_ / "data", top_ / "link");
    }

    TemporaryFolder folder_;
    std::filesystem::path top_ = real_path(folder_.path());
};

TEST_F(Folders, AnOrdinaryOneIsReadWhole) {
    EXPECT_THAT(readable_parts(top_), ElementsAre(top_));
}

TEST_F(Folders, AHomeOrATemporaryOneGivesOnlyItsPlainFiles) {
    for (const char* variable : {"HOME", "TMPDIR"}) {
        const test::ScopedVariable place(variable, top_);
        EXPECT_THAT(readable_parts(top_), ElementsAre(top_ / "in.txt")) << variable;
    }
}

TEST_F(Folders, OurDataAndKeysAreLeftOut) {
    {
        const test::ScopedVariable data("XDG_DATA_HOME", top_ / "data/kept");
        EXPECT_THAT(readable_parts(top_), ElementsAre(top_ / "data/in.txt", top_ / "in.txt"));
    }
    write_file(top_ / ".ssh/key", "");
    EXPECT_THAT(readable_parts(top_), ElementsAre(top_ / "data", top_ / "in.txt"));
}

TEST_F(Folders, LinkedHeadersAreFollowedButNotIntoShutPlaces) {
    const std::filesystem::path headers = top_ / "local/include";
    write_file(headers / "plain.h", "");
    for (const char* name :
         {"kit/include/a.h", "kit/include/b.h", "opt/lone.h", "home/include/mine.h"}) {
        write_file(top_ / name, "");
        std::filesystem::create_symlink(top_ / name, headers / (top_ / name).filename());
    }
    std::filesystem::create_directory_symlink("../../data", headers / "relative");
    std::filesystem::create_directory_symlink(top_, headers / "above");
    std::filesystem::create_symlink(top_ / "gone.h", headers / "gone.h");
    std::filesystem::create_symlink("loop.h", headers / "loop.h");

    EXPECT_THAT(linked_headers(headers, {top_ / "home"}),
                ElementsAre(top_ / "data", top_ / "kit/include", top_ / "opt/lone.h"));
    EXPECT_THAT(linked_headers(top_ / "missing", {}), ElementsAre());
}

TEST_F(Folders, SavingReplacesNothingUnasked) {
    const std::vector<WrittenFile> files{
        {"a/new.txt", {'n'}}, {"in.txt", {'n'}}, {".hidden", {'o', 'l', 'd'}}};
    EXPECT_THAT(clashes(files, top_), ElementsAre(top_ / "in.txt"));
    EXPECT_THROW(save_files(files, top_, Replacing::refused), InputError);
    EXPECT_FALSE(file_exists(top_ / "a"));
    save_files(files, top_, Replacing::allowed);
    EXPECT_EQ(read_file(top_ / "a/new.txt") + read_file(top_ / "in.txt"), "nn");
}

TEST_F(Folders, SavingStaysInItsFolder) {
    for (const char* name : {"link/in.txt", "link"}) {
        EXPECT_THROW(save_files(std::vector<WrittenFile>{{name, {'n'}}}, top_, Replacing::allowed),
                     InputError);
    }
    EXPECT_EQ(read_file(top_ / "data/in.txt"), "old");
    EXPECT_EQ(saved_path({"../../a.txt"}, top_), top_ / "a.txt");
    EXPECT_EQ(saved_path({"/tmp/a.txt"}, top_), top_ / "tmp/a.txt");
}

} // namespace
} // namespace warpglass::confine
