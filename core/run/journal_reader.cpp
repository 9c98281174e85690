#include "core/run/journal_reader.h"

#include "core/base/errors.h"
#include "core/base/huge_pages.h"
#include "core/recording/validate.h"
#include "core/recording/wire.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

namespace warpglass::run {
namespace {

constexpr std::size_t journal_piece_bytes = std::size_t{256} << 10U;
constexpr std::uint64_t most_journal_bytes = std::uint64_t{4} << 30U; // far past all the budgets

// Entries may come out of order, but many indices far ahead are a scribble of the program's.
class Places {
public:
    template <typename T> T& at(std::vector<T>& list, std::uint32_t index) {
        if (index >= list.size()) {
            skipped_bytes_ += (index - list.size()) * sizeof(T);
            if (skipped_bytes_ > most_skipped_bytes) {
                throw wire::Truncated();
            }
            list.resize(index + std::size_t{1});
        }
        return list[index];
    }

private:
    static constexpr std::uint64_t most_skipped_bytes = std::uint64_t{256} << 20U;

    std::uint64_t skipped_bytes_ = 0;
};

// Where each piece arrives first. AMD's processors copy several times as slowly to a place a few
// bytes further into its page than the source is, which is just where malloc puts a large array.
struct alignas(4096) Landing {
    std::array<std::uint8_t, 2112> skew;
    std::array<std::uint8_t, journal_piece_bytes> piece;
};

// Whatever size was announced, memory past the largest buffer is taken only as the bytes arrive.
std::optional<Bytes> receive(const JournalSource& source, std::size_t size,
                             std::span<std::uint8_t> landing) {
    constexpr std::size_t most_reserved = std::size_t{128} << 20U;
    constexpr std::size_t worth_a_thread = std::size_t{8} << 20U;
    Bytes bytes;
    bytes.reserve(std::min(size, most_reserved));
    prefer_huge_pages(bytes.data(), bytes.capacity());
    std::jthread paver; // the program's core is idle meanwhile
    if (size >= worth_a_thread && size <= most_reserved) {
        paver = std::jthread(fault_pages_in, bytes.data(), size);
    }
    while (bytes.size() < size) {
        const std::span piece = landing.first(std::min(size - bytes.size(), landing.size()));
        if (!source({reinterpret_cast<char*>(piece.data()), piece.size()})) {
            return std::nullopt;
        }
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    }
    return bytes;
}

void take_entry(const probe::EntryHead& head, Bytes bytes, Places& places, Journalled& result) {
    using probe::Entry;
    const std::string_view value(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    switch (head.entry) {
    case Entry::call:
        places.at(result.calls, head.index) = wire::decode<ApiCall>(value);
        return;
    case Entry::buffer: {
        auto buffer = wire::decode<Buffer>(value);
        Buffer& known = places.at(result.buffers, head.index);
        buffer.uploaded = std::move(known.uploaded);
        buffer.contents = std::move(known.contents);
        known = std::move(buffer);
        return;
    }
    case Entry::uploaded:
        places.at(result.buffers, head.index).uploaded = std::move(bytes);
        return;
    case Entry::contents:
        places.at(result.buffers, head.index).contents = std::move(bytes);
        return;
    case Entry::launch:
        places.at(result.launches, head.index) = wire::decode<Launch>(value);
        return;
    case Entry::time:
        places.at(result.launches, head.index).gpu_milliseconds = wire::decode<double>(value);
        return;
    case Entry::work:
        if (head.index < result.calls.size()) {
            result.calls[head.index].device_time = wire::decode<TimeSpan>(value);
        }
        return;
    case Entry::findings:
        result.findings = wire::decode<std::vector<Finding>>(value);
        result.reported = true;
        return;
    case Entry::gaps:
        result.gaps = wire::decode<std::vector<std::string>>(value);
        return;
    case Entry::ending:
        result.ending = wire::decode<probe::Ending>(value);
        return;
    }
    throw wire::Truncated();
}

} // namespace

void Journalled::keep_what_fits(std::size_t source_files) {
    Recording told;
    const auto swap_parts = [&] {
        told.calls.swap(calls);
        told.buffers.swap(buffers);
        told.launches.swap(launches);
        told.findings.swap(findings);
    };
    swap_parts();
    if (drop_misfits(told, source_files)) {
        gaps.emplace_back("The record of the run was cut off or damaged, so a part is left out.");
    }
    swap_parts();
    if (ending && ending->line.file >= source_files) {
        ending->line = {};
    }
}

Journalled read_journal(const JournalSource& source) {
    Journalled result;
    try {
        Places places;
        const auto landing = std::make_unique_for_overwrite<Landing>();
        std::uint64_t left = most_journal_bytes;
        for (probe::EntryHead head; source({reinterpret_cast<char*>(&head), sizeof head});) {
            if (head.bytes >= left) {
                throw wire::Truncated();
            }
            left -= std::min<std::uint64_t>(left, head.bytes + sizeof(Launch)); // none is free
            std::optional<Bytes> bytes = receive(source, head.bytes, landing->piece);
            if (!bytes) { // the process was killed in the middle of an entry
                break;
            }
            take_entry(head, std::move(*bytes), places, result);
        }
    } catch (const wire::Truncated&) {
        result.gaps.emplace_back("The program damaged the record of its run, or made it too long, "
                                 "so the rest was not read.");
    }
    return result;
}

JournalReader::JournalReader(const std::filesystem::path& fifo, std::size_t source_files) {
    // Opened for writing too, so that it does not read as ended before the probe has opened it.
    if (mkfifo(fifo.c_str(), 0600) != 0 ||
        (fifo_ = open(fifo.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0 ||
        (ended_ = eventfd(0, EFD_CLOEXEC)) < 0) {
        const std::string why = std::strerror(errno);
        close_all();
        throw Unavailable("cannot make " + fifo.string() + ": " + why);
    }
    fcntl(fifo_, F_SETPIPE_SZ, static_cast<int>(journal_piece_bytes));
    result_ = std::async(std::launch::async, [this, source_files] {
        Journalled result = read_journal([this](std::span<char> bytes) { return fill(bytes); });
        result.keep_what_fits(source_files);
        // After damage, the program must still be able to go on.
        for (std::array<char, 4096> rest{}; fill(rest);) {
        }
        return result;
    });
}

JournalReader::~JournalReader() {
    if (result_.valid()) {
        eventfd_write(ended_, 1);
        result_.wait();
    }
    close_all();
}

Journalled JournalReader::finish() {
    eventfd_write(ended_, 1);
    return result_.get();
}

bool JournalReader::fill(std::span<char> bytes) const {
    for (bool has_ended = false; !bytes.empty();) {
        if (const ssize_t got = read(fifo_, bytes.data(), bytes.size()); got > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(got));
        } else if (has_ended) {
            return false;
        } else {
            std::array<pollfd, 2> watched{{{fifo_, POLLIN, 0}, {ended_, POLLIN, 0}}};
            poll(watched.data(), watched.size(), -1);
            has_ended = watched[1].revents != 0;
        }
    }
    return true;
}

void JournalReader::close_all() const {
    close(fifo_);
    close(ended_);
}

} // namespace warpglass::run
