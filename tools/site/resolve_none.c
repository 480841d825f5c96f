#include "tools/site/resolve.h"

void site_resolve(struct site_resolver *resolver, const char *path, int64_t modified_s,
                  uint64_t address, struct site_place *place)
{
    (void)resolver;
    (void)path;
    (void)modified_s;
    (void)address;
    *place = (struct site_place){.line = 0};
}

void site_resolver_free(struct site_resolver *resolver)
{
    (void)resolver;
}
