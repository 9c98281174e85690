#include "tests/bench/workloads.h"

#include <fmt/format.h>

#include <array>

namespace warpglass::bench {
namespace {

std::string counting(int count, const char* type = "float") {
    return fmt::format("<size={} {} range=0:1:{}>\n", 4 * count, type, count - 1);
}

std::string unwritten(int count) {
    return fmt::format("<size={} noinit>\n", 4 * count);
}

std::string scalar(int value) {
    return fmt::format("<size=4 int> {}\n", value);
}

void square(int n, const float* in, float* out) {
    for (int i = 0; i < n; ++i) {
        out[i] = in[i] * in[i];
    }
}

void matrix_product(int n, const float* in, float* out) {
    for (int i = 0; i < n * n; ++i) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += in[i / n * n + k] * in[k * n + i % n];
        }
        out[i] = sum;
    }
}

void reduction(int n, const float* in, float* out) {
    for (int block = 0; block < n / 256; ++block) {
        float sum = 0;
        for (int i = 0; i < 256; ++i) {
            sum += in[block * 256 + i];
        }
        out[block] = sum;
    }
}

void histogram(int n, const float* in, float* out) {
    std::array<int, 256> bins{};
    for (int i = 0; i < n; ++i) {
        ++bins[static_cast<unsigned>(in[i]) * 2654435761U >> 24U];
    }
    std::copy(bins.begin(), bins.end(), out);
}

void stencil(int n, const float* in, float* out) {
    for (int y = 0; y < n; ++y) {
        for (int x = 0, i = y * n; x < n; ++x, ++i) {
            const bool inside = x > 0 && y > 0 && x < n - 1 && y < n - 1;
            out[i] =
                inside ? 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) : in[i];
        }
    }
}

int escape_steps(float c_real, float c_imaginary) {
    float real = 0;
    float imaginary = 0;
    int step = 0;
    for (; step < 256 && real * real + imaginary * imaginary < 4; ++step) {
        const float next = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next;
    }
    return step;
}

void mandelbrot(int n, const float*, float* out) {
    for (int y = 0; y < n; ++y) {
        for (int x = 0; x < n; ++x) {
            out[y * n + x] = escape_steps(3.0F * x / n - 2, 3.0F * y / n - 1.5F);
        }
    }
}

} // namespace

std::vector<Workload> workloads() {
    return {
        {"square", 2'359'296, 1, [](int n) { return counting(n) + unwritten(n); }, square},
        {"matrix_product", 144, 2,
         [](int n) { return counting(n * n) + counting(n * n) + unwritten(n * n) + scalar(n); },
         matrix_product},
        {"reduction", 368'640, 1, [](int n) { return counting(n) + unwritten(n / 256); },
         reduction},
        {"histogram", 917'504, 1, [](int n) { return counting(n, "uint") + counting(256, "uint"); },
         histogram},
        {"stencil", 944, 2, [](int n) { return counting(n * n) + unwritten(n * n) + scalar(n); },
         stencil},
        {"mandelbrot", 320, 2, [](int n) { return unwritten(n * n) + scalar(n); }, mandelbrot},
    };
}

} // namespace warpglass::bench
