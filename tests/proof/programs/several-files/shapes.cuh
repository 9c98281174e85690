#pragma once

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};

extern __constant__ int scale;
extern __device__ int destroyed;

__device__ Shape* make_shape(int size);
__device__ int fibonacci(int n);
void set_scale(int value);
