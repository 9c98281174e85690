#include "shapes.cuh"

__constant__ int scale;
__device__ int destroyed;

namespace {

struct Square : Shape {
    int side;
    __device__ explicit Square(int size) : side(size) {}
    __device__ ~Square() override { atomicAdd(&destroyed, 1); }
    __device__ int area() const override { return side * side * scale; }
};

struct Triangle : Shape {
    int base;
    __device__ explicit Triangle(int size) : base(size) {}
    __device__ int area() const override { return base * scale / 2; }
};

} // namespace

__device__ Shape* make_shape(int size) {
    return size % 3 == 0 ? static_cast<Shape*>(new Square(size)) : new Triangle(size);
}

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void set_scale(int value) {
    cudaMemcpyToSymbol(scale, &value, sizeof value);
}
