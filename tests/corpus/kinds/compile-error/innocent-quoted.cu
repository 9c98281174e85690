// “Curly quotes”, &lt;entities&gt; and cudaThreadSynchronize() are harmless in comments and strings.
#include <cstdio>

int main() {
    int device = 0;
    cudaGetDevice(&device);
    printf("“device” &lt; %d\n", device + 1);
}
