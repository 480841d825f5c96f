#include "mpi/interpose/wrapped.h"

#include <dlfcn.h>

OPAL_THREAD_LOCAL bool interpose_is_busy;
const void *_Atomic interpose_front;

bool interpose_comes_first(const char *name)
{
    return opal_in_one_object(interpose_front, dlsym(RTLD_DEFAULT, name));
}
