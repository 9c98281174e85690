#include "core/source/parameters.h"

#include "core/base/errors.h"

#include <gmock/gmock.h>

namespace warpglass::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> parameters_in(const std::string& text) {
    std::vector<std::string> found;
    for (const Parameter& parameter : find_parameters({{"a.cu", text}})) {
        found.push_back(parameter.name + "=" + parameter.text() + (parameter.live ? " live" : ""));
    }
    return found;
}

std::string after_setting(const std::string& text, const std::string& value) {
    std::vector<SourceFile> files{{"a.cu", text}};
    set_parameter(files, "n", value);
    return files[0].text;
}

TEST(Parameters, AreNumbersAtFileScope) {
    EXPECT_THAT(parameters_in(R"(
        #define N (1 << 20) // elements
        #define SQUARE(x) 2
        #define M (N * 2)
        typedef float real;
        int rows = 3, *none = 0, columns{-4};
        const real gain = 1.0f / 4;
        struct S { int member = 1; };
        void f(int argument = 2) { int local = 3; }
        static std::size_t bytes = 4ull * 1024 * 1024 * 1024;
        int table[2] = {1, 2};
        namespace tuning { int unroll = 0x10; }
        __constant__ double g = 9.81;
        unsigned long long last = 1e6;)"),
                ElementsAre("N=1048576", "rows=3 live", "columns=-4 live", "gain=0.25",
                            "bytes=4294967296", "unroll=16", "g=9.81", "last=1000000 live"));
}

TEST(Parameters, LeaveOutWhatIsUnclearOrOverflows) {
    EXPECT_THAT(parameters_in("#ifdef BIG\n#define N 9\nint m = 1;\n#else\n#define N 1\n#endif\n"
                              "long bytes = 65536 * 65536; int zero = 1 / 0; bool on = 1;"),
                ElementsAre("m=1"));
}

TEST(Parameters, KeepTheirTypeWhenSet) {
    EXPECT_EQ(after_setting("int n = 1 << 4; // x", "1e3"), "int n = 1000; // x");
    EXPECT_EQ(after_setting("size_t n{4};", "1<<32"), "size_t n{4294967296};");
    EXPECT_EQ(after_setting("#define n 2.5f\n", "3"), "#define n 3.0f\n");
    EXPECT_EQ(after_setting("#define n 2ull\n", "3"), "#define n 3ULL\n");
    EXPECT_EQ(after_setting("double n = 1;", "-0.1"), "double n = -0.1;");
}

TEST(Parameters, RefuseWhatDoesNotFit) {
    for (const char* value : {"", "many", "2.5", "2147483648", "1; exit(0)", "1 // 2"}) {
        EXPECT_THAT([&] { after_setting("int n = 1;", value); },
                    ThrowsMessage<InputError>(HasSubstr("from -2147483648 to 2147483647")));
    }
    EXPECT_THAT([] { after_setting("int rows = 1, columns = 2;", "1"); },
                ThrowsMessage<InputError>(HasSubstr("has rows, columns")));
}

} // namespace
} // namespace warpglass::source
