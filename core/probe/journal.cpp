#include "core/probe/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace warpglass::probe {

Journal::Journal(const std::filesystem::path& file)
    : file_(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {}

void Journal::add_bytes(Entry entry, std::uint32_t index, std::span<const std::uint8_t> bytes) {
    add(entry, index, bytes.size());
    flush();
    write_all(bytes.data(), bytes.size());
}

void Journal::flush() {
    write_all(pending_.data(), pending_.size());
    pending_.clear();
}

void Journal::write_all(const void* data, std::size_t size) const {
    const int programs_errno = errno;
    for (const char* next = static_cast<const char*>(data); size != 0;) {
        const ssize_t written = write(file_, next, size);
        if (written < 0 && errno != EINTR) {
            throw std::system_error(errno, std::generic_category(),
                                    "cannot write the run's journal");
        }
        next += std::max<ssize_t>(written, 0);
        size -= static_cast<std::size_t>(std::max<ssize_t>(written, 0));
    }
    errno = programs_errno;
}

} // namespace warpglass::probe
