// Every path that a run depends on, named as people name them.
#include "core/base/saved_text.h"
#include "tests/app/cli/cli.h"

#include <gmock/gmock.h>

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

void install_in(const fs::path& home) {
    const fs::path prefix = program_folder().parent_path();
    const fs::path libraries = home / library_folder().lexically_relative(prefix);
    for (const fs::path& folder : {home / "bin", home / "tmp", libraries}) {
        fs::create_directories(folder);
    }
    fs::copy(program_folder() / "warpglass", home / "bin");
    fs::copy(library_folder(), libraries);
    fs::create_directory_symlink(prefix / "share", home / "share");
}

TEST(OddPaths, AProgramRunsWhereverItAndWarpglassLie) {
    const TemporaryFolder top;
    const fs::path home = top.path() / "Zoë O'Neil, \"B\" & $(co)";
    install_in(home);

    write_file(home / "my headers, 1/gain.H", "// f\xFCr alle\r\n#define GAIN 0.5f\r\n");
    write_file(home / "week 1/Übung, 'a'.CU", std::string("\xFF\xFE\r\0\n\0", 6));
    rewrite_text_file(home / "week 1/Übung, 'a'.CU", R"(#include <cstdio>
#include "gain.H"
float x = 1;
__global__ void scale(float x) { printf("é %g\n", x * GAIN); }
int main() { scale<<<1, 1>>>(x); cudaDeviceSynchronize(); }
)");
    const ProcessResult result =
        run_process({{home / "bin/warpglass", "run", "week 1/Übung, 'a'.CU", "-I", "my headers, 1",
                      "--set", "x=2.5", "--engine", test_engine(), "--json", "-"},
                     home,
                     {{"TMPDIR", home / "tmp"},
                      {"XDG_CACHE_HOME", home / "cache"},
                      {"XDG_DATA_HOME", home / "data"},
                      {"XDG_STATE_HOME", home / "state"},
                      {"LC_ALL", "de_DE.UTF-8"}}},
                    {.time = std::chrono::seconds(500)});
    ASSERT_EQ(result.code, 0) << result.output << result.errors;
    const nlohmann::json report = nlohmann::json::parse(result.output);
    EXPECT_EQ(report.at("stdout"), "é 1.25\n");
    EXPECT_EQ(report.at("checked"), "all");
    EXPECT_EQ(report.at("launches").at(0).at("line"), 5);
}

TEST(OddPaths, AnInstallationThatTheLoaderCannotNameSaysSo) {
    const TemporaryFolder top;
    install_in(top.path() / "12:30");
    const ProcessResult result =
        run_process({{top.path() / "12:30/bin/warpglass", "run", "dim3-typo", "--engine", "sim"}});
    EXPECT_EQ(result.code, 3);
    EXPECT_THAT(result.errors, testing::HasSubstr("Move it to a folder without those"));
}

} // namespace
} // namespace warpglass::cli
