#include "core/expect/expectation.h"

#include "core/base/errors.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

namespace warpglass::expect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <typename Number> Values values(Scalar type, const std::vector<Number>& numbers) {
    Values result{type, Bytes(numbers.size() * sizeof(Number))};
    std::memcpy(result.bytes.data(), numbers.data(), result.bytes.size());
    return result;
}

Values ints(const std::vector<int>& numbers) {
    return values(Scalar::i32, numbers);
}

Buffer buffer(const std::string& name, const Values& contents) {
    return {.name = name,
            .element = {"", static_cast<std::uint32_t>(size_of(contents.type)), contents.type},
            .bytes = contents.bytes.size(),
            .uploaded = contents.bytes,
            .contents = contents.bytes};
}

Output compared(const std::vector<Buffer>& buffers, const Expected& expected) {
    Recording recording;
    recording.sources = {{"a.cu", "int max = 3;"}};
    recording.buffers = buffers;
    return compare(recording, {expected}).at(0);
}

TEST(Expect, IgnoresPaddingButNotAShortBuffer) {
    EXPECT_THAT(compared({buffer("a", ints({1, 9, 7}))}, {"a", ints({1, 2})}).wrong_indices,
                ElementsAre(1));
    const Output output = compared({buffer("a", ints({1}))}, {"a", ints({1, 0, 0})});
    EXPECT_THAT(output.wrong_indices, ElementsAre(1, 2));
    EXPECT_THAT(output.remark, HasSubstr("room for 1 of the 3"));
}

TEST(Expect, SkipsThePitch) {
    Buffer image = buffer("a", ints({1, 2, 0, 3, 4, 0}));
    image.pitch = 12;
    image.row_bytes = 8;
    EXPECT_THAT(compared({image}, {"a", ints({1, 2, 3, 4})}).wrong_indices, IsEmpty());
}

TEST(Expect, IsExactForIntegersAndTolerantForFloats) {
    const auto large = [](std::uint64_t n) { return values<std::uint64_t>(Scalar::u64, {n}); };
    EXPECT_THAT(compared({buffer("a", large(~0ULL))}, {"a", large(~1ULL), 0.5}).wrong_indices,
                ElementsAre(0));
    const Values actual = values<float>(Scalar::f32, {100.01F, 101, NAN, NAN, 1e-9F, 0, 1});
    const Values expected = values<double>(Scalar::f64, {100, 100, NAN, 1, 0, 1e-9, INFINITY});
    EXPECT_THAT(compared({buffer("a", actual)}, {"a", expected, 1e-3}).wrong_indices,
                ElementsAre(1, 3, 5, 6));
}

TEST(Expect, FollowsARenamedBufferOnlyIfOneFits) {
    const Buffer other = buffer("weights", values<float>(Scalar::f32, {1, 2}));
    const Expected expected{"a", ints({1, 2})};
    EXPECT_EQ(compared({other, buffer("b", ints({1, 2}))}, expected).buffer, 1);
    const Output output =
        compared({buffer("b", ints({1, 2})), buffer("c", ints({1, 2}))}, expected);
    EXPECT_THAT(output.wrong_indices, ElementsAre(0, 1));
    EXPECT_EQ(output.remark, "This run has no buffer named `a`; it has `b`, `c`.");
}

TEST(Expect, ComputesFormulas) {
    const std::vector buffers{buffer("in", ints({5, 6, 70000})), buffer("out", ints({0, 0, 0}))};
    const auto formula = [&](const char* text) {
        return compared(buffers, {"out", Formula{text}});
    };
    EXPECT_EQ(formula("in[i - 1] + max(max, 0x2) + i % 2").expected, ints({3, 9, 9}));
    EXPECT_EQ(formula("i == 1 ? sqrtf(6.25f) : i / 2").expected, ints({0, 2, 1}));
    EXPECT_EQ(formula("in[i] * in[i]").expected.text(2), "4900000000");
    EXPECT_THAT(formula("pow(2, 60)").remark, HasSubstr("no exact integer"));
    EXPECT_THAT(formula("inn[i]").remark, HasSubstr("`inn`"));
    EXPECT_THAT(formula("0 * n").wrong_indices, ElementsAre(0, 1, 2));
}

TEST(Expect, RefusesAFormulaThatDoesNotParse) {
    for (const char* text :
         {"", "in[i", "1 +", "i ^ 2", "i = 2", "1, 2", "wobble(i)", "é", "\"a\""}) {
        EXPECT_THAT([&] { check_formula({text}); },
                    testing::ThrowsMessage<InputError>(HasSubstr("cannot read the formula")))
            << text;
    }
}

TEST(Expect, ComparesTextByLine) {
    Recording recording;
    recording.standard_output = "sum =  0.30001 \r\nn = 100001\nx=1.0,y\nextra\n";
    const Output output =
        compare(recording, {{"text", PrintedText{"sum = 0.3\nn = 100000\nx=1,y\n\n"}, 1e-3}}).at(0);
    EXPECT_THAT(output.wrong_indices, ElementsAre(1, 3));
    EXPECT_EQ(output.remark, "The program printed 4 lines, not 3.");
}

} // namespace
} // namespace warpglass::expect
