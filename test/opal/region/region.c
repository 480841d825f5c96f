/* Regions, as their CSV report shows them. */
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "opal/process/runtime.h"
#include "opal/region/tree.h"
#include "test/support/random.h"
#include "test/support/tap.h"
#include "test/support/work.h"

struct row {
    double depth, count, total_s, self_s, min_s, max_s, user_s, system_s; /* NOLINT */
};

static char report[4 << 20];

static void take_report(wtime_format format)
{
    static const char path[] = "region-report.tmp";
    FILE *file = fopen(path, "w+b");
    if (file == nullptr || wtime_region_report(file, format) == WTIME_ERR_WRITE ||
        fseek(file, 0, SEEK_SET) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    report[fread(report, 1, sizeof report - 1, file)] = '\0';
    fclose(file);
    remove(path);
}

/* The first row that starts like this; its count is -1 if there is none. */
static struct row find(const char *start)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "\n%s,", start);
    char *field = strstr(report, pattern);
    double values[8] = {0, -1};
    for (int i = 0; field != nullptr && i < 8; i++) {
        values[i] = strtod(strchr(field, ',') + 1, &field);
    }
    return (struct row){values[0], values[1], values[2], values[3],
                        values[4], values[5], values[6], values[7]};
}

static void check_nesting(void)
{
    char name[] = "inner";
    const double start_s = wtime_now();
    errno = EDOM;
    wtime_region_begin("outer");
    wtime_region_begin(name);
    tap_equal(errno, EDOM, "a first region keeps errno");
    name[0] = 'X';
    work_sleep_ns(2000000);
    tap_equal(wtime_region_end("inner"), WTIME_SUCCESS, "names are copied");
    wtime_region_begin("inner");
    work_sleep_ns(20000000);
    wtime_region_end("inner");
    work_sleep_ns(5000000);
    wtime_region_end("outer");
    const double elapsed_s = wtime_now() - start_s;

    take_report(WTIME_CSV);
    const struct row outer = find("outer");
    const struct row inner = find("inner");
    tap_check(outer.depth == 0 && outer.count == 1 && inner.depth == 1 && inner.count == 2,
              "regions nest and count");
    tap_check(inner.min_s >= 0.0018 && inner.max_s >= 0.018 &&
                  fabs(inner.min_s + inner.max_s - inner.total_s) < 1e-9,
              "the minimum and the maximum make up the total");
    tap_check(outer.total_s <= elapsed_s + 1e-8 && outer.self_s >= 0.0045 &&
                  fabs(outer.total_s - inner.total_s - outer.self_s) < 1e-9,
              "self time is the total less the children's");
}

static void check_mismatch(void)
{
    tap_equal(wtime_region_end("never begun"), WTIME_ERR_REGION_MISMATCH,
              "an end with nothing open");
    wtime_region_begin("a");
    wtime_region_begin("b");
    tap_equal(wtime_region_end("a"), WTIME_ERR_REGION_MISMATCH, "an end out of order");
    tap_equal(wtime_region_begin(nullptr) + wtime_region_end(nullptr), 2 * WTIME_ERR_ARGUMENT,
              "null names");
    take_report(WTIME_CSV);
    tap_check(find("b").count == 1 && find("b").total_s > 0,
              "an open region is reported up to now");
    tap_equal(wtime_region_end("b") + wtime_region_end("a"), WTIME_SUCCESS,
              "none of that spoils anything");
    take_report(WTIME_TABLE);
    tap_check(strstr(report, "open region: 2\n") && strstr(report, "\n  inner ") &&
                  strstr(report, " ms "),
              "the table indents, has units, and counts the mismatches");
}

