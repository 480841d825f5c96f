#include "tools/analysis/places.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static uint64_t whole(double number)
{
    return number > 0 && number < 0x1p64 ? (uint64_t)number : 0;
}

static void resolve(struct site_resolver *resolver, const struct profile_frame *frame,
                    struct profile_place *place)
{
    struct site_place found;
    const char *module = or_empty(frame->module);
    site_resolve(resolver, module, (int64_t)whole(frame->modified_s), whole(frame->address),
                 &found);
    if (found.line > 0) {
        place->location = memory_format("%s:%d", file_name(found.file), found.line);
        place->file = memory_copy_text(found.file);
        place->line = found.line;
    } else {
        place->location = memory_format("%s+0x%" PRIx64, file_name(module), whole(frame->address));
    }
    place->function = memory_copy_text(found.function);
}

const struct profile_place *places_find(struct places *places, const struct profile_frame *frame)
{
    char *key = memory_format("%" PRIx64 " %" PRIx64 " %s", whole(frame->address),
                              whole(frame->modified_s), or_empty(frame->module));
    const size_t id = index_add(&places->frames, key);
    free(key);
    if (id == places->found.count) {
        resolve(&places->resolver, frame, record_append(&profile_place_record, &places->found.any));
    }
    return &places->found.items[id];
}

void places_free(struct places *places)
{
    record_free_list(&profile_place_record, &places->found.any);
    index_free(&places->frames);
    site_resolver_free(&places->resolver);
}
