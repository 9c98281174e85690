// Sorts many runs of one program by what they gave, which shows what a race can do.
#pragma once

#include "core/experiment/outcome.h"

#include <vector>

namespace warpglass::experiment {

// The runs that gave one and the same result.
struct SeedGroup {
    std::vector<std::uint64_t> seeds;
    Outcome outcome;   // of the first of them
    std::string label; // what tells it from the others: "value[0] = 20"
};

class SeedTally {
public:
    // A result is what was compared with expected values; or else what was copied back and printed.
    void add(const Recording& recording);

    [[nodiscard]] std::size_t runs() const { return runs_; }
    // The most frequent first.
    [[nodiscard]] std::vector<SeedGroup> groups() const;

private:
    // A buffer or the printed text. Only its start is kept, for the label.
    struct Part {
        std::string name;
        Values values;
        std::vector<std::string> lines;

        [[nodiscard]] std::size_t size() const { return values.size() + lines.size(); }
        [[nodiscard]] std::string text(std::size_t index) const;
    };
    struct Kept {
        SeedGroup group;
        std::size_t fingerprint = 0;
        std::vector<Part> parts;
    };
    struct Spot {
        std::size_t part = 0;
        std::size_t index = 0;
    };
    using Members = std::vector<std::size_t>; // indices into kept_
    struct Labels {
        std::vector<std::string> texts;
        std::vector<Members> alike; // those that share a text
    };

    [[nodiscard]] static Kept kept_of(const Recording& recording);
    [[nodiscard]] static std::string text_at(const Kept& kept, Spot spot);
    [[nodiscard]] std::vector<Spot> telling_spots(const Members& members,
                                                  std::size_t most_values) const;
    [[nodiscard]] Labels labels(std::size_t rounds, std::size_t values_a_round) const;

    std::vector<Kept> kept_;
    std::size_t runs_ = 0;
};

} // namespace warpglass::experiment
