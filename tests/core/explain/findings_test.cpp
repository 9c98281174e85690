#include "core/explain/code/arithmetic.h"
#include "core/explain/explain.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace warpglass::explain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Each as "kind.variant@line", with a "> " before one that is folded.
std::vector<std::string> explained(Recording& recording) {
    explain(recording);
    std::vector<std::string> names;
    names.reserve(recording.findings.size());
    for (const Finding& finding : recording.findings) {
        names.push_back((finding.follows_from ? "> " : "") + std::string(name_of(finding.kind)) +
                        "." + finding.variant + "@" + std::to_string(finding.line.line));
    }
    return names;
}

Finding raw(FindingKind kind, std::uint32_t line, std::uint32_t call, std::string variant = "") {
    return {.kind = kind, .line = {0, line}, .variant = std::move(variant), .call = call};
}

TEST(Ranking, PutsTheRootCauseFirstAndNotesLast) {
    Finding leak = raw(FindingKind::leak, 1, 1);
    leak.severity = Severity::note;
    Recording recording{.exit_code = 0,
                        .findings = {leak, raw(FindingKind::bad_free, 6, 3),
                                     raw(FindingKind::unwritten_output, 7, 4),
                                     raw(FindingKind::launch_failed, 5, 2)}};
    EXPECT_THAT(explained(recording),
                ElementsAre("launch-failed.@5", "> unwritten-output.@7", "bad-free.@6", "leak.@1"));
}

TEST(Ranking, KeepsTwoMistakesOfOneLaunchApart) {
    Recording recording{.findings = {raw(FindingKind::uninitialized_read, 3, 2),
                                     raw(FindingKind::child_launch_failed, 9, 2)}};
    EXPECT_THAT(explained(recording),
                ElementsAre("child-launch-failed.@9", "uninitialized-read.@3"));
}

TEST(Ranking, MergesThePassesAndPrefersTheNamedCrash) {
    Recording recording{.findings = {raw(FindingKind::race, 4, 2),
                                     raw(FindingKind::host_memory_error, 9, 3, "abort"),
                                     raw(FindingKind::race, 4, 2),
                                     raw(FindingKind::bad_free, 9, 3, "host-twice")}};
    EXPECT_THAT(explained(recording), ElementsAre("race.@4", "bad-free.host-twice@9"));
    EXPECT_EQ(recording.findings[0].count, 1U);
}

TEST(Aborts, AreMemoryErrorsOnlyWhereTheProgramDidNotAskForThem) {
    const auto found = [](const std::string& statement, const std::string& last_words) {
        Recording recording{.sources = {{"a.cu", "int main() {\n" + statement + "\n}"}}};
        recording.standard_error = last_words;
        recording.findings = {raw(FindingKind::host_memory_error, 2, 1, "abort")};
        return explained(recording).at(0);
    };
    EXPECT_EQ(found("abort();", "wrong sum\n"), "assert-failed.abort@2");
    EXPECT_EQ(found("free(p); abort();", "free(): invalid size\n"), "host-memory-error.abort@2");
    EXPECT_EQ(found("f();", ""), "host-memory-error.abort@2");
}

// The second line is `call`, made on a buffer of 64 doubles.
std::vector<std::string> found_in_call(const std::string& call, std::uint64_t bytes) {
    const std::string source =
        "void f(double host[], int n) { double* d; cudaMalloc(&d, n * sizeof(double));\n" + call +
        ";}";
    Recording recording{
        .sources = {{"a.cu", source}},
        .calls =
            {{.name = call.substr(0, call.find('(')), .line = {0, 2}, .bytes = bytes, .buffer = 0}},
        .buffers = {{.element = {"double", 8, Scalar::f64}, .bytes = 512, .allocated_at = {0, 1}}}};
    return explained(recording);
}

