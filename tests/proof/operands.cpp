#include "tests/proof/operands.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <random>

namespace warpglass::proof {
namespace {

constexpr std::size_t values_per_type = 192;

struct FloatFormat {
    int exponent_bits = 0;
    int fraction_bits = 0;

    [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    [[nodiscard]] std::uint64_t unit() const { return std::uint64_t{1} << fraction_bits; }
    [[nodiscard]] std::uint64_t sign() const { return unit() << exponent_bits; }
    [[nodiscard]] std::uint64_t infinity() const { return sign() - unit(); }
    // Held to the format's normal numbers.
    [[nodiscard]] std::uint64_t power(int exponent) const {
        return unit() * static_cast<unsigned>(std::min(std::max(exponent + bias(), 1), 2 * bias()));
    }
};

const std::map<std::string, FloatFormat> float_formats{
    {"f16", {5, 10}}, {"bf16", {8, 7}}, {"f32", {8, 23}}, {"f64", {11, 52}}};

std::vector<std::uint64_t> float_edges(const FloatFormat& format) {
    const std::uint64_t minus = format.sign();
    const std::uint64_t unit = format.unit();
    const std::uint64_t one = format.power(0);
    const std::uint64_t infinity = format.infinity();
    std::vector<std::uint64_t> values{one + 1,
                                      minus | (one + 2),
                                      format.power(-2) + unit / 3,
                                      0,
                                      infinity,
                                      infinity + unit / 2 + 5,
                                      minus | (unit - 1),
                                      infinity - 1,
                                      minus,
                                      one,
                                      minus | infinity,
                                      1,
                                      unit,
                                      minus | one,
                                      format.power(-1),
                                      format.power(-format.fraction_bits - 1),
                                      one - 1,
                                      minus | (infinity + 1),
                                      minus | (infinity - 1),
                                      format.power(1) + unit / 2};
    // Ties, and the two sides of each integer type's and narrower float's limits.
    values.insert(values.end(), {one + unit / 2, format.power(1) + unit / 4,
                                 minus | format.power(-1), minus | (one + unit / 2)});
    for (const int exponent : {7, 8, 15, 16, 24, 31, 32, 63, 64, 128, -14, -24, -25, -126, -149}) {
        const std::uint64_t power = format.power(exponent);
        values.insert(values.end(), {power, power - 1, minus | power, minus | (power + 1)});
    }
    for (const int kept_bits : {7, 10, 23}) {
        const std::uint64_t half_step = unit >> (kept_bits + 1);
        values.insert(values.end(), {one + half_step, one + 3 * half_step, one + half_step + 1});
    }
    std::mt19937_64 random(1);
    while (values.size() < values_per_type) {
        const std::uint64_t bits = random();
        const int exponent = static_cast<int>(random() % 12) - 6;
        values.push_back(format.power(exponent) | (bits & (minus | (unit - 1))));
    }
    return values;
}

std::vector<std::uint64_t> integer_edges(unsigned bits) {
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - bits);
    const std::uint64_t top = all / 2 + 1;
    std::vector<std::uint64_t> values{0x9e3779b97f4a7c15,
                                      0,
                                      all,
                                      top,
                                      top - 1,
                                      1,
                                      0x0123456789abcdef,
                                      7,
                                      all - 6,
                                      2,
                                      top + 1,
                                      all - 1,
                                      all >> (bits / 2),
                                      (all >> (bits / 2)) + 1,
                                      0x800000,
                                      0xffffff};
    for (const unsigned place : {7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54}) {
        const std::uint64_t power = std::uint64_t{1} << place;
        values.insert(values.end(), {power, power - 1, power + 1, power + 3, -power, -power - 1});
    }
    std::mt19937_64 random(1);
    while (values.size() < values_per_type) {
        const std::uint64_t value = random();
        values.push_back(value >> (random() % 64));
    }
    for (std::uint64_t& value : values) {
        value &= all;
    }
    return values;
}

std::vector<std::uint64_t> pairs_of(const std::vector<std::uint64_t>& halves) {
    std::vector<std::uint64_t> pairs;
    pairs.reserve(halves.size());
    for (std::size_t index = 0; index < halves.size(); ++index) {
        pairs.push_back(halves[index] | halves[(index * 5 + 1) % halves.size()] << 16U);
    }
    return pairs;
}

} // namespace

unsigned register_bits(const std::string& type) {
    if (type == "pred") {
        return 1;
    }
    if (type.ends_with("8") || type.ends_with("16")) {
        return 16;
    }
    return type.ends_with("64") ? 64 : 32;
}

std::vector<std::uint64_t> edge_values(const std::string& type) {
    static const std::map<std::string, std::vector<std::uint64_t>> listed{
        {"pred", {0, 1}},
        {"lane", {0, 1, 7, 16, 30, 31}},
        {"field", {0, 5, 31, 32, 63, 255, 1, 16, 33, 64}},
        {"count", {0, 1, 31, 32, 33, 64, 0xffffffff, 5, 15, 16, 17, 63, 65, 256, 0x10001}}};
    if (listed.contains(type)) {
        return listed.at(type);
    }
    if (type.ends_with("x2")) {
        return pairs_of(edge_values(type.substr(0, type.size() - 2)));
    }
    return float_formats.contains(type) ? float_edges(float_formats.at(type))
                                        : integer_edges(register_bits(type));
}

double float_value(const std::string& type, std::uint64_t bits) {
    const FloatFormat& format = float_formats.at(type);
    const std::uint64_t magnitude = bits & (format.sign() - 1);
    const double sign = (bits & format.sign()) != 0 ? -1 : 1;
    if (magnitude >= format.infinity()) {
        return magnitude > format.infinity() ? std::numeric_limits<double>::quiet_NaN()
                                             : sign * std::numeric_limits<double>::infinity();
    }
    const int exponent = static_cast<int>(magnitude / format.unit());
    const std::uint64_t digits = magnitude % format.unit() + (exponent != 0 ? format.unit() : 0);
    return sign * std::ldexp(static_cast<double>(digits),
                             std::max(exponent, 1) - format.bias() - format.fraction_bits);
}

} // namespace warpglass::proof
