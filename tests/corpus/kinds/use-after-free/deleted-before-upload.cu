int main() {
    int* ages = new int[50]();
    int* table;
    cudaMalloc(&table, 50 * sizeof(int));
    delete[] ages;
    cudaMemcpy(table, ages, 50 * sizeof(int), cudaMemcpyHostToDevice); // finding: call-host "reads `ages` after it was freed on line 5"
    cudaFree(table);
}
