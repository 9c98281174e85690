#include "app/gui/outputs/value_series.h"

#include "app/gui/common/text.h"

#include <algorithm>
#include <map>

namespace warpglass::gui {
namespace {

// `Output` pointers lead into the recording, so a series with other values still keeps that too.
template <typename Extra> struct OwnedValues {
    std::shared_ptr<const void> earlier;
    Extra extra;
};

QString type_of(const Buffer& buffer) {
    return qt_text(buffer.element.name) + '[' + QString::number(buffer.count()) + ']';
}

picture::ValueSource values_of(const Output& output, std::shared_ptr<const void> owner) {
    return {std::move(owner),
            std::max<std::uint64_t>(output.count, output.actual.size()),
            {output.actual.type, output.actual.bytes},
            {output.expected.type, output.expected.bytes},
            output.wrong_indices};
}

ValueSeries series_of_output(const std::shared_ptr<const Recording>& recording,
                             const Output& output) {
    return {.name = qt_text(output.name),
            .type = output.buffer ? type_of(recording->buffers.at(*output.buffer)) : QString(),
            .buffer = output.buffer,
            .output = &output,
            .standard = ValueSeries::Standard::expected,
            .values = values_of(output, recording),
            .remark = prose_text(output.remark)};
}

ValueSeries series_of_buffer(const std::shared_ptr<const Recording>& recording, BufferId id) {
    const Buffer& buffer = recording->buffers[id];
    const picture::ValueSpan contents{buffer.element.scalar, buffer.contents};
    ValueSeries series{.name = qt_text(buffer.name),
                       .type = type_of(buffer),
                       .buffer = id,
                       .values = {recording, contents.size(), contents}};
    if (buffer.kind == BufferKind::shared) {
        series.type = "__shared__ " + series.type;
        series.block = 0;
    } else if (buffer.contents.size() < buffer.bytes) {
        series.remark = ValueSeries::tr("The recording holds %1 of its %2 values.")
                            .arg(count_text(contents.size()),
                                 count_text(buffer.bytes / size_of(contents.type)));
    }
    return series;
}

QString remark_on(inspect::Contents::State state, const ValueSeries& series) {
    using State = inspect::Contents::State;
    switch (state) {
    case State::partial:
        return ValueSeries::tr("Some writes are past the recording's budget, and are missing.");
    case State::unknown:
        return ValueSeries::tr("These values are past the recording's budget.");
    case State::not_allocated:
        return series.block ? ValueSeries::tr("No block has used %1 yet.").arg(series.name)
                            : ValueSeries::tr("%1 is not allocated yet.").arg(series.name);
    case State::freed:
        return ValueSeries::tr("%1 has been freed.").arg(series.name);
    case State::exact:
        break;
    }
    return {};
}

std::vector<Access> accesses_of_step(const Inspection& inspection, const inspect::Moment& moment) {
    std::vector<Access> accesses;
    const LaunchId launch = moment.launch.value_or(0);
    const auto order = inspection.timeline()->order(launch);
    const std::uint32_t first = moment.tick == 0 ? 0 : order->ticks()[moment.tick - 1].records_end;
    for (std::uint32_t record = first; record < order->ticks()[moment.tick].records_end; ++record) {
        std::ranges::move(accesses_in(*inspection.recording(), launch, record),
                          std::back_inserter(accesses));
    }
    return accesses;
}

} // namespace

bool ValueSeries::is_checked(std::uint64_t index) const {
    return output != nullptr && !rewound && index < output->count;
}

QString ValueSeries::text(picture::Aspect aspect, std::uint64_t index, bool hexadecimal) const {
    const std::string number = values.text(aspect, index, hexadecimal);
    return number.empty() ? "–" : qt_text(number);
}

QString ValueSeries::wrong_icon() const {
    return standard == Standard::other_run ? "unequal" : "cross";
}

std::uint64_t ValueSeries::next_wrong(std::optional<std::uint64_t> from, bool backwards) const {
    const std::span<const std::uint64_t> wrong = values.wrong;
    if (backwards) {
        const auto found = from ? std::ranges::lower_bound(wrong, *from) : wrong.begin();
        return found == wrong.begin() ? wrong.back() : *(found - 1);
    }
    const auto found = from ? std::ranges::upper_bound(wrong, *from) : wrong.end();
    return found == wrong.end() ? wrong.front() : *found;
}

ValueSeries ValueSeries::holding(inspect::Contents contents, bool at_the_end) const {
    using Owned = OwnedValues<inspect::Contents>;
    const auto owned = std::make_shared<const Owned>(Owned{values.owner, std::move(contents)});
    ValueSeries series = *this;
    series.rewound = !at_the_end;
    series.remark = remark_on(owned->extra.state, series);
    series.values.owner = owned;
    series.values.actual.bytes = owned->extra.bytes;
    series.values.unwritten = owned->extra.unwritten.empty() ? nullptr : &owned->extra.unwritten;
    series.values.wrong = {};
    const std::uint64_t held = series.values.actual.size();
    series.values.count = held == 0 || values.count == 0 ? held : values.count;
    return series;
}

ValueSeries ValueSeries::held_against(Output both) const {
    using Owned = OwnedValues<Output>;
    const auto owned = std::make_shared<const Owned>(Owned{values.owner, std::move(both)});
    ValueSeries series = *this;
    series.output = &owned->extra;
    series.standard = Standard::other_run;
    series.values = values_of(owned->extra, owned);
    series.remark.clear();
    return series;
}

std::vector<ValueSeries> series_of(const std::shared_ptr<const Recording>& recording) {
    constexpr std::size_t most_series = 1000;
    std::vector<ValueSeries> all;
    for (const Output& output : recording->outputs) {
        if (!output.is_text) {
            all.push_back(series_of_output(recording, output));
        }
    }
    for (BufferId id = 0; id < recording->buffers.size() && all.size() < most_series; ++id) {
        const Buffer& buffer = recording->buffers[id];
        const bool is_output = std::ranges::any_of(
            recording->outputs, [&](const Output& output) { return output.buffer == id; });
        const bool has_values = !buffer.library_owned && (buffer.kind != BufferKind::device_heap ||
                                                          !buffer.contents.empty());
        if (!is_output && has_values) {
            all.push_back(series_of_buffer(recording, id));
        }
    }
    std::map<QString, int> namesakes;
    for (ValueSeries& series : all) {
        const int earlier = namesakes[series.name]++;
        series.key = earlier == 0 ? series.name : series.name + '#' + QString::number(earlier + 1);
    }
    return all;
}

std::vector<Touch> touches_of(const Inspection& inspection, const ValueSeries& series) {
    const std::optional<inspect::Moment>& moment = inspection.moment();
    const bool of_step = moment && moment->launch && inspection.thread() == nullptr &&
                         inspection.element() == nullptr;
    const std::vector<Access> stepped =
        of_step ? accesses_of_step(inspection, *moment) : std::vector<Access>();
    const auto size = static_cast<std::int64_t>(size_of(series.values.actual.type));
    const SelectedElement* element = inspection.element();
    std::vector<Touch> touches;
    for (const Access& access : of_step ? stepped : inspection.accesses()) {
        if (access.buffer != series.buffer || access.offset < 0 ||
            static_cast<std::uint64_t>(access.offset / size) >= series.values.count ||
            series.block.value_or(access.thread.block) != access.thread.block ||
            (moment &&
             access.record >= inspection.timeline()->records_done(*moment, access.launch))) {
            continue;
        }
        const std::int64_t first = (element != nullptr ? element->offset : access.offset) / size;
        const std::int64_t last =
            element != nullptr ? first : (access.offset + access.size - 1) / size;
        for (auto index = static_cast<std::uint64_t>(first);
             index <= static_cast<std::uint64_t>(last) && index < series.values.count; ++index) {
            touches.push_back({access.launch, access.thread, index, access.kind});
        }
    }
    return touches;
}

} // namespace warpglass::gui
