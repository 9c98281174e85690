#include <cstdlib>

int main() {
    int* queue;
    cudaMallocManaged(&queue, 64 * sizeof(int));
    queue[0] = 1;
    free(queue); // finding: host-free "`queue` comes from CUDA" edit
}
