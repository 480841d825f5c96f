/* Where each import names its library, as on Windows, there is no load order to search. */
#include "opal/process/symbol.h"

#include <stddef.h>

opal_function opal_symbol_find(enum opal_symbol_scope scope, const char *name,
                               const char *unless_beside)
{
    (void)scope;
    (void)name;
    (void)unless_beside;
    return nullptr;
}
