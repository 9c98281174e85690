#include "reference.h"

void reference() {
    const unsigned threads = parameter<int>("parents") * 1U * parameter<int>("child_blocks") *
                             parameter<int>("child_threads");
    *output<unsigned>("counter", 1) = 2 * threads;
}
