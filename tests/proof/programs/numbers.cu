// The maths library, half and bfloat16, and printf's formats. A function that rests on approximate
// instructions is printed to fewer digits.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define SINGLE(call) printf(#call " %.4g\n", call)
#define DOUBLE(call) printf(#call " %.13g\n", call)
#define EXACT(call) printf(#call " %a\n", double(call))

__global__ void singles(float x, float y) {
    SINGLE(sinf(x));
    SINGLE(cosf(x * 1e6f));
    SINGLE(tanf(x));
    SINGLE(asinf(x));
    SINGLE(acosf(x));
    SINGLE(atan2f(x, -y));
    SINGLE(sinhf(y));
    SINGLE(tanhf(x));
    SINGLE(expf(y));
    SINGLE(exp2f(y));
    SINGLE(expm1f(x));
    SINGLE(logf(y));
    SINGLE(log10f(y));
    SINGLE(log1pf(x));
    SINGLE(powf(y, x));
    SINGLE(powf(-y, 3));
    SINGLE(cbrtf(y));
    SINGLE(rsqrtf(y));
    SINGLE(hypotf(x, y));
    SINGLE(erff(x));
    SINGLE(erfcf(y));
    SINGLE(tgammaf(y));
    SINGLE(normcdff(x));
    SINGLE(sinpif(x));
    SINGLE(__expf(x));
    SINGLE(__logf(y));
    SINGLE(__sinf(x));
    SINGLE(__powf(y, x));
    SINGLE(__fdividef(x, y));
    EXACT(sqrtf(y));
    EXACT(x / y);
    EXACT(fmodf(y * 100, x));
    EXACT(roundf(y));
    EXACT(ldexpf(x, 9));
    EXACT(nextafterf(x, y));
    EXACT(__saturatef(y));
    EXACT(__fmul_ru(x, y));
    EXACT(logf(x - x));
}

__global__ void doubles(double x, double y) {
    DOUBLE(sin(x));
    DOUBLE(cos(x * 1e12));
    DOUBLE(tan(x));
    DOUBLE(acos(x));
    DOUBLE(atan2(x, -y));
    DOUBLE(cosh(y));
    DOUBLE(tanh(x));
    DOUBLE(exp(y));
    DOUBLE(log(y));
    DOUBLE(log2(y));
    DOUBLE(pow(y, x));
    DOUBLE(cbrt(y));
    DOUBLE(rsqrt(y));
    DOUBLE(erf(x));
    DOUBLE(lgamma(y));
    EXACT(sqrt(y));
    EXACT(fmod(y * 100, x));
    EXACT(llround(y * 1e10));
    EXACT(__dadd_rd(x, y));
}

template <typename Half, typename Pair> __global__ void halves(float first, float second) {
    __shared__ Half sum;
    const Half x = first, y = second;
    EXACT(float(x + y));
    EXACT(float(x * y));
    EXACT(float(x / y));
    EXACT(float(__hfma(x, y, -x)));
    EXACT(float(__hmax(x, y)));
    EXACT(float(hsqrt(y)));
    EXACT(float(hfloor(y)));
    EXACT(x < y);
    EXACT(float(Half(second * 1e5f)));
    EXACT(float(Half(first * 1e-6f)));
    EXACT(int(y));
    SINGLE(float(hexp(x)));
    SINGLE(float(hlog(y)));
    SINGLE(float(hsin(x)));
    const Pair pair = __hfma2(Pair(x, y), Pair(y, y), __lowhigh2highlow(Pair(x, y)));
    EXACT(__low2float(pair));
    EXACT(__high2float(__hsub2(pair, Pair(x, x))));
    sum = x;
    atomicAdd(&sum, y);
    EXACT(float(sum));
}

__global__ void formats(int n, float x) {
    printf("[%5d|%-5d|%05d|%+d|%x|%#X|%o|%u|%c|%%]\n", n, n, n, n, n, n, n, -n, 'a' + n % 26);
    printf("[%lld|%llu|%lx|%hd]\n", -(1ll << 40) * n, ~0ull, 1ul << 35, short(n * 1000));
    printf("[%f|%8.2f|%-9.1e|%G|%s|%6.2s|%p]\n", x, x, x, x * 1e-9, "text", "text", nullptr);
    printf("[%f|%f]\n", x / (n - n), -x / (n - n));
}

int main() {
    singles<<<1, 1>>>(0.7f, 3.6f);
    doubles<<<1, 1>>>(0.7, 3.6);
    halves<__half, __half2><<<1, 1>>>(0.7f, 3.6f);
    halves<__nv_bfloat16, __nv_bfloat162><<<1, 1>>>(0.7f, 3.6f);
    formats<<<1, 1>>>(42, 3.14159f);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
