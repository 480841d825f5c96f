#include "tools/analysis/lookup.h"

#include <stdlib.h>

#include "opal/wtime.h"

struct known_region {
    const struct profile_region *region;
    const struct profile_region *parent;
};

static void add(struct opal_map *map, double id, void *item)
{
    if (map_key(id) != MAP_NO_KEY) {
        *MAP_AT(void *, *map, 0, map_key(id)) = item;
    }
}

static void *find(const struct opal_map *map, double id)
{
    void *const *item = opal_map_find(map, 0, map_key(id));
    return item != nullptr ? *item : nullptr;
}

struct lookup lookup_open(const struct profile *profile)
{
    struct lookup lookup = {.profile = profile};
    const struct profile_region *open[WTIME_REGION_MAX_DEPTH + 1] = {nullptr};
    LIST_EACH (caller, profile->callers) {
        add(&lookup.sites, caller->id, caller);
    }
    LIST_EACH (site, profile->sites) {
        add(&lookup.sites, site->id, site);
    }
    LIST_EACH (rank, profile->ranks) {
        add(&lookup.ranks, rank->rank, rank);
    }
    LIST_EACH (region, profile->regions) {
        const size_t depth = (size_t)fmin(region->line.depth, WTIME_REGION_MAX_DEPTH);
        open[depth] = region;
        if (map_key(region->id) != MAP_NO_KEY && lookup_region(&lookup, region->id) == nullptr) {
            *MAP_AT(struct known_region, lookup.regions, 0, map_key(region->id)) =
                (struct known_region){.region = region,
                                      .parent = depth > 0 ? open[depth - 1] : nullptr};
        }
    }
    return lookup;
}

void lookup_close(struct lookup *lookup)
{
    opal_map_free(&lookup->sites);
    opal_map_free(&lookup->regions);
    opal_map_free(&lookup->ranks);
}

struct profile_site *lookup_site(const struct lookup *lookup, double id)
{
    return find(&lookup->sites, id);
}

struct profile_site *lookup_whole_site(const struct lookup *lookup, double id)
{
    struct profile_site *site = find(&lookup->sites, id);
    site = site != nullptr && !isnan(site->site) ? find(&lookup->sites, site->site) : site;
    const profile_site_list *sites = &lookup->profile->sites;
    return site != nullptr &&
                   (uintptr_t)site - (uintptr_t)sites->items < sites->count * sizeof *site
               ? site
               : nullptr;
}

struct profile_rank *lookup_rank(const struct lookup *lookup, double rank)
{
    return find(&lookup->ranks, rank);
}

const struct profile_region *lookup_region(const struct lookup *lookup, double id)
{
    const struct known_region *known = opal_map_find(&lookup->regions, 0, map_key(id));
    return known != nullptr ? known->region : nullptr;
}

const struct profile_region *lookup_parent(const struct lookup *lookup,
                                           const struct profile_region *region)
{
    const struct known_region *known = opal_map_find(&lookup->regions, 0, map_key(region->id));
    return known != nullptr && known->region == region ? known->parent : nullptr;
}

char *lookup_region_path(const struct lookup *lookup, const struct profile_region *region)
{
    char *path = memory_copy_text(region->name);
    while ((region = lookup_parent(lookup, region)) != nullptr) {
        char *inner = path;
        path = memory_format("%s/%s", region->name, inner);
        free(inner);
    }
    return path;
}

char *lookup_where_text(const struct profile_place *place, const char *called_from)
{
    const char *location = or_empty(place->location);
    const bool is_by_function = isnan(place->line) && *or_empty(place->function) != '\0';
    if (!is_by_function && *location == '\0') {
        return memory_copy_text("");
    }
    return memory_format(" %s %.300s%s%.300s%s", is_by_function ? "from" : "at",
                         is_by_function ? place->function : location,
                         called_from != nullptr ? " (via " : "", or_empty(called_from),
                         called_from != nullptr ? ")" : "");
}

char *lookup_site_text(const struct lookup *lookup, double id, const char *otherwise)
{
    const struct profile_site *whole = lookup_whole_site(lookup, id);
    if (whole == nullptr) {
        return memory_copy_text(otherwise);
    }
    char *where = lookup_where_text(&whole->place, lookup_site(lookup, id)->called_from);
    char *text = memory_format("%.80s%s", or_empty(whole->name), where);
    free(where);
    return text;
}
