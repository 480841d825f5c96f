#include "tools/site/resolve.h"

struct site_file *site_open([[maybe_unused]] struct site_resolver *resolver,
                            [[maybe_unused]] const struct profile_frame *frame)
{
    return nullptr;
}

void site_resolve([[maybe_unused]] struct site_file *file, [[maybe_unused]] uint64_t address,
                  [[maybe_unused]] profile_place_list *places)
{
}

char *site_function_at([[maybe_unused]] struct site_file *file, [[maybe_unused]] uint64_t address)
{
    return nullptr;
}

void site_resolver_free([[maybe_unused]] struct site_resolver *resolver)
{
}
