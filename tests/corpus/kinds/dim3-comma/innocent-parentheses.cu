#include <algorithm>
#define SHAPE (4, 2)

__global__ void idle() {}

int main() {
    const int n = 40;
    dim3 block SHAPE;
    dim3 grid = ((n + 7) / 8);
    dim3 other((n + 3) / 4, (n + 1) / 2);
    other = {2, 2};
    idle<<<grid, block>>>();
    idle<<<(std::min(n, 3)), dim3(2, 2)>>>();
    idle<<<other, dim3 SHAPE>>>();
    cudaDeviceSynchronize();
}
