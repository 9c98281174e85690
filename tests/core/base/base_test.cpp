#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/base/profile.h"
#include "core/base/values.h"

#include <gmock/gmock.h>

#include <bit>
#include <csignal>
#include <random>
#include <thread>

namespace warpglass {
namespace {

using namespace std::literals;
using End = ProcessResult::End;

TEST(Text, ReadsAsPeopleSaveIt) {
    const std::string clean = "// caf\xC3\xA9\nint n;\n";
    EXPECT_EQ(decode_text(clean), clean);
    EXPECT_EQ(decode_text("\xEF\xBB\xBF// caf\xC3\xA9\r\nint n;\r\n"), clean);
    EXPECT_EQ(decode_text("// caf\xE9\rint n;\r"), clean);
    EXPECT_EQ(decode_text("\xFF\xFEn\0\xE9\0\r\0\n\0"s), "n\xC3\xA9\n");
    EXPECT_EQ(decode_text("\xFE\xFF\0n\0\xE9"s), "n\xC3\xA9");
    EXPECT_EQ(decode_text("n\0\xE9\0"s), "n\xC3\xA9");
}

TEST(Text, AnyBytesDecodeToValidText) {
    EXPECT_EQ(valid_utf8("a\xC0\x80z\xED\xA0\x80"), "a\uFFFD\uFFFDz\uFFFD\uFFFD\uFFFD");
    std::mt19937 random(7);
    for (int round = 0; round < 2000; ++round) {
        std::string bytes = round % 4 == 0 ? "\xFF\xFE" : "";
        for (auto left = random() % 12; left != 0; --left) {
            bytes += static_cast<char>(random());
        }
        const std::string text = decode_text(bytes);
        ASSERT_EQ(valid_utf8(text), text);
    }
}

TEST(Files, AFailedWriteNamesThePathAndLeavesNothing) {
    const TemporaryFolder folder;
    write_file(folder.path() / "a b/é.txt", "kept");
    EXPECT_THAT([&] { write_file(folder.path() / "a b/é.txt/below", "x"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("é.txt/below")));
    EXPECT_EQ(read_file(folder.path() / "a b/é.txt"), "kept");
}

TEST(Values, ReadAsTheirType) {
    EXPECT_EQ(value_text(Scalar::i8, 0xff), "-1");
    EXPECT_EQ(value_text(Scalar::u64, ~0ULL), "18446744073709551615");
    EXPECT_EQ(value_text(Scalar::f32, std::bit_cast<std::uint32_t>(0.1F)), "0.1");
    EXPECT_EQ(value_text(Scalar::f32, std::bit_cast<std::uint32_t>(1e6F)), "1000000");
    EXPECT_EQ(value_text(Scalar::f16, 0xc100), "-2.5");
    EXPECT_EQ(value_text(Scalar::f16, 0x7c00), "inf");
    EXPECT_EQ(to_double(Scalar::f16, 1), 0x1p-24);
    EXPECT_EQ(value_text(Scalar::bf16, 0x3fc0), "1.5");
}

TEST(Geometry, NumbersThreadsAsCudaDoes) {
    const LaunchShape shape{{2, 3}, {10, 4}};
    EXPECT_EQ(shape.global_index({3, 25}), (Dim3{15, 6, 0}));
    EXPECT_EQ(shape.warp_number({3, 35}), 7);
    EXPECT_EQ(shape.lanes_of(1), 0xff);
    EXPECT_EQ(launch_text({{0}, {4, 4}, 64}), "<<<0, dim3(4, 4), 64>>>");
}

TEST(Profile, RefusesJustPastEachLimit) {
    using enum LaunchRefusal::Reason;
    const DeviceProfile device{.shared_bytes_per_block = 1000,
                               .registers_per_block = 65536,
                               .threads_per_block = 1024,
                               .max_block = {1024, 1024, 64},
                               .max_grid = {100, 10, 1}};
    const auto reason = [&](LaunchShape shape, KernelResources kernel = {}) {
        const auto refusal = refusal_of(device, shape, kernel);
        return refusal ? std::optional{refusal->reason} : std::nullopt;
    };
    EXPECT_EQ(reason({{100, 10}, {1024}, 600}, {.registers = 64, .static_shared_bytes = 400}),
              std::nullopt);
    EXPECT_EQ(reason({{0}, {1}}), empty_grid);
    EXPECT_EQ(reason({{1}, {1025}}), threads_per_block);
    EXPECT_EQ(reason({{1}, {1, 1, 65}}), block_axis);
    EXPECT_EQ(reason({{1, 11}, {1}}), grid_axis);
    EXPECT_EQ(reason({{1}, {1}, 601}, {.static_shared_bytes = 400}), shared_memory);
    EXPECT_EQ(reason({{1}, {1024}}, {.registers = 65}), registers);
    EXPECT_EQ(LaunchRefusal{threads_per_block}.error(12), CudaError::invalid_configuration);
    EXPECT_EQ(LaunchRefusal{threads_per_block}.error(13), CudaError::invalid_value);
}

ProcessResult shell(const std::string& script, const ProcessLimits& limits = {},
                    const std::stop_token& stop = {}) {
    return run_process({.arguments = {"sh", "-c", script}}, limits, stop);
}

TEST(Process, GivesBothStreamsAndHowItEnded) {
    const ProcessResult result = shell("echo out; echo err >&2; exit 3");
    EXPECT_EQ(std::tie(result.output, result.errors, result.code), std::tuple("out\n", "err\n", 3));
    EXPECT_EQ(shell("kill -SEGV $$").code, -SIGSEGV);
    EXPECT_THROW(run_process({.arguments = {"no such program"}}), Unavailable);
}

TEST(Process, EndsAtEachLimit) {
    EXPECT_EQ(shell("sleep 100", {.time = 50ms}).end, End::time_limit);
    EXPECT_EQ(shell("sleep 100", {.memory_bytes = 1}).end, End::memory_limit);
    const ProcessResult noisy = shell("yes", {.output_bytes = 1000});
    EXPECT_EQ(noisy.end, End::output_limit);
    EXPECT_EQ(noisy.output.size(), 1000);
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_EQ(shell("sleep 100", {}, stop.get_token()).end, End::stopped);
}

TEST(Process, LeavesNoChildBehind) {
    const std::string child = shell("sleep 100 & printf $!").output;
    const auto is_asleep = [&] {
        try {
            return read_file("/proc/" + child + "/stat").find(") Z ") == std::string::npos;
        } catch (const InputError&) {
            return false;
        }
    };
    for (int tries = 0; tries < 1000 && is_asleep(); ++tries) {
        std::this_thread::sleep_for(10ms);
    }
    EXPECT_FALSE(is_asleep());
}

} // namespace
} // namespace warpglass
