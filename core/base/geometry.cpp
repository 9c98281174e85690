#include "core/base/geometry.h"

#include <string_view>

namespace warpglass {
namespace {

std::string join_axes(Dim3 value, int rank, std::string_view separator) {
    std::string text = std::to_string(value.x);
    if (rank > 1) {
        text.append(separator).append(std::to_string(value.y));
    }
    if (rank > 2) {
        text.append(separator).append(std::to_string(value.z));
    }
    return text;
}

// Unlike Dim3::rank, this keeps an axis of 0, which is the whole point of such a shape.
int axes_to_show(Dim3 extent) {
    return extent.z != 1 ? 3 : (extent.y != 1 ? 2 : 1);
}

// A bare "(4, 4)" would be the comma operator, which learners copy.
std::string as_argument(Dim3 extent) {
    const int axes = axes_to_show(extent);
    return (axes > 1 ? "dim3" : "") + position_text(extent, axes);
}

} // namespace

std::string extent_text(Dim3 extent) {
    return join_axes(extent, axes_to_show(extent), " × ");
}

std::string position_text(Dim3 position, int rank) {
    const std::string axes = join_axes(position, rank, ", ");
    return rank > 1 ? "(" + axes + ")" : axes;
}

std::string launch_text(const LaunchShape& shape) {
    std::string text = "<<<" + as_argument(shape.grid) + ", " + as_argument(shape.block);
    if (shape.dynamic_shared_bytes != 0) {
        text += ", " + std::to_string(shape.dynamic_shared_bytes);
    }
    return text + ">>>";
}

} // namespace warpglass
