/* Where each import names its library, as on Windows, there is no load order to search. */
#include "opal/process/symbol.h"

#include <stddef.h>

opal_function opal_symbol_find([[maybe_unused]] enum opal_symbol_scope scope,
                               [[maybe_unused]] const char *name,
                               [[maybe_unused]] const char *unless_beside)
{
    return nullptr;
}
