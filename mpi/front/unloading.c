/* Once an object has been unloaded, another may be loaded at the same addresses. So the profiler is
 * told of each dlclose, to keep it from confusing their code. */
#include <dlfcn.h>

#include "mpi/front/bind.h"

static void review(void)
{
    const struct front_part *part = front_loaded_part;
    if (part != nullptr && part->review_objects != nullptr) {
        part->review_objects();
    }
}

static typeof(dlclose) *next_dlclose;

/* At the start, because a look-up clears the message that dlerror is keeping for the program. */
static OPAL_CONSTRUCTOR void find_next(void)
{
    if (next_dlclose == nullptr) {
        next_dlclose = (typeof(dlclose) *)opal_symbol_find(OPAL_SYMBOL_NEXT, "dlclose", nullptr);
    }
}

OPAL_EXPORT int dlclose(void *handle)
{
    find_next();
    review();
    const int status = next_dlclose(handle);
    review();
    return status;
}
