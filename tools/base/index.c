#include "tools/base/index.h"

#include "tools/base/memory.h"

struct entry {
    size_t id;
    char text[];
};

size_t index_find(const struct index *index, const char *text)
{
    uint64_t key = 0;
    const struct entry *entry =
        opal_map_find_name(&index->by_text, nullptr, text, offsetof(struct entry, text), &key);
    return entry != nullptr ? entry->id : INDEX_ABSENT;
}

size_t index_add(struct index *index, const char *text)
{
    const size_t text_offset = offsetof(struct entry, text);
    uint64_t key = 0;
    struct entry *entry = opal_map_find_name(&index->by_text, nullptr, text, text_offset, &key);
    if (entry == nullptr) {
        entry = memory_checked(opal_map_add(&index->by_text, 0, key, text_offset, text));
        entry->id = index->by_text.count - 1;
    }
    return entry->id;
}

void index_free(struct index *index)
{
    opal_map_free(&index->by_text);
}
