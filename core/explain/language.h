// The language of the core's sentences. They are all data: see resources/explanations/README.md.
#pragma once

#include "core/explain/words/phrases.h"

#include <string>
#include <vector>

namespace warpglass::explain {

// One of the texts' phrases, filled in.
[[nodiscard]] std::string phrase(const std::string& name, const Facts& facts = {});

// An error, a remark or a label, which the layers below write in English.
[[nodiscard]] std::string translated(const std::string& message);

// From now on each text comes from the first of these ("de_AT", "de") that has it, or else is
// English. Throws InputError for a translation that is not in the format, and then changes nothing.
void use_languages(const std::vector<std::string>& languages);

} // namespace warpglass::explain
