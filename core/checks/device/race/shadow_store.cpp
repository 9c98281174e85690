#include "core/checks/device/race/shadow_store.h"

#include "core/checks/device/memory/byte_set.h"

#include <algorithm>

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
        if (auto& page = region->second[number % region_pages]) {
            forget_in_page(page, at, stop);
        }
        at = stop;
    }
    if (bytes >= page_bytes) {
        recent_.fill({});
    }
}

void ShadowStore::forget_in_page(std::unique_ptr<Page>& page, Address start, Address end) {
    if (end - start == page_bytes) {
        page_bytes_in_use_ -= sizeof(Page) + (page->values ? sizeof(PageValues) : 0);
        page.reset();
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
    if (!page.values) {
        page.values = std::make_unique_for_overwrite<PageValues>();
        page_bytes_in_use_ += sizeof(PageValues);
    }
    return page.values->data() + address % page_bytes / line_bytes * line_bytes;
}

ShadowStore::Page& ShadowStore::find_page(std::uint64_t number) {
    std::unique_ptr<Page>& page = regions_[number / region_pages][number % region_pages];
    if (!page) {
        page = std::make_unique<Page>();
        page_bytes_in_use_ += sizeof(Page);
    }
    return *page;
}

void ShadowStore::add_chunk() {
    chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
}

} // namespace warpglass::checks::device
