/* Linked with the static library and run with the shared one preloaded. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "opal/wtime.h"

int main(void)
{
    double (*other_now)(void) = nullptr;
    void *address = dlsym(RTLD_NEXT, "wtime_now");
    if (address == nullptr) {
        return 1;
    }
    memcpy(&other_now, &address, sizeof address);
    int out_of_order = 0;
    for (int i = 0; i < 200000; i++) {
        const double before_s = wtime_now();
        const double other_s = other_now();
        out_of_order += other_s < before_s || wtime_now() < other_s;
    }
    printf("%d out of order\n", out_of_order);
    return 0;
}
