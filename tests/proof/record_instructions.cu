// Runs the instruction table, from standard input, on a real GPU. It prints a line for each case:
// its text, a tab, and the result of each trial in hexadecimal.
#include "tests/proof/instruction_table.h"

#include <cstdlib>
#include <iostream>

using namespace warpglass::proof;

static void check(cudaError_t error, const std::string& doing) {
    if (error != cudaSuccess) {
        std::cerr << doing << ": " << cudaGetErrorString(error) << '\n';
        std::exit(1);
    }
}

static std::vector<Trial> run(cudaKernel_t kernel, const InstructionCase& instruction) {
    std::vector<Trial> trials = trials_of(instruction);
    const std::size_t bytes = trials.size() * sizeof(Trial);
    void* memory = nullptr;
    void* arguments[] = {&memory};
    check(cudaMalloc(&memory, bytes), instruction.text);
    check(cudaMemcpy(memory, trials.data(), bytes, cudaMemcpyDefault), instruction.text);
    check(cudaLaunchKernel(static_cast<const void*>(kernel), trials.size() / 32, 32, arguments, 0,
                           nullptr),
          instruction.text);
    check(cudaMemcpy(trials.data(), memory, bytes, cudaMemcpyDefault), instruction.text);
    check(cudaFree(memory), instruction.text);
    return trials;
}

int main() {
    const std::vector<InstructionCase> cases = read_instruction_table(std::cin);
    const std::string ptx = module_of(cases);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading the table");
    std::cout << "format 1\n" << std::hex;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        cudaKernel_t kernel = nullptr;
        check(cudaLibraryGetKernel(&kernel, library, kernel_name(index).c_str()),
              cases[index].text);
        std::cout << cases[index].text << '\t';
        for (const Trial& trial : run(kernel, cases[index])) {
            std::cout << trial.result << ' ';
        }
        std::cout << '\n';
    }
}
