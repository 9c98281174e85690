#include "core/checks/device/unwritten_read_check.h"

#include <algorithm>

namespace warpglass::checks::device {

bool is_all_written(const ArrayAccess& access, const ByteSet& written, Address start) {
    return std::ranges::all_of(access.spans, [&](const Span& span) {
        return written.has_all(access.head.origin + span.offset - start,
                               span.bytes(access.head.size));
    });
}

UnwrittenLanes find_unwritten(const ArrayAccess& access, unsigned part, const ByteSet& written,
                              Address start, const ElementType& element) {
    constexpr std::uint64_t likely_struct_bytes = 16;
    const AccessHead& head = access.head;
    UnwrittenLanes found{.part = part};
    if (head.kind == AccessKind::read && !head.uses_part(part)) {
        return found;
    }
    const std::uint64_t whole =
        element.name == ElementType{}.name ? likely_struct_bytes : element.size;
    access.for_each_address([&](unsigned lane, Address address) {
        const std::uint64_t offset = address - start + part * head.part_size();
        if (!written.has_any(offset, head.part_size())) {
            found.lanes |= lane_bit(lane);
            found.padding |= written.has_any(offset / whole * whole, whole) ? lane_bit(lane) : 0;
        }
    });
    return found;
}

void UnwrittenReadCheck::begin_block(std::uint64_t first_warp) {
    first_warp_ = first_warp;
    suspects_.clear();
    tainted_.clear();
    reads_.clear();
    merged_ = false;
}

void UnwrittenReadCheck::check_global(const ArrayAccess& access) {
    const Buffer& buffer = buffers_[access.head.buffer];
    const ByteSet& written = written_.bytes_of(access.head.buffer);
    if (buffer.library_owned || is_all_written(access, written, buffer.address)) {
        return;
    }
    for (unsigned part = 0; part < access.head.parts; ++part) {
        const UnwrittenLanes unwritten =
            find_unwritten(access, part, written, buffer.address, buffer.element);
        if (unwritten.lanes != 0) {
            on_unwritten(access, unwritten, buffer.address);
        }
    }
}

void UnwrittenReadCheck::on_unwritten(const ArrayAccess& access, const UnwrittenLanes& unwritten,
                                      Address start) {
    const AccessHead& head = access.head;
    const bool by_atomic = head.kind == AccessKind::atomic;
    // atomicAdd is in a header too, but what it is applied to is the learner's choice.
    if (head.site.in_library && !by_atomic) {
        return;
    }
    Origins origins;
    access.for_each_address([&](unsigned lane, Address address) {
        origins[lane] = {
            head.site.line, head.buffer, head.warp * warp_size + lane,
            static_cast<std::int64_t>(address - start + unwritten.part * head.part_size()),
            (unwritten.padding & lane_bit(lane)) != 0};
    });
    if (!by_atomic) {
        Reads& reads = reads_[{head.site.line, head.buffer, head.warp}];
        reads.lanes |= unwritten.lanes;
        for_each_lane(unwritten.lanes, [&](unsigned lane) {
            reads.low = std::min(reads.low, origins[lane].offset);
            reads.high = std::max(reads.high, origins[lane].offset);
        });
        suspect(head, unwritten.part, unwritten.lanes, origins);
    } else if (!code_.exchanges(head.site.id)) {
        convict(unwritten.lanes, origins, true);
    }
}

void UnwrittenReadCheck::follow_suspects(const ArrayAccess& access) {
    const AccessHead& head = access.head;
    if (head.kind == AccessKind::read) {
        on_load(access);
        return;
    }
    if (head.kind == AccessKind::write && head.space == events::Space::shared) {
        for (const Span& span : access.spans) {
            const Address start = head.origin + span.offset;
            tainted_.erase(tainted_.lower_bound(start),
                           tainted_.lower_bound(start + span.bytes(head.size)));
        }
    }
    LaneMask stored = 0;
    for (auto [each, end] = suspects_.equal_range(head.warp); each != end;) {
        Suspect& suspect = each->second;
        for (const LoadUse::Store& store : suspect.use->stores) {
            if (store.site == head.site.id) {
                const LaneMask lanes = on_store(access, suspect, store);
                merged_ |= !store.only_moved && (stored & lanes) != 0;
                stored |= lanes;
            }
        }
        each = suspect.lanes == 0 ? suspects_.erase(each) : std::next(each);
    }
}

void UnwrittenReadCheck::on_load(const ArrayAccess& access) {
    const AccessHead& head = access.head;
    for (auto [each, end] = suspects_.equal_range(head.warp); each != end; ++each) {
        Suspect& suspect = each->second;
        if (suspect.site == head.site.id && !suspect.use->accumulates) {
            suspect.lanes &= ~head.lanes;
        }
    }
    if (head.space != events::Space::shared || tainted_.empty()) {
        return;
    }
    for (unsigned part = 0; part < head.parts; ++part) {
        Origins origins;
        LaneMask lanes = 0;
        access.for_each_address([&](unsigned lane, Address address) {
            const auto taint = tainted_.find(address + part * head.part_size());
            if (taint != tainted_.end()) {
                origins[lane] = taint->second;
                lanes |= lane_bit(lane);
            }
        });
        if (lanes != 0) {
            suspect(head, part, lanes, origins);
        }
    }
}

// Gives the lanes that pass the suspicion on to shared memory.
LaneMask UnwrittenReadCheck::on_store(const ArrayAccess& access, Suspect& suspect,
                                      const LoadUse::Store& store) {
    const AccessHead& head = access.head;
    const bool travels_on = head.space == events::Space::shared && head.kind == AccessKind::write;
    LaneMask guilty = 0;
    access.for_each_address([&](unsigned lane, Address address) {
        if ((suspect.lanes & lane_bit(lane)) == 0) {
            return;
        }
        Origin origin = suspect.origins[lane];
        origin.padding &= store.only_moved;
        if (travels_on) {
            tainted_[address + store.part * head.part_size()] = origin;
        } else if (!origin.padding) {
            guilty |= lane_bit(lane);
        }
    });
    convict(guilty, suspect.origins, false);
    suspect.lanes &= ~guilty;
    return travels_on ? suspect.lanes & head.lanes : 0;
}

void UnwrittenReadCheck::suspect(const AccessHead& head, unsigned part, LaneMask lanes,
                                 const Origins& origins) {
    const LoadUse& use = code_.use_of_load(head.site.id, part);
    if (use.certain) {
        convict(lanes, origins, false);
        return;
    }
    if (use.stores.empty()) {
        return;
    }
    auto [known, end] = suspects_.equal_range(head.warp);
    known = std::find_if(known, end, [&](const auto& each) {
        return each.second.site == head.site.id && each.second.part == part;
    });
    if (known == end) {
        known = suspects_.emplace(head.warp, Suspect{head.site.id, part, &use});
    }
    Suspect& suspect = known->second;
    for_each_lane(lanes & ~suspect.lanes,
                  [&](unsigned lane) { suspect.origins[lane] = origins[lane]; });
    suspect.lanes |= lanes;
}

void UnwrittenReadCheck::convict(LaneMask lanes, const Origins& origins, bool by_atomic) {
    while (lanes != 0) {
        const Origin& first = origins[lowest_lane(lanes)];
        const bool shared = buffers_[first.buffer].kind == BufferKind::shared;
        const std::string_view plain = shared ? "shared" : "global";
        const std::string_view atomic = shared ? "shared-atomic" : "atomic";
        Cause& cause = report_.cause({FindingKind::uninitialized_read, by_atomic ? atomic : plain,
                                      first.line, first.buffer});
        LaneMask readers = 0;
        for_each_lane(lanes, [&](unsigned lane) {
            const Origin& origin = origins[lane];
            if (origin.line == first.line && origin.buffer == first.buffer &&
                origin.thread / warp_size == first.thread / warp_size) {
                cause.cover(origin.offset);
                readers |= lane_bit(origin.thread % warp_size);
                lanes &= ~lane_bit(lane);
            }
        });
        report_.involve(cause, first_warp_ + first.thread / warp_size, readers,
                        &WarpSummary::read_unwritten);
        if (merged_) {
            convict_all_like(first, cause);
        }
    }
}

void UnwrittenReadCheck::convict_all_like(const Origin& origin, Cause& cause) {
    const auto first = reads_.lower_bound({origin.line, origin.buffer, 0});
    const auto end = reads_.lower_bound({origin.line, origin.buffer, most_warps});
    for (auto each = first; each != end; ++each) {
        const Reads& reads = each->second;
        cause.cover(reads.low);
        cause.cover(reads.high);
        report_.implicate(cause, first_warp_ + std::get<2>(each->first), reads.lanes,
                          &WarpSummary::read_unwritten);
    }
    reads_.erase(first, end);
}

} // namespace warpglass::checks::device
