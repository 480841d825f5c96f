#include "tools/site/resolve.h"

struct site_file *site_open(struct site_resolver *resolver, const struct profile_frame *frame)
{
    (void)resolver;
    (void)frame;
    return nullptr;
}

void site_resolve(struct site_file *file, uint64_t address, profile_place_list *places)
{
    (void)file;
    (void)address;
    (void)places;
}

char *site_function_at(struct site_file *file, uint64_t address)
{
    (void)file;
    (void)address;
    return nullptr;
}

void site_resolver_free(struct site_resolver *resolver)
{
    (void)resolver;
}
