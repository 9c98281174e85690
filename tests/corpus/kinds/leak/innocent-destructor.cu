struct Scratch {
    int* cells = nullptr;
    ~Scratch() { cudaFree(cells); }
};

__device__ int lives_with_the_program;

int main() {
    Scratch scratch;
    cudaMalloc(&scratch.cells, 400);
}
