#include "core/checks/device/race/shadow_store.h"

#include "core/checks/device/memory/byte_set.h"

#include <algorithm>
#include <utility>

namespace warpglass::checks::device {

void ShadowStore::clear() {
    used_ = 0;
    free_ = ShadowLine::none;
    if (++generation_ == 0) {
        release();
    }
}

void ShadowStore::release() {
    *this = ShadowStore();
}

void ShadowStore::forget(Address start, std::uint64_t bytes) {
    const Address end = start + bytes;
    for (Address at = start; at < end;) {
        const std::uint64_t number = at / page_bytes;
        const auto region = regions_.find(number / region_pages);
        if (region == regions_.end()) {
            at = (number / region_pages + 1) * region_pages * page_bytes;
            continue;
        }
        const Address stop = std::min(end, (number + 1) * page_bytes);
        if (Page*& page = region->second[number % region_pages]) {
            forget_in_page(page, at, stop);
        }
        at = stop;
    }
    if (bytes >= page_bytes) {
        recent_.fill({});
    }
}

void ShadowStore::forget_in_page(Page*& page, Address start, Address end) {
    if (end - start == page_bytes) {
        page->lines = {};
        spare_pages_.push_back(std::exchange(page, nullptr));
        return;
    }
    for (Address at = start; at < end; at = (at / line_bytes + 1) * line_bytes) {
        ShadowLine& line = line_at(at);
        const auto first = static_cast<unsigned>(at % line_bytes);
        const std::uint64_t gone = bit_range(
            first, static_cast<unsigned>(std::min<Address>(line_bytes - first, end - at)));
        line.crowded = 0;
        for (std::uint32_t* link = &line.first; *link != ShadowLine::none;) {
            Touch& touch = (*this)[*link];
            touch.bytes &= ~gone;
            if (touch.bytes == 0) {
                unlink(*link);
            } else {
                link = &touch.next;
            }
        }
    }
}

std::uint8_t* ShadowStore::values_at(Address address) {
    Page& page = page_at(address);
    if (page.values == nullptr) {
        page.values = slabs_.make<PageValues>();
    }
    return page.values->data() + address % page_bytes / line_bytes * line_bytes;
}

ShadowStore::Page& ShadowStore::find_page(std::uint64_t number) {
    Page*& page = regions_[number / region_pages][number % region_pages];
    if (page == nullptr && spare_pages_.empty()) {
        page = slabs_.make<Page>();
    } else if (page == nullptr) {
        page = spare_pages_.back();
        spare_pages_.pop_back();
    }
    return *page;
}

void ShadowStore::add_chunk() {
    chunks_.push_back(slabs_.make<Chunk>());
}

} // namespace warpglass::checks::device