static void check_names(void)
{
    static const char *const names[] = {"", "=SUM(1)", "say \"hi\", twice\n", "caf\xe9"};
    for (size_t i = 0; i < OPAL_COUNT_OF(names); i++) {
        wtime_region_begin(names[i]);
        wtime_region_end(names[i]);
    }
    take_report(WTIME_CSV);
    tap_check(strstr(report, "\n,0,1,") && strstr(report, "\n'=SUM(1),0,1,") &&
                  strstr(report, "\n\"say \"\"hi\"\", twice\n\",0,1,") &&
                  strstr(report, "\ncaf\\xe9,0,1,"),
              "any text is a name, and stays text");

    const wtime_region *handle = nullptr;
    const wtime_region *again = nullptr;
    wtime_region_handle("handled", &handle);
    wtime_region_handle("handled", &again);
    const int status = wtime_region_enter(handle) | wtime_region_end("handled") |
                       wtime_region_begin("handled") | wtime_region_leave(handle) |
                       wtime_region_enter(handle) | wtime_region_leave(handle);
    take_report(WTIME_CSV);
    tap_check(status == 0 && handle == again && find("handled").count == 3,
              "a handle and its name are one region");
}

static void check_many_names(void)
{
    enum {
        NAMES = 10000
    };
    static int counts[NAMES];
    char name[32];
    for (int i = 0; i < 20 * NAMES; i++) {
        const int which = i < 2 * NAMES ? i % NAMES : (int)random_below(NAMES);
        snprintf(name, sizeof name, "n%d", which);
        counts[which] += wtime_region_begin(name) == 0 && wtime_region_end(name) == 0;
    }
    take_report(WTIME_CSV);
    int wrong = 0;
    for (int which = 0; which < NAMES; which += 97) {
        snprintf(name, sizeof name, "n%d", which);
        wrong += counts[which] < 2 || find(name).count != counts[which];
    }
    tap_equal(wrong, 0, "10,000 names, in order and at random, from one buffer");
}

static void *count_in_thread(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        wtime_region_begin("threaded");
        wtime_region_end("threaded");
    }
    wtime_region_begin("abandoned");
    return unused;
}

static void check_threads(void)
{
    for (int wave = 0; wave < 5; wave++) {
        pthread_t threads[3];
        for (int i = 0; i < 3; i++) {
            pthread_create(&threads[i], nullptr, count_in_thread, nullptr);
        }
        take_report(WTIME_CSV);
        for (int i = 0; i < 3; i++) {
            pthread_join(threads[i], nullptr);
        }
    }
    int trees = 0;
    for (const struct opal_pooled *tree = wtime_runtime()->regions->threads; tree != nullptr;
         tree = tree->next) {
        trees++;
    }
    take_report(WTIME_CSV);
    tap_check(find("threaded").count == 15 * 20000 && find("threaded").depth == 0,
              "threads add up, while reports go on");
    tap_within(trees, 2, 10, "and new threads take over the trees of ended ones");
}

static void check_cpu_time(void)
{
    if (wtime_region_take_cpu_time(1) != WTIME_SUCCESS) {
        tap_skip("CPU time on request", "this system keeps no time per thread");
        return;
    }
    wtime_usage start;
    wtime_usage now;
    wtime_region_begin("busy");
    wtime_usage_read(WTIME_THREAD, &start);
    do {
        wtime_usage_read(WTIME_THREAD, &now);
    } while (wtime_usage_cpu_ns(wtime_usage_subtract(now, start)) < 30000000);
    work_sleep_ns(60000000);
    wtime_region_take_cpu_time(0);
    wtime_region_end("busy");
    take_report(WTIME_CSV);
    const struct row busy = find("busy");
    tap_within(busy.user_s + busy.system_s, 0.0299, busy.total_s - 0.02, "CPU time on request");
}

static void check_recursion(void)
{
    int refused = 0;
    for (int i = 0; i < WTIME_REGION_MAX_DEPTH + 5; i++) {
        refused += wtime_region_begin("deep") == WTIME_ERR_REGION_DEPTH;
    }
    for (int i = 0; i < WTIME_REGION_MAX_DEPTH + 5; i++) {
        refused += wtime_region_end("deep") == WTIME_ERR_REGION_DEPTH;
    }
    wtime_region_begin("after");
    wtime_region_end("after");
    take_report(WTIME_CSV);
    tap_check(refused == 10 && strstr(report, "\ndeep,9999,1,") && find("after").depth == 0 &&
                  find("after").count == 1,
              "recursion nests up to the limit, and unwinds from past it");
}

int main(void)
{
    check_nesting();
    check_mismatch();
    check_names();
    check_many_names();
    check_threads();
    check_cpu_time();
    check_recursion();
    return tap_done();
}
