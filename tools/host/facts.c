#include "tools/host/facts.h"

#include <hwloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "opal/clock/counter.h"
#include "opal/clock/source.h"
#include "opal/wtime.h"
#include "tools/host/hypervisor.h"

const struct opal_column opal_host_fact_list[] = {
    {"name", "name", OPAL_TEXT},
    {"cpu_vendor", "CPU vendor", OPAL_TEXT},
    {"cpu_model_name", "CPU model name", OPAL_TEXT},
    {"cpu_family", "CPU family", OPAL_COUNT},
    {"cpu_model", "CPU model", OPAL_COUNT},
    {"cpu_stepping", "CPU stepping", OPAL_COUNT},
    {"cores", "cores", OPAL_COUNT},
    {"threads", "hardware threads", OPAL_COUNT},
    {"min_frequency_hz", "lowest frequency", OPAL_HERTZ},
    {"max_frequency_hz", "highest frequency", OPAL_HERTZ},
    {"memory_bytes", "memory", OPAL_BYTES},
    {"os_name", "OS", OPAL_TEXT},
    {"os_release", "OS release", OPAL_TEXT},
    {"hypervisor", "under a hypervisor", OPAL_TEXT},
    {"hypervisor_vendor", "hypervisor vendor", OPAL_TEXT},
    {"clock_source", "kernel clock source", OPAL_TEXT},
    {"counter_hz", "counter rate", OPAL_HERTZ},
    {NULL, NULL, OPAL_TEXT},
};

/* hwloc puts a CPU's details on its package, or on the machine where it finds no packages. */
static const char *detail(hwloc_topology_t topology, const char *name)
{
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *value = package != NULL ? hwloc_obj_get_info_by_name(package, name) : NULL;
    return value != NULL ? value : hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), name);
}

static double whole_number(const char *text)
{
    char *end = NULL;
    const long number = text != NULL ? strtol(text, &end, 10) : 0;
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
        struct hwloc_info_s *infos = NULL;
        hwloc_cpukinds_get_info(topology, (unsigned)kind, NULL, NULL, &count, &infos, 0);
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
    if (file == NULL) {
        return NAN;
    }
    const double hz = whole_number(fgets(khz, sizeof khz, file)) * 1e3;
    fclose(file);
    return hz;
}

static void add_hardware(json_object *facts, hwloc_topology_t topology)
{
    opal_json_set_text(facts, "name", detail(topology, "HostName"));
    opal_json_set_text(facts, "cpu_vendor", detail(topology, "CPUVendor"));
    opal_json_set_text(facts, "cpu_model_name", detail(topology, "CPUModel"));
    opal_json_set_number(facts, "cpu_family", whole_number(detail(topology, "CPUFamilyNumber")));
    opal_json_set_number(facts, "cpu_model", whole_number(detail(topology, "CPUModelNumber")));
    opal_json_set_number(facts, "cpu_stepping", whole_number(detail(topology, "CPUStepping")));
    opal_json_set_number(facts, "cores",
                         if_positive(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE)));
    opal_json_set_number(facts, "threads",
                         if_positive(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU)));
    opal_json_set_number(facts, "max_frequency_hz", highest_frequency_hz(topology));
    opal_json_set_number(facts, "memory_bytes",
                         if_positive((double)hwloc_get_root_obj(topology)->total_memory));
    opal_json_set_text(facts, "os_name", detail(topology, "OSName"));
    opal_json_set_text(facts, "os_release", detail(topology, "OSRelease"));
    if (hwloc_topology_is_thissystem(topology)) {
        opal_json_set_number(facts, "min_frequency_hz", lowest_frequency_hz());
    }
}

json_object *opal_host_facts(void)
{
    json_object *facts = json_object_new_object();
    for (const struct opal_column *fact = opal_host_fact_list; fact->key != NULL; fact++) {
        json_object_object_add(facts, fact->key, NULL);
    }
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
    const struct opal_hypervisor hypervisor = opal_hypervisor_find();
    if (hypervisor.known) {
        opal_json_set_flag(facts, "hypervisor", hypervisor.present);
    }
    opal_json_set_text(facts, "hypervisor_vendor", *hypervisor.vendor ? hypervisor.vendor : NULL);
    char source[OPAL_SOURCE_NAME_SIZE];
    opal_json_set_text(facts, "clock_source", opal_kernel_source(source) ? source : NULL);
    if (strcmp(OPAL_COUNTER_NAME, "none") != 0) {
        opal_json_set_number(facts, "counter_hz", wtime_cycles_per_second());
    }
    return facts;
}
