#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/events/buffer_table.h"
#include "core/recording/file.h"
#include "core/recording/named.h"
#include "core/recording/queries.h"
#include "core/recording/validate.h"
#include "core/recording/wire.h"

#include <gmock/gmock.h>
#include <zstd.h>

#include <limits>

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

TEST(Queries, APlaceBeforeItsBufferIsRoundedDown) {
    const Recording recording = small_recording();
    const auto place = [&](std::int64_t offset) {
        return place_text(recording, {.buffer = 0, .offset = offset});
    };
    EXPECT_EQ(place(-1), "score[-1]");
    EXPECT_EQ(place(-4), "score[-1]");
    EXPECT_EQ(place(-5), "score[-2]");
    EXPECT_EQ(place(std::numeric_limits<std::int64_t>::min()), "score[-2305843009213693952]");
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
    changed = good;
    changed.erase(changed.find('\r'), 1);
    expect_refusal(changed, "copied as text");
    expect_refusal(good + "more", "damaged");
}

TEST_F(RecordingFile, IsRefusedPastEachLimit) {
    const std::string head = read_file(path_).substr(0, 20);
    const auto holding = [&](const std::string& cbor) {
        std::string packed(ZSTD_compressBound(cbor.size()), '\0');
        packed.resize(ZSTD_compress(packed.data(), packed.size(), cbor.data(), cbor.size(), 1));
        return head + packed;
    };
    const auto map_of = [](std::string_view key, std::size_t items, char item) {
        cbor::Writer out;
        out.head(cbor::Type::map, 1);
        out.string(cbor::Type::text, key);
        out.head(cbor::Type::list, items);
        return out.take() + std::string(items, item);
    };
    expect_refusal(holding(map_of("later", 100000, '\x81')), "nested deeper than the limit of 16");
    expect_refusal(holding(map_of("launches", 8000000, '\xA0')), "more parts than fit the limit");
    expect_refusal(head + "\x28\xB5\x2F\xFD\xA0\xFF\xFF\xFF\xFF", "more than the limit of 2 GiB");
    std::filesystem::resize_file(path_, cbor::most_bytes + 1);
    EXPECT_THAT([&] { (void)load_recording(path_); },
                ThrowsMessage<InputError>(HasSubstr("larger than the limit of 2 GiB")));
}

TEST_F(RecordingFile, ThatCannotBeReadIsNotWrittenOver) {
    std::string newer = read_file(path_);
    const std::string cut = newer.substr(0, 30);
    ++newer[16];
    for (const std::string& bytes : {newer, cut}) {
        write_file(path_, bytes);
        EXPECT_THAT([&] { save_recording(small_recording(), path_); },
                    ThrowsMessage<InputError>(HasSubstr("will not write over")));
        EXPECT_EQ(read_file(path_), bytes);
    }
    write_file(path_, ""); // as mktemp leaves it
    save_recording(small_recording(), path_);
    EXPECT_EQ(load_recording(path_).title, "é");
}

TEST(Validation, NamesThePartThatDoesNotFit) {
    using Change = void (*)(Recording&);
    const std::vector<std::pair<const char*, Change>> lies{
        {"its source code", [](Recording& x) { x.sources.clear(); }},
        {"a buffer", [](Recording& x) { x.buffers[0].contents.resize(33); }},
        {"a launch", [](Recording& x) { x.launches[0].shape.grid.y = 0; }},
        {"a launch", [](Recording& x) { x.launches[0].line.file = 1; }},
        {"a launch", [](Recording& x) { x.launches[0].parent.emplace(); }},
        {"what a thread did", [](Recording& x) { x.launches[0].trace.values.pop_back(); }},
        {"what a thread did", [](Recording& x) { x.launches[0].trace.records[0].warp = 4; }},
        {"what a thread did", [](Recording& x) { x.launches[0].trace.runs[0].count = 4; }},
        {"an API call", [](Recording& x) { x.calls.push_back({.launch = 1}); }},
        {"an output", [](Recording& x) { x.outputs.push_back({.count = 1ULL << 40U}); }},
        {"a finding", [](Recording& x) { x.findings[0].follows_from = 0; }},
        {"a finding", [](Recording& x) {
             x.findings[0].edit.emplace().edits = {{0, 10, 5}};
         }}};
    for (const auto& [part, lie] : lies) {
        Recording recording = small_recording();
        lie(recording);
        EXPECT_THAT([&] { (void)parse_recording(recording_bytes(recording)); },
                    ThrowsMessage<InputError>(HasSubstr(std::string(part) + " does not fit")));
    }
}

TEST(Validation, KeepsWhatFitsOfARunThatWasCutOff) {
    Recording recording = small_recording();
    EXPECT_FALSE(drop_misfits(recording, 1));
    recording.buffers.clear();
    EXPECT_TRUE(drop_misfits(recording, 1));
    validate(recording);
    EXPECT_EQ(state_of(recording.launches.at(0), {0, 0}), ThreadState::unseen);
    EXPECT_EQ(recording.findings.at(0).kind, FindingKind::race);
}

// From the examples in appendix A of RFC 8949.
TEST(Cbor, ReadsAndWritesAsTheStandardSays) {
    using namespace std::string_literals;
    EXPECT_EQ(named::encode(23) + named::encode(24U), "\x17\x18\x18");
    EXPECT_EQ(named::encode(1000000), "\x1a\x00\x0f\x42\x40"s);
    EXPECT_EQ(named::encode(-1000), "\x39\x03\xe7");
    EXPECT_EQ(named::encode(1.1), "\xfb\x3f\xf1\x99\x99\x99\x99\x99\x9a");
    EXPECT_EQ(named::decode<int>("\x39\x03\xe7"), -1000);
    EXPECT_EQ(named::decode<double>("\xf9\x3e\x00"s), 1.5);
    EXPECT_EQ(named::decode<double>("\xfa\x47\xc3\x50\x00"s), 100000.0);
    EXPECT_THROW((void)named::decode<std::uint8_t>("\x19\x03\xe8"), InputError);
    // {"w": [{"a": null}], "y": 2}
    EXPECT_EQ(named::decode<Dim3>("\xa2\x61w\x81\xa1\x61\x61\xf6\x61y\x02"), (Dim3{1, 2, 1}));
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
