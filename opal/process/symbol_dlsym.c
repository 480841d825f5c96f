#include "opal/process/symbol.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

bool opal_in_one_object(const void *a, const void *b)
{
    Dl_info object_a;
    Dl_info object_b;
    return b != nullptr && dladdr(a, &object_a) && dladdr(b, &object_b) &&
           object_a.dli_fbase == object_b.dli_fbase;
}

opal_function opal_symbol_find(enum opal_symbol_scope scope, const char *name,
                               const char *unless_beside)
{
    const int saved_errno = errno;
    void *handle = scope == OPAL_SYMBOL_NEXT ? RTLD_NEXT : RTLD_DEFAULT;
    void *address = dlsym(handle, name);
    opal_function function = nullptr;
    if (address != nullptr &&
        (unless_beside == nullptr || !opal_in_one_object(address, dlsym(handle, unless_beside)))) {
        memcpy(&function, &address, sizeof function);
    }
    dlerror();
    errno = saved_errno;
    return function;
}