TEST(SourceChecks, ShortCopiesNeedBothATellingSizeAndItsSource) {
    EXPECT_THAT(found_in_call("cudaMemcpy(d, host, sizeof(host), k)", 8),
                ElementsAre("bad-copy.size-of-pointer@2"));
    EXPECT_THAT(found_in_call("cudaMemcpy(d, host, n * sizeof(float), k)", 256),
                ElementsAre("bad-copy.size-of-type@2"));
    EXPECT_THAT(found_in_call("cudaMemset(d, 0, n)", 64),
                ElementsAre("bad-copy.elements-for-bytes@2"));
    EXPECT_THAT(found_in_call("cudaMemcpy(d, host, sizeof(double), k)", 8), IsEmpty());
    EXPECT_THAT(found_in_call("cudaMemcpy(d, host, 64, k)", 64), IsEmpty());
}

TEST(SourceChecks, AFillValueMustMeanWhatItSays) {
    for (const std::string value : {"1.5f", "1", "-1"}) {
        EXPECT_THAT(found_in_call("cudaMemset(d, " + value + ", 512)", 512),
                    ElementsAre("bad-copy.fill-value@2"));
    }
    for (const std::string value : {"0", "0.0", "0xff", "n"}) {
        EXPECT_THAT(found_in_call("cudaMemset(d, " + value + ", 512)", 512), IsEmpty());
    }
}

TEST(SourceChecks, AnAllocationNeedsThePointersAddress) {
    Recording recording{
        .sources = {{"a.cu", "void f(int** out) { int *a, *b;\ncudaMalloc((void**)a, 4);\n"
                             "cudaMalloc((void**)&b, 4); cudaMalloc((void**)out, 4); }"}},
        .findings = {raw(FindingKind::bad_free, 3, 4)}};
    EXPECT_THAT(explained(recording), ElementsAre("api-error.no-address@2", "> bad-free.@3"));
}

// The kernel is on line 1, and its one launch, of 256 threads on 1000 ints, on line 2.
Recording run_of_kernel(const std::string& body) {
    return {
        .sources = {{"a.cu", "__global__ void k(int* a, int n) { int i = blockIdx.x * blockDim.x"
                             " + threadIdx.x; " +
                                 body + " }\nvoid f() { k<<<1, 256>>>(d, 1000); }"}},
        .calls = {{.kind = ApiCall::Kind::launch, .line = {0, 2}, .launch = 0}},
        .buffers = {{.name = "d", .element = {"int", 4, Scalar::i32}, .bytes = 4000}},
        .launches = {{.kernel = "k", .line = {0, 2}, .shape = {{1}, {256}}}}};
}

std::vector<std::string> found_in_kernel(const std::string& body) {
    Recording recording = run_of_kernel(body);
    return explained(recording);
}

TEST(SourceChecks, AGuardShowsThatThreadsAreMissing) {
    EXPECT_THAT(found_in_kernel("if (i < n) a[i]++;"),
                ElementsAre("unwritten-output.few-threads@2"));
    EXPECT_THAT(found_in_kernel("while (i < n) { a[i]++; i += 256; }"), IsEmpty());
    EXPECT_THAT(found_in_kernel("if (i < n) a[i] = a[i + 256];"), IsEmpty());
}

TEST(SourceChecks, AGridOnItsSideIsNamedAndTurned) {
    Recording recording = run_of_kernel("");
    recording.sources[0].text = "__global__ void k(int w, int h) { int x = blockIdx.x * 8 + "
                                "threadIdx.x, y = blockIdx.y * 8 "
                                "+ threadIdx.y; if (x < w && y < h) use(x, y); }\n"
                                "void f() { dim3 g(2, 5); k<<<g, dim3(8, 8)>>>(40, 15); }";
    recording.launches[0].shape = {{2, 5}, {8, 8}};
    EXPECT_THAT(explained(recording), ElementsAre("unwritten-output.swapped-axes@2"));
    EXPECT_THAT(candidate_edits(recording, recording.findings.at(0)).at(0).label,
                HasSubstr("g(5, 2)"));
}

