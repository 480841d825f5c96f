#include "mpi/front/weak.h"

#include <errno.h>
#include <stddef.h>
#include <strings.h>

#include "mpi/front/lookup.h"
#include "mpi/front/slots.h"
#include "mpi/front/spellings.h"

static bool clear_if_false(const struct slot *slot, void **target)
{
    const bool is_false = slot->is_weak && strncasecmp(slot->name, "mpi_", 4) == 0 &&
                          lookup_is_in_front(*target) &&
                          spellings_find_next(slot->name, slot->place) == nullptr;
    *target = nullptr;
    return is_false;
}

__attribute__((constructor)) void weak_clear_false_names(void)
{
    const int saved_errno = errno;
    slots_review(clear_if_false, true);
    errno = saved_errno;
}
