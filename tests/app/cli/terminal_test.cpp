#include "app/cli/report/panels.h"
#include "app/cli/report/source_rows.h"

#include <gmock/gmock.h>

namespace warpglass::report {
namespace {

using testing::ElementsAre;

TEST(Terminal, SpellsOutWhatCouldSteerIt) {
    EXPECT_EQ(harmless("a\x1b[2J\r\xC2\x9B\xE2\x80\xAE\xFF é\t\n"),
              "a\\x1b[2J\\x0d\\u009b\\u202e\uFFFD é\t\n");
    EXPECT_EQ(Terminal{.colour = true}.styled("\a", Style::strong), "\x1b[1m\\x07\x1b[0m");
}

TEST(Terminal, MeasuresCharacters) {
    EXPECT_EQ(width_of(Terminal{.colour = true}.styled("■é", Style::bad)), 2);
    EXPECT_EQ(shortened("ééééé", 4), "ééé…");
    EXPECT_EQ(Terminal{.width = 24}.labelled("ab: ", "one two three four five six"),
              "ab: one two three four\n    five six\n");
}

TEST(Terminal, DrawsTheRowsAroundATroubledThread) {
    Recording recording;
    Launch& launch = recording.launches.emplace_back();
    launch.kernel = "k";
    launch.shape = {{100}, {4, 2}};
    launch.trace.runs = {{0, 50, {.ran = 0xff, .wrote = 0x7f}},
                         {50, 1, {.ran = 0xff, .out_of_bounds = 0x20}},
                         {51, 49, {.ran = 0xff}}};
    EXPECT_THAT(threads_panel(recording, {}),
                ElementsAre("k<<<100, dim3(4, 2)>>>", "block 0 y=0   ■■■■", "block 0 y=1   ■■■-",
                            "block 1 y=0   ■■■■", "block 1 y=1   ■■■-", "  ⋮", "block 50 y=0  ----",
                            "block 50 y=1  -#--", "block 51 y=0  ----", "  ⋮", "block 99 y=1  ----",
                            "- idle  ■ wrote  # bad address"));
}

TEST(Terminal, ShowsAnEditAsChangedLines) {
    EXPECT_EQ(edit_rows({{"a.cu", "a\nb\nc\nd\n"}}, {{0, 0, 1, "A"}, {0, 6, 0, "new\n"}}, {}),
              "     1 - a\n     1 + A\n     4 + new\n");
}

} // namespace
} // namespace warpglass::report
