#!/usr/bin/env python3
"""Prints a CUDA program of random kernels: random_kernels.py SEED.

Each kernel has one right answer, which it prints as checksums. It is free of races by construction:
a thread writes only its own cells, reads its neighbours' only between barriers, and otherwise shares
memory through integer atomics whose results it ignores. Nothing in it is undefined in C++.
"""

import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

KERNELS = 8
Item = TypeVar("Item")

PRELUDE = """\
#include <cstdio>
#include <cstring>
typedef unsigned int u32;
typedef unsigned long long u64;
struct Result { u32 narrow; float single; u64 wide; double twice; };

__constant__ u32 table[8] = {3, 0x80000000u, 77, 0xffffffffu, 1u << 24, 0, 12345, 0x7fffffffu};

__device__ __noinline__ u32 descend(u32 value, u32 depth) {
    if (depth == 0) return value;
    return value & 1 ? descend(value >> 1, depth - 1) + depth : descend(value * 3 + 1, depth - 1) ^ value;
}
__device__ __noinline__ Result turn(Result in, u32 by) {
    return {in.narrow + by, -in.single, in.wide ^ by, in.twice};
}
__device__ int quotient(int a, int b) { return b == 0 || b == -1 ? a : a / b; }
__device__ float tame(float x) { return fabsf(x) < 1e6f ? x : 0.75f; }
__device__ double tame(double x) { return fabs(x) < 1e12 ? x : 0.75; }

template <typename Kernel> void run(const char* name, Kernel kernel, dim3 grid, dim3 block) {
    static Result results[1024];
    u32 totals[8] = {};
    const u32 count = grid.x * grid.y * block.x * block.y * block.z;
    Result* device_results;
    u32* device_totals;
    cudaMalloc(&device_results, sizeof results);
    cudaMalloc(&device_totals, sizeof totals);
    cudaMemset(device_results, 0, sizeof results);
    cudaMemset(device_totals, 0, sizeof totals);
    kernel<<<grid, block>>>(device_results, device_totals);
    const int error = cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
    cudaMemcpy(totals, device_totals, sizeof totals, cudaMemcpyDeviceToHost);
    cudaFree(device_results);
    cudaFree(device_totals);
    u64 sums[5] = {};
    const auto mix = [](u64& sum, const auto& value) {
        u64 bits = 0;
        memcpy(&bits, &value, sizeof value);
        sum = (sum ^ bits ^ sum >> 29) * 0x100000001b3ull;
    };
    for (u32 i = 0; i < count; ++i) {
        mix(sums[0], results[i].narrow);
        mix(sums[1], results[i].wide);
        mix(sums[2], results[i].single);
        mix(sums[3], results[i].twice);
    }
    for (u32 total : totals) mix(sums[4], total);
    printf("%s error %d narrow %08x wide %08x single %08x double %08x atomics %08x\\n", name, error,
           u32(sums[0] >> 24), u32(sums[1] >> 24), u32(sums[2] >> 24), u32(sums[3] >> 24), u32(sums[4] >> 24));
}
"""

OPENING = """\
    __shared__ u32 tile[256];
    const u32 size = blockDim.x * blockDim.y * blockDim.z;
    const u32 t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const u32 id = (blockIdx.y * gridDim.x + blockIdx.x) * size + t;
    const u32 live = size - t / 32 * 32 >= 32 ? ~0u : (1u << size % 32) - 1;
    u32 a = id * 2654435761u, b = t ^ 0x5bd1e995u, c = id, local[8] = {t, 1, a, 3, b};
    u64 p = a * 0x9e3779b97f4a7c15ull, q = id;
    float x = id * 0.37f - 20, y = 1.0f / (t + 3);
    double z = 0.1 * id;
    tile[t] = a;
"""

