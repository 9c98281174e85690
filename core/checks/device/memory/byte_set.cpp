#include "core/checks/device/memory/byte_set.h"

#include <algorithm>
#include <bit>

namespace warpglass::checks::device {

void ByteSet::reset(std::uint64_t size) {
    if (size != size_) {
        chunks_.clear();
    }
    for (auto& chunk : chunks_) {
        std::ranges::fill(chunk, 0);
    }
    size_ = size;
    count_ = 0;
}

void ByteSet::add(std::uint64_t start, std::uint64_t bytes) {
    if (full() || start >= size_) {
        return;
    }
    const std::uint64_t end = start + std::min(bytes, size_ - start);
    if (end - start == size_) {
        count_ = size_;
        return;
    }
    while (start < end) {
        const auto first = static_cast<unsigned>(start % 64);
        const auto count = static_cast<unsigned>(std::min<std::uint64_t>(64 - first, end - start));
        const std::uint64_t wanted = bit_range(first, count);
        std::uint64_t& bits = word_to_change(start / 64);
        if (const std::uint64_t fresh = wanted & ~bits; fresh != 0) {
            count_ += fresh == wanted ? count : static_cast<unsigned>(std::popcount(fresh));
            bits |= fresh;
        }
        start += count;
    }
}

std::uint64_t ByteSet::next(std::uint64_t start, std::uint64_t end, bool present) const {
    const std::uint64_t limit = std::min(end, size_);
    if (full()) {
        return present && start < limit ? start : end;
    }
    for (std::uint64_t at = start; at < limit; at = (at | 63U) + 1) {
        const std::uint64_t bits = (present ? word(at / 64) : ~word(at / 64)) >> (at % 64);
        if (bits != 0) {
            const std::uint64_t found = at + static_cast<unsigned>(std::countr_zero(bits));
            return found < limit ? found : end;
        }
    }
    return end;
}

std::uint64_t ByteSet::word(std::uint64_t index) const {
    const std::uint64_t chunk = index / chunk_words;
    return chunk < chunks_.size() && !chunks_[chunk].empty() ? chunks_[chunk][index % chunk_words]
                                                             : 0;
}

std::uint64_t& ByteSet::word_to_change(std::uint64_t index) {
    const std::uint64_t chunk = index / chunk_words;
    if (chunk >= chunks_.size()) {
        chunks_.resize(chunk + 1);
    }
    if (chunks_[chunk].empty()) {
        chunks_[chunk].resize(std::min(chunk_words, (size_ + 63) / 64 - chunk * chunk_words));
    }
    return chunks_[chunk][index % chunk_words];
}

} // namespace warpglass::checks::device