TEST(SourceChecks, AQueryWhoseAnswerIsIgnoredIsNoWait) {
    const auto found = [](const std::string& statement, ApiCall::Kind next) {
        Recording recording{.sources = {{"a.cu", "void f() { " + statement + " }"}},
                            .calls = {{.name = "cudaStreamQuery", .line = {0, 1}}, {.kind = next}},
                            .buffers = {{.kind = BufferKind::managed}}};
        return explained(recording);
    };
    EXPECT_THAT(found("cudaStreamQuery(s);", ApiCall::Kind::free),
                ElementsAre("missing-sync.query@1"));
    EXPECT_THAT(found("cudaStreamQuery(s);", ApiCall::Kind::sync), IsEmpty());
    EXPECT_THAT(found("while (cudaStreamQuery(s)) {}", ApiCall::Kind::free), IsEmpty());
}

TEST(SourceChecks, AnAccumulatorNeedsAStartingValue) {
    EXPECT_THAT(found_in_kernel("float s; for (;;) s += a[i]; a[0] = s;"),
                ElementsAre("uninitialized-read.local@1"));
    EXPECT_THAT(found_in_kernel("float s; for (;;) if (n) s += 1; else s = 0;"), IsEmpty());
    EXPECT_THAT(found_in_kernel("float s; load(&s); s += 1;"), IsEmpty());
}

// One thread reads all but the last of these, and writes that.
Recording run_with_accesses(const std::vector<std::int32_t>& values) {
    Recording recording = run_of_kernel("");
    Trace& trace = recording.launches[0].trace;
    for (const std::int32_t& value : values) {
        trace.records.push_back(
            {.values_at = static_cast<std::uint32_t>(trace.values.size()),
             .line = {0, 1},
             .buffer = 0,
             .lanes = 1,
             .kind = &value == &values.back() ? AccessKind::write : AccessKind::read,
             .size = sizeof value});
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&value);
        trace.values.insert(trace.values.end(), bytes, bytes + sizeof value);
    }
    return recording;
}

TEST(RunChecks, AWrappedValueIsWorkedOutInFull) {
    Recording square = run_with_accesses({50000, -1794967296});
    EXPECT_THAT(explained(square), ElementsAre("integer-overflow.data@1"));
    EXPECT_THAT(square.findings.at(0).message, HasSubstr("should be 2500000000"));
    Recording sum = run_with_accesses({2000000000, 1000000000, 1000000000, -294967296});
    EXPECT_THAT(explained(sum), ElementsAre("integer-overflow.data@1"));
    Recording largest = run_with_accesses({2000000000, 1000000000, 2000000000});
    EXPECT_THAT(explained(largest), IsEmpty());
}

TEST(RunChecks, AnUploadOverTheResultsIsAMistakeUnlessTheyAreFetched) {
    Recording recording = run_with_accesses({1});
    recording.calls.push_back({.kind = ApiCall::Kind::copy_in, .line = {0, 3}, .buffer = 0});
    Recording fetched = recording;
    fetched.calls.push_back({.kind = ApiCall::Kind::copy_out, .line = {0, 4}, .buffer = 0});
    EXPECT_THAT(explained(recording), ElementsAre("bad-copy.over-results@3"));
    EXPECT_THAT(explained(fetched), IsEmpty());
}

TEST(Refining, ALineRacesWithItselfInPlaceUnlessItsLoopLacksABarrier) {
    const auto variant = [](const std::string& end_of_loop) {
        Recording recording{
            .sources = {{"a.cu", "__global__ void k() { __shared__ int s[4][8]; for (;;) {\n"
                                 "s[y][x] += s[y][x - d];\n" +
                                     end_of_loop + "} }"}},
            .buffers = {{.name = "s"}},
            .findings = {raw(FindingKind::race, 2, 1, "block")}};
        recording.findings[0].buffer = 0;
        recording.findings[0].facts["place"] = "`s[19]`";
        explain(recording);
        EXPECT_THAT(recording.findings.at(0).message, HasSubstr("`s[2][3]`"));
        return recording.findings.at(0).variant;
    };
    EXPECT_EQ(variant("__syncthreads();"), "in-place");
    EXPECT_EQ(variant(""), "block");
}

