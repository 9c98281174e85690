#include "reference.h"

void reference() {
    const int n = parameter<int>("n");
    float* squares = output<float>("squares", n);
    for (int i = 0; i < n; ++i) {
        squares[i] = static_cast<float>(i) * static_cast<float>(i);
    }
}
