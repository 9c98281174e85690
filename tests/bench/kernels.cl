// The kernels of kernels.cu, for Oclgrind.

kernel void square(global const float* in, global float* out) {
    const int i = get_global_id(0);
    out[i] = in[i] * in[i];
}

kernel void matrix_product(global const float* a, global const float* b, global float* c, int n) {
    local float a_tile[16][16], b_tile[16][16];
    const int x = get_local_id(0), y = get_local_id(1);
    const int row = get_group_id(1) * 16 + y, column = get_group_id(0) * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void reduction(global const float* in, global float* sums) {
    local float partial[256];
    const int t = get_local_id(0);
    partial[t] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) {
        sums[get_group_id(0)] = partial[0];
    }
}

kernel void histogram(global const unsigned* in, global unsigned* bins) {
    local unsigned counts[256];
    const int t = get_local_id(0);
    counts[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[in[get_global_id(0)] * 2654435761u >> 24], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[t], counts[t]);
}

kernel void stencil(global const float* in, global float* out, int n) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    } else {
        out[i] = in[i];
    }
}

kernel void mandelbrot(global int* steps, int n) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float c_real = 3.0f * x / n - 2, c_imaginary = 3.0f * y / n - 1.5f;
    float real = 0, imaginary = 0;
    int step = 0;
    for (; step < 256 && real * real + imaginary * imaginary < 4; ++step) {
        const float next = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next;
    }
    steps[y * n + x] = step;
}
