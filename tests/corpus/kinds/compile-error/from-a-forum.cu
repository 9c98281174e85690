```cuda // finding: fence "Markdown" edit
#include &lt;stdio.h&gt;
#include <cutil.h>
#include <conio.h>

global void hello() {
    printf(“hello\n”);
}

void main() {
    hello&lt;&lt;&lt;1, 1&gt;&gt;&gt;();
    CUDA_SAFE_CALL(cudaThreadSynchronize());
}
```
