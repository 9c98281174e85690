#include "reference.h"

void reference() {
    const int n = parameter<int>("n");
    if (n > 128) {
        refuse("the table has only 128 entries");
    }
    int* sums = output<int>("sums", n);
    for (int i = 0; i < n; ++i) {
        sums[i] = 10 * i + 5;
        printf("%d: %d\n", i, sums[i]);
    }
}
