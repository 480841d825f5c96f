/* Addresses as people read them. Each is resolved once, however many ranks have it. */
#include "tools/analysis/merge.h"

struct known_place {
    json_object *place;
    char key[];
};

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static json_object *resolve(struct profile_merge *merge, const char *module, int64_t modified_s,
                            uint64_t address)
{
    struct opal_place found;
    json_object *place = json_object_new_object();
    opal_resolve(&merge->resolver, module, modified_s, address, &found);
    if (found.line > 0) {
        opal_json_set_textf(place, "location", "%s:%d", file_name(found.file), found.line);
        opal_json_set_text(place, "file", found.file);
        opal_json_set_number(place, "line", found.line);
    } else {
        opal_json_set_textf(place, "location", "%s+0x%llx", file_name(module),
                            (unsigned long long)address);
    }
    opal_json_set_text(place, "function", found.function);
    return place;
}

json_object *profile_merge_place(struct profile_merge *merge, const json_object *frame)
{
    const char *module = opal_json_text(frame, "module");
    const int64_t modified_s = json_object_get_int64(opal_json_get(frame, "modified_s"));
    const uint64_t address = (uint64_t)json_object_get_int64(opal_json_get(frame, "address"));
    char key[4200];
    snprintf(key, sizeof key, "%llx %llx %s", (unsigned long long)address,
             (unsigned long long)modified_s, module);

    const size_t key_offset = offsetof(struct known_place, key);
    uint64_t hash = 0;
    struct known_place *known = opal_map_find_name(&merge->places, NULL, key, key_offset, &hash);
    if (known == NULL && (known = opal_map_add(&merge->places, 0, hash, key_offset, key)) != NULL) {
        known->place = resolve(merge, module, modified_s, address);
    }
    return known != NULL ? known->place : NULL;
}

json_object *profile_merge_stack(struct profile_merge *merge, const json_object *frames)
{
    json_object *stack = json_object_new_array();
    for (size_t i = 0; i < opal_json_length(frames); i++) {
        const json_object *place = profile_merge_place(merge, opal_json_at(frames, i));
        const char *function = opal_json_text(place, "function");
        char text[1400];
        snprintf(text, sizeof text, "%s%s%s", function, *function != '\0' ? " at " : "",
                 opal_json_text(place, "location"));
        json_object_array_add(stack, json_object_new_string(text));
    }
    return stack;
}

void profile_merge_free_places(struct profile_merge *merge)
{
    for (size_t i = 0; i < merge->places.capacity; i++) {
        const struct known_place *known = merge->places.slots[i].value;
        json_object_put(known != NULL ? known->place : NULL);
    }
    opal_map_free(&merge->places);
    opal_resolver_free(&merge->resolver);
}
