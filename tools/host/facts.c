#include "tools/host/facts.h"

#include <hwloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "opal/clock/counter.h"
#include "opal/clock/source.h"
#include "opal/wtime.h"
#include "tools/host/hypervisor.h"

/* hwloc puts a CPU's details on its package, or on the machine where it finds no packages. */
static const char *detail(hwloc_topology_t topology, const char *name)
{
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *value = package != nullptr ? hwloc_obj_get_info_by_name(package, name) : nullptr;
    return value != nullptr ? value
                            : hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), name);
}

static double whole_number(const char *text)
{
    char *end = nullptr;
    const long number = text != nullptr ? strtol(text, &end, 10) : 0;
    return end != text ? (double)number : NAN;
}

static double if_positive(double number)
{
    return number > 0 ? number : NAN;
}

static double highest_frequency_hz(hwloc_topology_t topology)
{
    double highest = NAN;
    for (int kind = 0; kind < hwloc_cpukinds_get_nr(topology, 0); kind++) {
        unsigned count = 0;
        struct hwloc_info_s *infos = nullptr;
        hwloc_cpukinds_get_info(topology, (unsigned)kind, nullptr, nullptr, &count, &infos, 0);
        for (unsigned i = 0; i < count; i++) {
            if (strcmp(infos[i].name, "FrequencyMaxMHz") == 0) {
                highest = fmax(highest, whole_number(infos[i].value) * 1e6);
            }
        }
    }
    return highest;
}

/* hwloc does not have it. */
static double lowest_frequency_hz(void)
{
    char khz[32];
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_min_freq", "re");
    if (file == nullptr) {
        return NAN;
    }
    const double hz = whole_number(fgets(khz, sizeof khz, file)) * 1e3;
    fclose(file);
    return hz;
}

static void add_hardware(struct origin_host *facts, hwloc_topology_t topology)
{
    facts->name = memory_copy_text(detail(topology, "HostName"));
    facts->cpu_vendor = memory_copy_text(detail(topology, "CPUVendor"));
    facts->cpu_model_name = memory_copy_text(detail(topology, "CPUModel"));
    facts->cpu_family = whole_number(detail(topology, "CPUFamilyNumber"));
    facts->cpu_model = whole_number(detail(topology, "CPUModelNumber"));
    facts->cpu_stepping = whole_number(detail(topology, "CPUStepping"));
    facts->cores = if_positive(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE));
    facts->threads = if_positive(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU));
    facts->max_frequency_hz = highest_frequency_hz(topology);
    facts->memory_bytes = if_positive((double)hwloc_get_root_obj(topology)->total_memory);
    facts->os_name = memory_copy_text(detail(topology, "OSName"));
    facts->os_release = memory_copy_text(detail(topology, "OSRelease"));
    if (hwloc_topology_is_thissystem(topology)) {
        facts->min_frequency_hz = lowest_frequency_hz();
    }
}

void host_describe(struct origin_host *facts)
{
    record_free(&origin_host_record, facts);
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) == 0) {
        /* The whole host, not this job's share, and without moving the caller between cores. */
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                               HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
        hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
        if (hwloc_topology_load(topology) == 0) {
            add_hardware(facts, topology);
        }
        hwloc_topology_destroy(topology);
    }
    const struct host_hypervisor hypervisor = host_hypervisor_find();
    if (hypervisor.known) {
        facts->hypervisor = flag_of(hypervisor.present);
    }
    facts->hypervisor_vendor = memory_copy_text(*hypervisor.vendor ? hypervisor.vendor : nullptr);
    char source[OPAL_SOURCE_NAME_SIZE];
    facts->clock_source = memory_copy_text(opal_kernel_source(source) ? source : nullptr);
    if (strcmp(OPAL_COUNTER_NAME, "none") != 0) {
        facts->counter_hz = wtime_cycles_per_second();
    }
}

double host_cache_bytes(void)
{
    double bytes = 0;
    hwloc_topology_t topology;
    hwloc_topology_init(&topology);
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc_topology_load(topology) == 0) {
        for (hwloc_obj_t level = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); level != nullptr;
             level = level->parent) {
            bytes += hwloc_obj_type_is_cache(level->type) ? (double)level->attr->cache.size : 0;
        }
    }
    hwloc_topology_destroy(topology);
    return bytes > 0 ? bytes : 128 << 20;
}
