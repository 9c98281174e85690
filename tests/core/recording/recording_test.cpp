#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/events/buffer_table.h"
#include "core/recording/file.h"
#include "core/recording/queries.h"
#include "core/recording/wire.h"

#include <gmock/gmock.h>
#include <zstd.h>

namespace warpglass {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Two blocks of 40 threads. Lanes 1 and 3 of the last warp write score[7] and score[2].
Recording small_recording() {
    Recording recording{.title = "é", .sources = {{"a.cu", "int main() {}\n"}}, .exit_code = -11};
    recording.buffers.push_back({.name = "score", .element = {"int", 4, Scalar::i32}, .bytes = 32});
    Launch launch{.kernel = "k", .shape = {{2}, {40}}, .gpu_milliseconds = 0.5};
    launch.trace.runs = {{0, 3, {.ran = all_lanes}},
                         {3, 1, {.ran = 0xff, .wrote = 0b1010, .raced = 0b1000}}};
    launch.trace.records = {{.warp = 3,
                             .offsets_at = 0,
                             .line = {0, 1},
                             .buffer = 0,
                             .lanes = 0b1010,
                             .kind = AccessKind::write,
                             .size = 4}};
    launch.trace.offsets = {28, 8};
    launch.trace.values = {5, 0, 0, 0, 0xff, 0xff, 0xff, 0xff};
    recording.launches.push_back(launch);
    recording.findings.push_back({.kind = FindingKind::race, .facts = {{"a", "b"}}, .buffer = 0});
    return recording;
}

TEST(Queries, FindThreadsAndElements) {
    const Recording recording = small_recording();
    const Launch& launch = recording.launches[0];
    EXPECT_EQ(state_of(launch, {1, 32}), ThreadState::idle);
    EXPECT_EQ(state_of(launch, {1, 33}), ThreadState::wrote);
    EXPECT_EQ(state_of(launch, {2, 0}), ThreadState::not_run);
    EXPECT_EQ(state_of_warps(launch, 0, 4), ThreadState::raced);

    const std::vector<Access> own = accesses_of_thread(recording, 0, {1, 35});
    ASSERT_EQ(own.size(), 1);
    EXPECT_EQ(place_text(recording, own[0]) + " = " + value_text(recording, own[0]),
              "score[2] = -1");
    const std::vector<Access> writers = accesses_to(recording, 0, 28, 4, 10);
    ASSERT_EQ(writers.size(), 1);
    EXPECT_EQ(writers[0].thread, (ThreadId{1, 33}));
}

TEST(ExitStatus, RanksAsTheContractSays) {
    Recording recording = small_recording();
    recording.status = Status::limit;
    EXPECT_EQ(exit_status(recording), 3);
    recording.status = Status::compile_error;
    EXPECT_EQ(exit_status(recording), 2);
    recording.status = Status::finished;
    recording.exit_code = 0;
    EXPECT_EQ(exit_status(recording), 1);
    recording.findings[0].severity = Severity::note;
    EXPECT_EQ(exit_status(recording), 0);
}

TEST(BufferTable, BlamesTheBufferThatWasOverrun) {
    events::BufferTable table;
    const BufferId first = table.add({.address = 0x10000, .bytes = 100});
    const BufferId second = table.add({.address = 0x20000, .bytes = 100});
    EXPECT_EQ(table.containing(0x10063), first);
    EXPECT_EQ(table.containing(0x10064), no_buffer);
    EXPECT_EQ(table.nearest(0x1c000), first);
    EXPECT_EQ(table.nearest(0x1fffc), second);
    EXPECT_EQ(table.nearest(0x900000000), no_buffer);
    const BufferId reuse = table.add({.address = 0x10000, .bytes = 8});
    EXPECT_EQ(table.containing(0x10000), reuse);
}

class RecordingFile : public testing::Test {
protected:
    RecordingFile() { save_recording(small_recording(), path_); }

    void expect_refusal(const std::string& bytes, const std::string& reason) const {
        write_file(path_, bytes);
        EXPECT_THAT([&] { static_cast<void>(load_recording(path_)); },
                    ThrowsMessage<InputError>(HasSubstr(reason)));
    }

    TemporaryFolder folder_;
    std::filesystem::path path_ = folder_.path() / "a run.wgrec";
};

TEST_F(RecordingFile, OpensWholeAndAsAReplay) {
    EXPECT_TRUE(is_recording(path_));
    const Recording loaded = load_recording(path_);
    EXPECT_TRUE(loaded.replay);
    EXPECT_THAT(engine_label(loaded), testing::StartsWith("Replay of Simulator"));
    EXPECT_EQ(loaded.exit_code, -11);
    EXPECT_EQ(loaded.findings.at(0).facts.at("a"), "b");
    const std::string first = read_file(path_);
    save_recording(loaded, path_);
    EXPECT_EQ(read_file(path_), first);
}

TEST_F(RecordingFile, NamesWhatIsWrongWithABadOne) {
    const std::string good = read_file(path_);
    constexpr std::size_t header = 20;
    for (std::size_t size = 0; size < good.size(); size += 7) {
        expect_refusal(good.substr(0, size), "cannot open");
    }
    std::string changed = good;
    changed[good.size() / 2] ^= 1;
    expect_refusal(changed, "damaged");
    changed = good;
    changed[header - 4] = 2;
    expect_refusal(changed, "a newer Warpglass");

    const std::string nested(100000, '\x81');
    std::string packed(ZSTD_compressBound(nested.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), nested.data(), nested.size(), 1));
    expect_refusal(good.substr(0, header) + packed, "not those of a recording");

    Recording lying = small_recording();
    lying.launches[0].trace.values.pop_back();
    save_recording(lying, path_);
    expect_refusal(read_file(path_), "an access does not fit");
}

// Saved by `warpglass run dim3-typo --record`. It must never be saved again.
TEST(FrozenSample, Format1OpensWhole) {
    const Recording recording =
        load_recording(WARPGLASS_TEST_DATA "/core/recording/format-1.wgrec");
    EXPECT_EQ(recording.lesson, "dim3-typo");
    EXPECT_EQ(recording.device.threads_per_block, 1024);
    EXPECT_THAT(recording.standard_output, testing::StartsWith("1 1 2 3"));
    EXPECT_EQ(recording.calls.at(2).launch, 0);
    EXPECT_EQ(recording.outputs.at(0).wrong_indices.size(), 19);
    EXPECT_EQ(recording.outputs.at(0).expected.text(19), "20");
    EXPECT_EQ(recording.solution_launches.at(0).shape.threads(), 20);
    EXPECT_EQ(recording.launches.at(0).costs.at(0).global_requests, 2);
    EXPECT_EQ(state_of(recording.launches.at(0), {0, 0}), ThreadState::wrote);
    const Access store = accesses_of_thread(recording, 0, {0, 0}).at(1);
    EXPECT_EQ(place_text(recording, store) + " = " + value_text(recording, store), "score[0] = 1");
    EXPECT_THAT(line_text(recording.sources, store.line), HasSubstr("score[i] += 1"));
    EXPECT_EQ(recording.findings.at(0).kind, FindingKind::dim3_comma);
    EXPECT_TRUE(recording.findings.at(0).edit);
}

TEST(Wire, RefusesAMessageThatIsCutShort) {
    const std::string message = wire::encode(small_recording());
    EXPECT_EQ(wire::decode<Recording>(message).launches.at(0).gpu_milliseconds, 0.5);
    EXPECT_THROW(static_cast<void>(wire::decode<Recording>(message.substr(0, message.size() - 1))),
                 wire::Truncated);
}

} // namespace
} // namespace warpglass
