#include "tools/analysis/places.h"

#include <inttypes.h>
#include <stdlib.h>

struct places_program {
    struct profile_frame first; /* that named it */
    struct site_file *file;     /* null until a copy is found that can be read */
    char key[];
};

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != nullptr ? slash + 1 : path;
}

static uint64_t whole(double number)
{
    return number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

struct places_program *places_offer(struct places *places, const struct profile_frame *frame)
{
    char *key = frame->build_id != nullptr
                    ? memory_format("%s", frame->build_id)
                    : memory_format("%" PRIx64 " %s\n%s", whole(frame->modified_s),
                                    or_empty(frame->module), or_empty(frame->function));
    const size_t key_offset = offsetof(struct places_program, key);
    uint64_t hash = 0;
    struct places_program *program =
        opal_map_find_name(&places->programs, nullptr, key, key_offset, &hash);
    if (program == nullptr) {
        program = memory_checked(opal_map_add(&places->programs, 0, hash, key_offset, key));
        record_copy(&profile_frame_record, &program->first, frame);
    }
    free(key);
    if (program->file == nullptr && frame->function == nullptr) {
        program->file = site_open(&places->resolver, frame);
    }
    return program;
}

static bool is_in_system_header(const struct profile_place *place)
{
    const char *file = or_empty(place->file);
    return strncmp(file, "/usr/include/", strlen("/usr/include/")) == 0 ||
           strstr(file, "/include/c++/") != nullptr ||
           (strstr(file, "/lib/gcc/") != nullptr && strstr(file, "/include/") != nullptr);
}

static void drop_system_headers(profile_place_list *list)
{
    size_t dropped = 0;
    while (dropped < list->count && is_in_system_header(&list->items[dropped])) {
        dropped++;
    }
    /* The outermost is a real function, whoever wrote it. */
    dropped -= dropped == list->count;
    for (size_t i = 0; i < dropped; i++) {
        record_free(&profile_place_record, &list->items[i]);
    }
    list->count -= dropped;
    memmove(list->items, list->items + dropped, list->count * sizeof *list->items);
}

static void resolve(const struct places_program *program, uint64_t address, bool is_function,
                    profile_place_list *list)
{
    const char *module = or_empty(program->first.module);
    if (program->file != nullptr && !is_function) {
        site_resolve(program->file, address, list);
    }
    if (list->count == 0) {
        struct profile_place *place = record_append(&profile_place_record, &list->any);
        place->function = program->file != nullptr ? site_function_at(program->file, address)
                                                   : memory_copy_text(program->first.function);
        if (program->first.function != nullptr) {
            place->file = memory_copy_text(module);
            place->line = (double)address;
        }
    }
    drop_system_headers(list);
    LIST_EACH (place, *list) {
        place->function = place->function != nullptr ? place->function : memory_copy_text("");
        place->location =
            place->file != nullptr
                ? memory_format("%s:%.0f", file_name(place->file), place->line)
                : memory_format("%s+0x%" PRIx64, file_name(module), address - is_function);
    }
}

static const profile_place_list *find(struct places *places, const struct places_program *program,
                                      double address, bool is_function)
{
    const uint64_t key = whole(address) * 2 + is_function;
    profile_place_list *list = opal_map_find(&places->found, (uintptr_t)program, key);
    if (list == nullptr) {
        list = memory_checked(
            opal_map_add(&places->found, (uintptr_t)program, key, sizeof *list, nullptr));
        resolve(program, whole(address), is_function, list);
    }
    return list;
}

const profile_place_list *places_in(struct places *places, struct places_program *program,
                                    double address)
{
    return find(places, program, address, false);
}

const profile_place_list *places_of_function(struct places *places, struct places_program *program,
                                             double address)
{
    return find(places, program, address, true);
}

const profile_place_list *places_find(struct places *places, const struct profile_frame *frame)
{
    return find(places, places_offer(places, frame), frame->address, false);
}

void places_free(struct places *places)
{
    MAP_EACH (profile_place_list, list, places->found) {
        record_free_list(&profile_place_record, &list->any);
    }
    MAP_EACH (struct places_program, program, places->programs) {
        record_free(&profile_frame_record, &program->first);
    }
    opal_map_free(&places->found);
    opal_map_free(&places->programs);
    site_resolver_free(&places->resolver);
}
