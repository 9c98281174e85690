// Every thread reads every body's position, and then writes its own body's velocity.
#include <cstdio>

struct Body {
    float x, y, z, vx, vy, vz;
};

__global__ void pull(Body* bodies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
        fx += bodies[j].x - bodies[i].x;
        fy += bodies[j].y - bodies[i].y;
        fz += bodies[j].z - bodies[i].z;
    }
    bodies[i].vx += fx;
    bodies[i].vy += fy;
    bodies[i].vz += fz;
}

int main() {
    const int n = 2048;
    Body* bodies;
    cudaMalloc(&bodies, n * sizeof(Body));
    cudaMemset(bodies, 0, n * sizeof(Body));
    pull<<<1, 1024>>>(bodies, n);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
    cudaFree(bodies);
}
