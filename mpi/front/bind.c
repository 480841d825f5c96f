#include "mpi/front/bind.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "mpi/front/attribute.h"
#include "mpi/front/entries.h"
#include "mpi/front/load.h"
#include "mpi/front/lookup.h"
#include "mpi/front/spellings.h"
#include "mpi/front/tool.h"
#include "mpi/front/weak.h"
#include "mpi/job/say.h"

const struct front_part *_Atomic front_loaded_part;
_Atomic bool front_has_seen_mpi;

FRONT_DEFINE_FIRST_CALL

static const struct front_part *part_for(const struct abi *abi)
{
    void *library = front_tool.part_file != nullptr ? load_part(abi) : nullptr;
    const struct front_part *part = library != nullptr ? dlsym(library, "wtime_part") : nullptr;
    if (part != nullptr) {
        *part->front = front_targets;
        front_loaded_part = part;
    }
    return part;
}

static const struct front_wrapper *find_in(const struct front_wrapper *wrapper, const char *name)
{
    while (wrapper != nullptr && wrapper->name != nullptr && strcmp(wrapper->name, name) != 0) {
        wrapper++;
    }
    return wrapper != nullptr && wrapper->name != nullptr ? wrapper : nullptr;
}

/* Null if the call is to pass untouched: there is no part, or only a serial stand-in for MPI. */
static const struct front_wrapper *find_wrapper(const char *name, const void *caller)
{
    const struct abi abi = abi_find(caller);
    if (abi.library == nullptr) {
        return nullptr;
    }
    if (!atomic_exchange(&front_has_seen_mpi, true)) {
        weak_clear_false_names();
    }
    const struct front_part *part = part_for(&abi);
    const struct front_wrapper *wrapper = find_in(attribute_wrappers(&abi), name);
    for (size_t i = 0; part != nullptr && wrapper == nullptr && i < OPAL_COUNT_OF(part->wrappers);
         i++) {
        wrapper = find_in(part->wrappers[i], name);
    }
    return wrapper;
}

__attribute__((used)) opal_function front_bind(size_t entry, const void *caller)
{
    const int saved_errno = errno;
    const char *name = front_names[entry];
    void *next = spellings_find_next(name, caller);
    if (next == nullptr) {
        /* Without us, the loader would have refused the program in the same way. */
        job_say("no library in this process defines %s", name);
        _exit(127);
    }
    lookup_keep(next, false);
    opal_function target = nullptr;
    memcpy(&target, &next, sizeof target);
    const struct front_wrapper *wrapper = find_wrapper(name, caller);
    if (wrapper != nullptr) {
        *wrapper->next = target;
        target = wrapper->function;
    }
    front_targets[entry] = target;
    errno = saved_errno;
    return target;
}
