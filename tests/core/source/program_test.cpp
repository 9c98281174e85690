#include "core/source/program.h"

#include "core/base/errors.h"
#include "core/base/files.h"

#include <gmock/gmock.h>

namespace warpglass::source {
namespace {

using testing::Field;

TEST(Program, BringsItsHeadersAlong) {
    const TemporaryFolder folder;
    const auto root = folder.path() / "my work";
    write_file(root / "src/Main.CU", "\xEF\xBB\xBF#include \"kernel.cu\"\r\n#include <cstdio>\r\n");
    write_file(root / "src/kernel.cu", "#include <sizes.h>\n");
    write_file(root / "include/sizes.h", "#include \"sizes.h\"\n");
    const Program program = load_program({root / "src/Main.CU"}, {root / "include"});
    EXPECT_EQ(program.folder, root / "src");
    EXPECT_THAT(program.files,
                testing::ElementsAre(Field(&SourceFile::name, "Main.CU"),
                                     Field(&SourceFile::name, "kernel.cu"),
                                     Field(&SourceFile::name, "../include/sizes.h")));
    EXPECT_THAT(files_to_compile(program.files), testing::ElementsAre(program.files[0]));
}

TEST(Program, TakesInOnlySourceCodeFromBeyondItsFolders) {
    const TemporaryFolder home;
    for (const char* name : {"common/book.H", "notes.txt", "work/table.txt", "work/.key"}) {
        write_file(home.path() / name, "");
    }
    std::filesystem::create_symlink("../notes.txt", home.path() / "work/linked.h");
    write_file(home.path() / "work/a.cu", R"(
        #include "../common/book.H"
        #include "../notes.txt"
        #include "linked.h"
        #include ".key"
        #include "table.txt")");
    EXPECT_THAT(load_program({home.path() / "work/a.cu"}).files,
                testing::ElementsAre(Field(&SourceFile::name, "a.cu"),
                                     Field(&SourceFile::name, "../common/book.H"),
                                     Field(&SourceFile::name, "table.txt")));
}

TEST(Program, IsNotAnyFile) {
    const TemporaryFolder folder;
    write_file(folder.path() / "notes.txt", "int main() {}");
    EXPECT_THAT([&] { (void)load_program({folder.path() / "notes.txt"}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("should end in .cu")));
}

TEST(Program, LaunchesFromDevice) {
    for (const char* text : {
             "__global__ void __launch_bounds__(32) p() { if (x) { c<<<1, 1>>>(); } }",
             "template <int N> __device__ void f() { c<N> << <1, 1 >> > (); }",
             "#define GO(k) k<<<1, 1>>>()\n#define HD __host__ __device__\nHD void f() { GO(c); }",
             "__global__ void p() { cudaStream_t s; cudaStreamCreateWithFlags(&s, 1); }",
             "struct S { __device__ S() : a{1}, b{2} { c<<<1, 1>>>(); } };",
         }) {
        EXPECT_TRUE(launches_from_device({{"a.cu", text}})) << text;
    }
}

TEST(Program, LaunchesOnlyFromTheHost) {
    for (const char* text : {
             "__global__ void k(); int main() { k<<<1, 1>>>(); }",
             "__device__ int n = 1; __device__ int t[] = {1}; int main() { k<<<1, 1>>>(); }",
             "__global__ void k() { /* c<<<1, 1>>>(); */ cudaAdd(\"<<<\"); }",
             "int main() { auto f = [] __device__ (int) {}; k<<<1, 1>>>(f); }",
             "#define HD __device__\nint main() { k<<<1, 1>>>(); }",
         }) {
        EXPECT_FALSE(launches_from_device({{"a.cu", text}})) << text;
    }
}

TEST(Program, AnnotatesLambdas) {
    EXPECT_TRUE(annotates_lambdas({{"a.cu", "auto f = [=] /* n */ __device__ (int) {};"}}));
    EXPECT_TRUE(annotates_lambdas({{"a.cu", ""}, {"b.h", "g([]\n__host__ __device__ {});"}}));
    EXPECT_FALSE(annotates_lambdas({{"a.cu", "// of a[i]\n__device__ int f() { return 1; }"}}));
}

TEST(Program, NamesTheTypesOfSharedArrays) {
    const auto types = shared_array_types({{"a.cu", R"(
        using real = double;
        __global__ void a() { __shared__ real tile[4][4], halo[2]; __shared__ int both[4]; }
        __global__ void b() { extern __shared__ __align__(16) uchar4 pixels[]; }
        template <class T> __global__ void c() { __shared__ T both[4]; })"}});
    const ElementType real{"double", 8, Scalar::f64};
    EXPECT_EQ(types, (std::map<std::string, ElementType>{
                         {"tile", real}, {"halo", real}, {"pixels", {"uchar4", 4, Scalar::u8}}}));
}

TEST(Program, LaysOutSharedArraysOfStructs) {
    const auto types = shared_array_types({{"a.cu", R"(
        struct Point { float x, y; __device__ float sum() const { return x + y; } };
        typedef struct { char tag; Point corners[2]; double* next; } Box;
        struct Packed { int low : 4; };
        __global__ void a() {
            __shared__ struct Point points[8];
            __shared__ Box boxes[8];
            __shared__ Packed packed[8];
        })"}});
    EXPECT_EQ(types, (std::map<std::string, ElementType>{{"points", {"Point", 8, Scalar::f32}},
                                                         {"boxes", {"Box", 32, Scalar::u32}}}));
}

} // namespace
} // namespace warpglass::source
