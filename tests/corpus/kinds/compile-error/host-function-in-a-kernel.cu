float area(float radius) {
    return 3.14f * radius * radius;
}

__global__ void areas(float* radii) {
    radii[threadIdx.x] = area(radii[threadIdx.x]); // finding: host-call "Device code calls `area"
}

int main() {}
