// The processor's rounding mode and its handling of denormals, which belong to the learner's
// program.
#pragma once

#include <xmmintrin.h>

#include <cstdint>

namespace warpglass::sim {

// In the order of the processor's own numbers.
enum class Rounding : std::uint8_t { nearest, down, up, toward_zero };

[[nodiscard]] constexpr std::uint32_t float_control(Rounding rounding = Rounding::nearest,
                                                    bool flush_denormals = false) {
    constexpr std::uint32_t no_traps = 0x1f80;
    constexpr std::uint32_t flush_in_and_out = 0x8040;
    return no_traps | static_cast<std::uint32_t>(rounding) << 13U |
           (flush_denormals ? flush_in_and_out : 0);
}

class ScopedFloatControl {
public:
    explicit ScopedFloatControl(std::uint32_t control = float_control()) : before_(_mm_getcsr()) {
        _mm_setcsr(control);
    }
    ~ScopedFloatControl() { _mm_setcsr(before_); }
    ScopedFloatControl(const ScopedFloatControl&) = delete;
    ScopedFloatControl& operator=(const ScopedFloatControl&) = delete;

private:
    std::uint32_t before_;
};

} // namespace warpglass::sim
