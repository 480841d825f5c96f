/* What every result says of where it came from. */
#ifndef TOOLS_RESULT_ORIGIN_H
#define TOOLS_RESULT_ORIGIN_H

#include "tools/result/record.h"

struct origin_host {
    char *name;
    char *cpu_vendor;
    char *cpu_model_name;
    double cpu_family;
    double cpu_model;
    double cpu_stepping;
    double cores;
    double threads;
    double min_frequency_hz;
    double max_frequency_hz;
    double memory_bytes;
    char *os_name;
    char *os_release;
    enum flag hypervisor;
    char *hypervisor_vendor;
    char *clock_source;
    double counter_hz;
};

struct origin_clock {
    char *name;
    enum flag uses_counter;
    char *reason;
    char *reference;
    double tick_s;
    double cost_s;
};

struct origin {
    char *file; /* that it was read from */
    char *wtime;
    char *date;
    text_list command;
    char *label;
    char *job_id;
    char *mpi_library;
    variable_list mpi_variables;
    struct origin_host host;
    struct origin_clock clock;
};

extern const struct record origin_record;
extern const struct record origin_host_record;
extern const struct record origin_clock_record;

#endif
