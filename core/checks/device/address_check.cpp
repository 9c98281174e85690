#include "core/checks/device/address_check.h"

#include <cstring>

namespace warpglass::checks::device {
namespace {

constexpr Address null_reach = Address{1} << 24U;
constexpr std::uint64_t index_range = std::uint64_t{1} << 32U;

void note_access_kind(Finding& finding, AccessKind kind) {
    if (kind != AccessKind::read) {
        finding.facts["writes"] = "yes";
    }
    finding.facts["verb"] = finding.facts.contains("writes") ? "write" : "read";
}

} // namespace

void AddressCheck::before_launch(const events::HostLaunch& launch) {
    has_spoken_ = false;
    arguments_.clear();
    unknown_pages_.clear();
    for (std::size_t nth = 0; nth < launch.arguments.size(); ++nth) {
        const Bytes& bytes = launch.arguments[nth];
        for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
            Argument& argument = arguments_.emplace_back(Argument{.position = nth + 1});
            std::memcpy(&argument.value, &bytes[at], sizeof(Address));
        }
    }
}

void AddressCheck::on_stray(const ArrayAccess& access, std::uint64_t warp, Address start) {
    const AccessHead& head = access.head;
    Cause* verdict =
        head.space == events::Space::shared ? judge_shared(head, start) : judge_global(head);
    if (verdict == nullptr) {
        return;
    }
    Cause& cause = *verdict;
    has_spoken_ = true;
    if (cause.finding.buffer == head.buffer) {
        access.for_each_address([&](unsigned, Address address) {
            cause.cover(static_cast<std::int64_t>(address - start));
        });
    }
    note_access_kind(cause.finding, head.kind);
    cause.finding.facts.try_emplace("address", address_text(head.origin));
    report_.involve(cause, warp, head.lanes, &WarpSummary::out_of_bounds);
}

void AddressCheck::on_local_overrun(const LocalOverrun& overrun, std::uint64_t warp) {
    const LocalVariable& variable = *overrun.variable;
    has_spoken_ = true;
    Cause& cause = report_.cause({FindingKind::out_of_bounds, "local", overrun.line});
    if (cause.is_new()) {
        auto& facts = cause.finding.facts;
        facts["array"] = variable.name;
        facts["length"] = std::to_string(variable.bytes / variable.element_bytes);
        facts["element"] = variable.element;
        facts["index"] = std::to_string(element_index(overrun.offset, variable.element_bytes));
        cause.relate({overrun.line.file, variable.line}, "declared");
    }
    note_access_kind(cause.finding, overrun.kind);
    report_.involve(cause, warp, overrun.lanes, &WarpSummary::out_of_bounds);
}

Cause* AddressCheck::judge_shared(const AccessHead& head, Address start) {
    if (head.buffer == no_buffer) {
        return nullptr;
    }
    const Buffer& array = context_.buffers[head.buffer];
    if (head.origin - start < array.bytes && head.origin % head.size != 0) {
        return &misaligned(head, start);
    }
    if (array.bytes != report_.shape().dynamic_shared_bytes || head.origin < start) {
        return &outside(head, start);
    }
    Cause& cause = report_.cause({FindingKind::out_of_bounds,
                                  array.bytes == 0 ? "no-dynamic-shared" : "dynamic-shared",
                                  head.site.line, head.buffer});
    cause.finding.facts.try_emplace("shared_bytes", std::to_string(array.bytes));
    return &cause;
}

Cause* AddressCheck::judge_global(const AccessHead& head) {
    if (head.buffer == no_buffer) {
        return judge_unknown(head);
    }
    const Buffer& buffer = context_.buffers[head.buffer];
    if (head.origin - buffer.address >= buffer.bytes) {
        Cause* cause = judge_host_pointer(head);
        return cause != nullptr ? cause : &outside(head, buffer.address);
    }
    if (!buffer.freed) {
        return head.origin % head.size != 0 ? &misaligned(head, buffer.address)
                                            : &outside(head, buffer.address);
    }
    Cause& cause =
        report_.cause({FindingKind::use_after_free, "kernel", head.site.line, head.buffer});
    if (cause.is_new()) {
        cause.relate(buffer.freed_at, "freed");
    }
    return &cause;
}