# Each hole is filled with an expression: U a u32, L a u64, F a float, D a double, C a condition.
LEAVES = {
    "U": ["a", "b", "c", "a", "b", "c", "t", "id", "blockIdx.x", "tile[t]", "7u", "0x80000001u"],
    "L": ["p", "q", "0xfedcba9876543210ull"],
    "F": ["x", "y", "x", "y", "1.7f", "0.001f"],
    "D": ["z", "z", "0.3"],
    "C": ["(t & 1)", "(a & 4)", "(t < 40)", "(b % 3 == 0)", "(blockIdx.x == 1)"],
}
FORMS = {
    "U": [
        "(@U + @U)", "(@U - @U)", "(@U * @U)", "(@U ^ @U)", "(@U & @U)", "(@U | @U)", "(~@U)",
        "(@U << (@U & 31))", "(@U >> (@U & 31))", "u32(int(@U) >> (@U & 31))", "(@U / (@U | 1))",
        "(@U % (@U % 97 + 1))", "(@U / 10)", "u32(int(@U) % 12)", "u32(quotient(@U, @U))",
        "min(@U, @U)", "u32(max(int(@U), int(@U)))", "__umulhi(@U, @U)", "u32(__popc(@U))",
        "u32(__clz(@U))", "u32(__ffs(@U))", "__brev(@U)", "__byte_perm(@U, @U, @U & 0x7777)",
        "__funnelshift_l(@U, @U, @U)", "u32(short(@U))", "u32((signed char)(@U))",
        "u32((unsigned char)(@U))", "(@C ? @U : @U)", "local[@U & 7]", "table[@U & 7]",
        "u32(@L >> 32)", "u32(@L)", "descend(@U, @U & 3)",
    ],
    "L": [
        "(@L + @L)", "(@L * @L)", "(@L - @U)", "(@L ^ @L)", "(u64(@U) * @U)", "u64(int(@U))",
        "(@L << (@U & 63))", "u64((long long)(@L) >> (@U & 63))", "(@L / (@L | 1))", "(@L % 1000003)",
        "__umul64hi(@L, @L)", "(@C ? @L : @L)",
    ],
    "F": [
        "(@F + @F)", "(@F - @F)", "(@F * @F)", "(@F * @F + @F)", "(@F / (fabsf(@F) + 1))",
        "sqrtf(fabsf(@F))", "fminf(@F, @F)", "floorf(@F)", "(-@F)", "float(int(@U) >> 20)",
        "float(@D)", "(@C ? @F : @F)", "__fadd_rz(@F, @F)",
    ],
    "D": [
        "(@D + @D)", "(@D * @D)", "(@D - @D * @D)", "(@D / (fabs(@D) + 2))", "sqrt(fabs(@D))",
        "double(@F)", "double(@L >> 44)", "rint(@D)",
    ],
    "C": [
        "(@U < @U)", "(int(@U) >= int(@U))", "((@U & 3) == 1)", "(@L > @L)", "(@C && @C)",
        "(@C || @C)", "(!@C)",
    ],
}
# For any lanes that happen to be there.
STATEMENTS = [
    "a += @U;", "b ^= @U;", "c = c * 5 + @U;", "a = @U;", "p += @L;", "q ^= @L;", "x = tame(@F);",
    "y = tame(y + @F);", "z = tame(@D);", "local[@U & 7] = @U;", "tile[t] += @U;",
    "atomicAdd(&totals[@U & 3], @U);", "atomicMax(&totals[4], @U);", "atomicXor(&totals[5], @U);",
    "{ const Result r = turn({a, x, p, z}, @U); a = r.narrow; x = r.single; q += r.wide; }",
]
# Only where the whole block is known to arrive.
MEETINGS = [
    "{ __syncthreads(); const u32 got = tile[@U % size]; __syncthreads(); b += got; }",
    "{ __syncthreads(); atomicAdd(&tile[a % size], c); __syncthreads(); }",
    "c += __syncthreads_count(@C);", "a ^= __syncthreads_or(@C);", "b += __ballot_sync(live, @C);",
    "a += __shfl_sync(live, @U, b % __popc(live));", "p ^= __shfl_up_sync(live, @L, 3);",
    "c ^= __match_any_sync(live, @U & 3);", "b -= __reduce_add_sync(live, @U);",
    "{ const bool in = @C; const u32 mask = __ballot_sync(live, in);"
    " if (in) a += __shfl_sync(mask, b, __ffs(mask) - 1); }",
]
SHAPES = ["3, 64", "2, 96", "dim3(2, 2), dim3(8, 5)", "2, dim3(4, 4, 5)", "4, 33", "1, 256", "5, 7"]