TEST(SourceChecks, FindTheCommaInEveryDisguise) {
    for (const std::string code :
         {"dim3 a(1), b = (4, 4);", "dim3 b((4, 4));", "dim3 b; b = (dim3)(4, 4);",
          "int b = (4, 4); k<<<1, b>>>();", "dim3 b = SHAPE;", "k<float> << <1, (4, 4) >> >();"}) {
        Recording recording{
            .sources = {{"a.cu", "#define SHAPE (4, 4)\nint main() {" + code + "}"}}};
        EXPECT_THAT(explained(recording), ElementsAre(testing::StartsWith("dim3-comma"))) << code;
    }
}

// -1 if it is unknown.
std::int64_t value_of_last(const std::string& source) {
    const std::vector<SourceFile> files{{"a.cu", source}};
    const Code code(files);
    return evaluate(code, code.declarations().back().value).value_or(Integer{-1}).value;
}

TEST(Arithmetic, FollowsTheWidthsOfCpp) {
    EXPECT_EQ(value_of_last("#define N (1 << 16)\nsize_t b = N * N * sizeof(int);"), 0);
    EXPECT_EQ(value_of_last("#define N (1 << 16)\nsize_t b = sizeof(int) * N * N;"), 1LL << 34);
    EXPECT_EQ(value_of_last("int n = 70000; long b = (long)n * n - 7 / 2;"), 4899999997);
    EXPECT_EQ(value_of_last("int n = 4; void f() { n++; } int b = n;"), -1);
    EXPECT_EQ(value_of_last("#define A A\nint b = A;"), -1);
}

Recording failed_build(const std::string& output) {
    return {.sources = {{"my prog.cu", "int rowCount;\nint main() {}\n"}},
            .status = Status::compile_error,
            .compiler_output = output};
}

TEST(CompilerMessages, EachToolIsUnderstood) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"my prog.cu(2): error: identifier \"n\" is undefined in device code\n  n: error: 1\n",
         "host-variable@2"},
        {"my prog.cu:1:10: fatal error: gone.h: No such file or directory\n", "header@1"},
        {"my prog.cu:1:10: fatal error: cublas_v2.h: No such file or directory\n", "library@1"},
        {"/usr/bin/ld: cannot find -lcuda: No such file or directory\ncollect2: error: ld returned "
         "1\n",
         "library@0"},
        {"ptxas error   : Entry function '_Z1kv' uses too much shared data (0x1 bytes)\n",
         "shared-size@0"},
        {"nvlink error   : Undefined reference to '_Z1fv' in 'a.o'\n", "no-definition@0"},
        {"/usr/bin/ld: my prog.cu:2: undefined reference to `f()'\ncollect2: error: ld returned "
         "1\n",
         "no-definition@2"},
        {"/cuda/x.h(9): error: odd\n   instantiation of \"f\" at line 2 of my prog.cu\n", "@2"},
        {"(.text+0x17): undefined reference to `main'\n", "no-main@0"},
        {"something unheard of\n", "@0"}};
    for (const auto& [output, expected] : cases) {
        Recording recording = failed_build(output);
        EXPECT_THAT(explained(recording), ElementsAre("compile-error." + expected)) << output;
    }
}

TEST(CompilerMessages, KeepTheCompilersWordsAndSuggestAName) {
    Recording recording =
        failed_build("my prog.cu(2): error: identifier \"row_count\" is undefined\n");
    explain(recording);
    EXPECT_THAT(recording.findings.at(0).message,
                HasSubstr("identifier \"row_count\" is undefined"));
    EXPECT_THAT(recording.findings.at(0).advice, HasSubstr("Did you mean `rowCount`?"));
}

} // namespace
} // namespace warpglass::explain
