#include "mpi/job/reserve.h"

#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

static void *_Atomic reserve;
static size_t reserve_size;

/* It is never touched, and so takes no real memory. */
void reserve_set_aside(int ranks)
{
    reserve_size = (8 << 20) + 256 * (size_t)ranks;
    void *space =
        mmap(nullptr, reserve_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    reserve = space != MAP_FAILED ? space : nullptr;
}

void reserve_release(void)
{
    void *space = atomic_exchange(&reserve, nullptr);
    if (space != nullptr) {
        munmap(space, reserve_size);
    }
}