class Writer:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._loops = 0

    def _below(self, limit: int) -> int:
        # random() is the one method whose sequence Python promises to keep.
        return int(self._random.random() * limit)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self._below(len(items))]

    def fill(self, form: str, depth: int = 2) -> str:
        first, *holes = form.split("@")
        return first + "".join(self._expression(hole[0], depth) + hole[1:] for hole in holes)

    def _expression(self, kind: str, depth: int) -> str:
        if depth == 0 or self._below(4) == 0:
            return self.pick(LEAVES[kind])
        return self.fill(self.pick(FORMS[kind]), depth - 1)

    def block(self, count: int, depth: int, together: bool) -> str:
        return "".join(self._statement(depth, together) + "\n" for _ in range(count))

    def _statement(self, depth: int, together: bool) -> str:
        writers: list[Callable[[], str]] = [lambda: self.fill(self.pick(STATEMENTS))] * 6
        if depth > 0:
            writers += [lambda: self._branch(depth), lambda: self._loop(depth), lambda: self._switch(depth)]
        if together:
            writers += [lambda: self.fill(self.pick(MEETINGS), 2)] * 3
        if together and depth > 0:
            writers.append(lambda: f"{self._counted('3')} {{\n{self.block(3, depth - 1, True)}}}")
        return self.pick(writers)()

    def _counted(self, bound: str) -> str:
        self._loops += 1
        index = f"i{self._loops}"
        return f"for (u32 {index} = 0, {index}_end = {bound}; {index} < {index}_end; ++{index})"

    def _branch(self, depth: int) -> str:
        condition = self.fill("@C", 2)
        return f"if ({condition}) {{\n{self._part(depth)}}} else {{\n{self._part(depth)}}}"

    def _loop(self, depth: int) -> str:
        head = self._counted(self.fill("@U % 6", 1))
        jump = self.fill(self.pick(["if (@C) break;", "if (@C) continue;", ""]), 2)
        return f"{head} {{\n{self._part(depth)}{jump}\n{self._part(depth)}}}"

    def _switch(self, depth: int) -> str:
        head = self.fill("switch (@U % 6)", 1)
        cases = (f"case {n}: {self.block(1, depth - 1, False)}{self.pick(['break;', ''])}\n" for n in range(4))
        return f"{head} {{\n{''.join(cases)}}}"

    def _part(self, depth: int) -> str:
        return self.block(1 + self._below(2), depth - 1, False)


def program(seed: int) -> str:
    writer = Writer(seed)
    kernels = []
    launches = []
    for number in range(KERNELS):
        name = f"kernel_{number}"
        body = writer.block(12, 2, True) + writer.fill("if (@C && @C) return;\n", 1) + writer.block(2, 1, False)
        kernels.append(
            f"__global__ void {name}(Result* results, u32* totals) {{\n{OPENING}{body}"
            "results[id] = {a ^ b * 3 ^ c * 5 ^ local[a & 7] ^ tile[t], __fadd_rn(x, y), p ^ q, z};\n}\n"
        )
        launches.append(f'    run("{name}", {name}, {writer.pick(SHAPES)});\n')
    return PRELUDE + "".join(kernels) + "int main() {\n" + "".join(launches) + "}\n"


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: random_kernels.py SEED")
    print(program(int(sys.argv[1])), end="")
