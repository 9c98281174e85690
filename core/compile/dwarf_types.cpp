#include "core/compile/dwarf_types.h"

#include <dwarf.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace warpglass::compile {
namespace {

constexpr unsigned most_pointers_in_a_variable = 64;
constexpr unsigned deepest_type = 16;

std::optional<std::uint64_t> number_in(Dwarf_Die die, unsigned attribute_name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die, attribute_name, &attribute), &number) != 0) {
        return std::nullopt;
    }
    return number;
}

// Without typedefs and qualifiers. None for void.
std::optional<Dwarf_Die> peeled(std::optional<Dwarf_Die> type) {
    Dwarf_Die bare;
    return type && dwarf_peel_type(&*type, &bare) == 0 ? std::optional{bare} : std::nullopt;
}

std::uint64_t bytes_of(Dwarf_Die type) {
    Dwarf_Word bytes = 0;
    return dwarf_aggregate_size(&type, &bytes) == 0 ? bytes : 0;
}

bool is_record(Dwarf_Die type) {
    const int tag = dwarf_tag(&type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

// Visits data members and base classes.
template <typename Visit> void for_each_member(Dwarf_Die record, Visit&& visit) {
    for_each_child(record, [&](Dwarf_Die member) {
        const int tag = dwarf_tag(&member);
        const auto type = type_of(member);
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) && type &&
            dwarf_hasattr(&member, DW_AT_external) == 0) {
            visit(member, *type, number_in(member, DW_AT_data_member_location).value_or(0));
        }
    });
}

Scalar integer_scalar(std::uint64_t bytes, bool is_signed) {
    const int width = std::countr_zero(std::clamp<std::uint64_t>(bytes, 1, 8));
    return static_cast<Scalar>(2 * width + (is_signed ? 1 : 0));
}

void collect_scalars(std::optional<Dwarf_Die> declared, unsigned depth, std::set<Scalar>& scalars) {
    auto type = peeled(declared);
    if (!type || depth > deepest_type) {
        return;
    }
    const char* name = dwarf_diename(&*type);
    const auto encoding = number_in(*type, DW_AT_encoding).value_or(DW_ATE_unsigned);
    if (const auto named = scalar_named(name != nullptr ? name : "")) {
        scalars.insert(*named);
    } else if (dwarf_tag(&*type) == DW_TAG_array_type) {
        collect_scalars(type_of(*type), depth + 1, scalars);
    } else if (is_record(*type)) {
        for_each_member(*type, [&](Dwarf_Die, Dwarf_Die member_type, std::uint64_t) {
            collect_scalars(member_type, depth + 1, scalars);
        });
    } else {
        scalars.insert(integer_scalar(bytes_of(*type),
                                      encoding == DW_ATE_signed || encoding == DW_ATE_signed_char));
    }
}

// GCC's names for integers are not those that people write.
std::string usual_spelling(const std::string& name) {
    static const std::map<std::string, std::string> spellings{
        {"short int", "short"},         {"short unsigned int", "unsigned short"},
        {"long int", "long"},           {"long unsigned int", "unsigned long"},
        {"long long int", "long long"}, {"long long unsigned int", "unsigned long long"}};
    const auto found = spellings.find(name);
    return found != spellings.end() ? found->second : name;
}

std::string type_name(std::optional<Dwarf_Die> type) {
    if (!type) {
        return "void";
    }
    if (const char* name = dwarf_diename(&*type)) {
        return usual_spelling(name);
    }
    if (is_record(*type)) {
        return "struct";
    }
    return type_name(type_of(*type)) + (dwarf_tag(&*type) == DW_TAG_pointer_type ? "*" : "");
}

struct PointerWalk {
    const std::function<bool(Dwarf_Die)>& is_learners;
    const PointerVisitor& visit;
    unsigned left = most_pointers_in_a_variable;

    void walk(Dwarf_Die declared, std::int64_t offset, const std::string& name, bool names_parts,
              unsigned depth) {
        auto type = peeled(declared);
        if (!type || left == 0 || depth > deepest_type) {
            return;
        }
        if (dwarf_tag(&*type) == DW_TAG_pointer_type) {
            --left;
            visit(offset, name, element_type_of(type_of(*type)));
        } else if (dwarf_tag(&*type) == DW_TAG_array_type) {
            walk_array(*type, offset, name, names_parts, depth);
        } else if (is_record(*type)) {
            const bool names_members = names_parts && is_learners(*type);
            for_each_member(*type, [&](Dwarf_Die member, Dwarf_Die member_type, std::uint64_t at) {
                const char* part = names_members ? dwarf_diename(&member) : nullptr;
                walk(member_type, offset + static_cast<std::int64_t>(at),
                     part != nullptr ? name + "." + part : name, names_members, depth + 1);
            });
        }
    }

    void walk_array(Dwarf_Die array, std::int64_t offset, const std::string& name, bool names_parts,
                    unsigned depth) {
        const auto element = type_of(array);
        const std::uint64_t stride = element ? bytes_of(*element) : 0;
        for (std::uint64_t i = 0; stride != 0 && i < bytes_of(array) / stride; ++i) {
            const unsigned before = left;
            walk(*element, offset + static_cast<std::int64_t>(i * stride),
                 names_parts ? name + "[" + std::to_string(i) + "]" : name, names_parts, depth + 1);
            if (left == before) {
                return;
            }
        }
    }
};

} // namespace

std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr) {
        return std::nullopt;
    }
    return type;
}

ElementType element_type_of(std::optional<Dwarf_Die> type) {
    auto bare = peeled(type);
    if (bare && dwarf_tag(&*bare) == DW_TAG_array_type) {
        return element_type_of(type_of(*bare));
    }
    const std::uint64_t bytes = bare ? bytes_of(*bare) : 0;
    if (bytes == 0) {
        return {};
    }
    std::set<Scalar> scalars;
    collect_scalars(bare, 0, scalars);
    const bool uniform = scalars.size() == 1 && bytes % size_of(*scalars.begin()) == 0;
    const Scalar mixed = bytes % 4 == 0 ? Scalar::u32 : Scalar::u8;
    // A library's alias (value_type, pointer) says less than the type behind it.
    std::string name = type_name(type);
    if (!is_record(*bare) && !scalar_named(name)) {
        name = type_name(bare);
    }
    return {name, static_cast<std::uint32_t>(bytes), uniform ? *scalars.begin() : mixed};
}

void for_each_pointer(Dwarf_Die type, const std::string& name,
                      const std::function<bool(Dwarf_Die)>& is_learners,
                      const PointerVisitor& visit) {
    PointerWalk{is_learners, visit}.walk(type, 0, name, true, 0);
}

} // namespace warpglass::compile
