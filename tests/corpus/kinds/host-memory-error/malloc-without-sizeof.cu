#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 24;
    int* hours = (int*)malloc(n);
    for (int i = 0; i < n; ++i) {
        hours[i] = i; // finding: overrun "past the end of `hours`, which has 24 bytes"
    }
    printf("%d\n", hours[5]);
    free(hours);
}
