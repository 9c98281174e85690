// From a variable's type in DWARF to what a buffer of it should be shown as.
#pragma once

#include "core/base/values.h"

#include <elfutils/libdw.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace warpglass::compile {

// The type of a variable or member, or what a pointer or an array is of. None for void.
[[nodiscard]] std::optional<Dwarf_Die> type_of(Dwarf_Die die);

// Arrays count as their elements.
[[nodiscard]] ElementType element_type_of(std::optional<Dwarf_Die> type);

using PointerVisitor =
    std::function<void(std::int64_t offset, const std::string& name, const ElementType& pointee)>;

// Visits each pointer in an object. Members are named ("image.pixels") only in the learner's own
// types: the pointer inside a thrust::device_vector goes by the name of the vector.
void for_each_pointer(Dwarf_Die type, const std::string& name,
                      const std::function<bool(Dwarf_Die)>& is_learners,
                      const PointerVisitor& visit);

template <typename Visit> void for_each_child(Dwarf_Die parent, Visit&& visit) {
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        visit(child);
    }
}

} // namespace warpglass::compile
