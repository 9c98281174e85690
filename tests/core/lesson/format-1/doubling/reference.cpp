#include "reference.h"

void reference() {
    const int n = parameter<int>("n");
    if (n % 2 != 0) {
        refuse("n must be even");
    }
    float* out = output<float>("out", n);
    for (int i = 0; i < n; ++i) {
        out[i] = parameter<float>("gain") * i;
    }
    printf("%d done\n", n);
}
