#include "mpi/interpose/wrapped.h"

#include <dlfcn.h>

const void *_Atomic interpose_front;

bool interpose_comes_first(const char *name)
{
    return opal_in_one_object(interpose_front, dlsym(RTLD_DEFAULT, name));
}
