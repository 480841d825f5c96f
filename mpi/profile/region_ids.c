#include "mpi/profile/region_ids.h"

#include "mpi/profile/spin.h"

static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct opal_map ids;
static _Atomic uint32_t count;

uint32_t region_ids_give(const struct opal_region *region)
{
    if (region == nullptr || region->parent == nullptr) {
        return CAUSE_NONE;
    }
    spin_lock(&lock);
    uint32_t *id = opal_map_find(&ids, 0, (uintptr_t)region);
    if (id == nullptr &&
        (id = opal_map_add(&ids, 0, (uintptr_t)region, sizeof *id, nullptr)) != nullptr) {
        *id = count++;
    }
    spin_unlock(&lock);
    return id != nullptr ? *id : CAUSE_NONE;
}

uint32_t region_ids_count(void)
{
    return count;
}

bool region_ids_can_be_read(void)
{
    const bool has_lock = spin_try_for(&lock, SPIN_PATIENCE_MS);
    if (has_lock) {
        spin_unlock(&lock);
    }
    return has_lock;
}

uint32_t region_ids_find(const struct opal_region *region)
{
    spin_lock(&lock);
    const uint32_t *id = opal_map_find(&ids, 0, (uintptr_t)region);
    spin_unlock(&lock);
    return id != nullptr ? *id : CAUSE_NONE;
}