Cause* AddressCheck::judge_unknown(const AccessHead& head) {
    constexpr Address page_bytes = 4096;
    if (unknown_pages_.contains(head.origin / page_bytes)) {
        return nullptr;
    }
    Cause* cause = judge_host_pointer(head);
    if (cause == nullptr) {
        cause = judge_wrapped_index(head);
    }
    if (cause == nullptr && head.origin < null_reach) {
        cause = &report_.cause({FindingKind::out_of_bounds, "null", head.site.line});
    }
    if (cause == nullptr) {
        unknown_pages_.insert(head.origin / page_bytes);
    }
    return cause;
}

// An index that is 2^32 too large was a negative one, made unsigned. One that is 2^32 too small was
// too large for an int.
Cause* AddressCheck::judge_wrapped_index(const AccessHead& head) {
    constexpr std::int64_t small_index = 1 << 20;
    for (const Argument& argument : arguments_) {
        const BufferId id = context_.buffers.containing(argument.value);
        if (id == no_buffer) {
            continue;
        }
        const Buffer& buffer = context_.buffers[id];
        const std::int64_t index = element_index(
            static_cast<std::int64_t>(head.origin - argument.value), buffer.element.size);
        const std::int64_t lowered = index - static_cast<std::int64_t>(index_range);
        const bool was_negative = lowered < 0 && lowered > -small_index;
        const bool was_large = index < 0 && index + index_range < buffer.count();
        if (!was_negative && !was_large) {
            continue;
        }
        Cause& cause =
            report_.cause({was_large ? FindingKind::integer_overflow : FindingKind::out_of_bounds,
                           was_large ? "index" : "unsigned-index", head.site.line, id});
        cause.finding.facts.try_emplace("index", std::to_string(index));
        cause.finding.facts.try_emplace("meant", was_large ? std::to_string(index + index_range)
                                                           : std::to_string(lowered));
        return &cause;
    }
    return nullptr;
}

// The host's own memory may lie right beside a managed buffer, so the arguments are asked first.
Cause* AddressCheck::judge_host_pointer(const AccessHead& head) {
    const Argument* closest = nullptr;
    for (const Argument& argument : arguments_) {
        if (argument.value <= head.origin &&
            (closest == nullptr || argument.value > closest->value)) {
            closest = &argument;
        }
    }
    const Buffer* nearest = head.buffer == no_buffer ? nullptr : &context_.buffers[head.buffer];
    const Address overrun_from = nearest != nullptr && nearest->address < head.origin
                                     ? nearest->address + nearest->bytes
                                     : 0;
    const bool was_passed = closest != nullptr && closest->value > overrun_from &&
                            head.origin - closest->value < index_range &&
                            context_.buffers.containing(closest->value) == no_buffer;
    if ((!was_passed && nearest != nullptr) || !context_.host_memory.is_mapped(head.origin)) {
        return nullptr;
    }
    Cause& cause = report_.cause(
        {FindingKind::host_pointer_on_device, was_passed ? "argument" : "stored", head.site.line});
    if (cause.is_new()) {
        if (was_passed) {
            cause.finding.facts["argument"] = std::to_string(closest->position);
        }
        if (const auto object = context_.host_memory.locate(head.origin)) {
            cause.finding.facts["object"] = object->name;
            cause.relate(object->allocated_at, "object");
        }
    }
    return &cause;
}

Cause& AddressCheck::misaligned(const AccessHead& head, Address start) {
    Cause& cause = report_.cause({FindingKind::misaligned_access, "", head.site.line, head.buffer});
    cause.finding.facts.try_emplace("size", std::to_string(head.size));
    cause.finding.facts.try_emplace("offset", std::to_string(head.origin - start));
    return cause;
}

Cause& AddressCheck::outside(const AccessHead& head, Address start) {
    const bool shared = head.space == events::Space::shared;
    const std::string_view past = shared ? "past-shared" : "past-end";
    return report_.cause({FindingKind::out_of_bounds, head.origin < start ? "before-start" : past,
                          head.site.line, head.buffer});
}

} // namespace warpglass::checks::device
