#include "reference.h"

void reference() {
    const int n = parameter<int>("n");
    int* score = output<int>("score", n);
    for (int i = 0; i < n; ++i) {
        score[i] = i + 1;
    }
}
