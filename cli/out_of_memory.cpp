#include "out_of_memory.h"

#include <cstdio>
#include <cstdlib>
#include <new>

void exit_when_new_fails() {
    std::set_new_handler([] {
        std::fputs("prostrad: out of memory. Use fewer threads (-j) or a larger machine\n", stderr);
        /* Other threads are still at work, so nothing may be torn down. */
        std::_Exit(EXIT_FAILURE);
    });
}
