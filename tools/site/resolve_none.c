#include "tools/site/resolve.h"

void opal_resolve(struct opal_resolver *resolver, const char *path, int64_t modified_s,
                  uint64_t address, struct opal_place *place)
{
    (void)resolver;
    (void)path;
    (void)modified_s;
    (void)address;
    *place = (struct opal_place){.line = 0};
}

void opal_resolver_free(struct opal_resolver *resolver)
{
    (void)resolver;
}
