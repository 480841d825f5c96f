#include "tools/page/bench.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "tools/base/index.h"
#include "tools/page/page.h"
#include "tools/report/bench_table.h"

enum {
    WIDTH = 350,
    HEIGHT = 235,
    LEFT = 58,
    RIGHT = WIDTH - 24,
    TOP = 10,
    BOTTOM = HEIGHT - 24,
};

/* Okabe and Ito's palette, which people with any colour vision can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

struct axes {
    double least_x;
    double most_x;
    double least_y;
    double most_y;
};

/* A row, with the ids of its chart and of its curve's label. */
struct point {
    size_t chart;
    size_t label;
    const struct bench_row *row;
};

/* Points that lie side by side in the sorted list. */
struct points {
    const struct point *items;
    size_t count;
};

/* 0 bytes stands one step below 1. */
static double size_position(const struct bench_row *row)
{
    return log2(fmax(row->bytes, 0.5));
}

static double time_position(double seconds)
{
    return log10(fmax(seconds, 1e-9));
}

static double to_x(const struct axes *axes, double position)
{
    const double span = axes->most_x - axes->least_x;
    return LEFT + (RIGHT - LEFT) * (span > 0 ? (position - axes->least_x) / span : 0.5);
}

static double to_y(const struct axes *axes, double position)
{
    return BOTTOM - (BOTTOM - TOP) * (position - axes->least_y) / (axes->most_y - axes->least_y);
}

static struct axes fit_axes(struct points chart)
{
    struct axes axes = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    LIST_EACH (point, chart) {
        axes.least_x = fmin(axes.least_x, size_position(point->row));
        axes.most_x = fmax(axes.most_x, size_position(point->row));
        axes.least_y = fmin(axes.least_y, floor(time_position(point->row->ci_low_s)));
        axes.most_y = fmax(axes.most_y, ceil(time_position(point->row->ci_high_s)));
    }
    axes.most_y = fmax(axes.most_y, axes.least_y + 1);
    return axes;
}

static void draw_axes(FILE *page, const struct axes *axes)
{
    static const char *const units[] = {"ns", "&micro;s", "ms", "s"};
    for (int power = (int)axes->least_y; power <= (int)axes->most_y; power++) {
        const int unit = OPAL_MIN(OPAL_MAX(power + 9, 0) / 3, 3);
        const double y = to_y(axes, power);
        fprintf(
            page,
            "<path class=grid d=\"M%d %.1fH%d\"/><text x=%d y=%.1f text-anchor=end>%g %s</text>\n",
            LEFT, y, RIGHT, LEFT - 7, y + 4, pow(10, power + 9 - 3 * unit), units[unit]);
    }
    const int first = (int)ceil(axes->least_x);
    const int step = (int)fmax(ceil((axes->most_x - axes->least_x) / 4), 1);
    for (int power = first < 0 && axes->most_x >= 0 && step > 1 ? 0 : first;
         power <= (int)floor(axes->most_x); power += step) {
        const double x = to_x(axes, power);
        fprintf(
            page,
            "<path class=grid d=\"M%.1f %dV%d\"/><text x=%.1f y=%d text-anchor=middle>%s</text>\n",
            x, TOP, BOTTOM, x, BOTTOM + 17, opal_readable(floor(ldexp(1, power)), OPAL_BYTES).text);
    }
}

static void trace(FILE *page, const struct axes *axes, const struct bench_row *row, double seconds)
{
    fprintf(page, "%.1f,%.1f ", to_x(axes, size_position(row)), to_y(axes, time_position(seconds)));
}

static void draw_point(FILE *page, const struct axes *axes, const struct bench_row *row)
{
    const double x = to_x(axes, size_position(row));
    fprintf(page,
            "<path d=\"M%.1f %.1fV%.1f\"/><circle cx=%.1f cy=%.1f r=2.6%s><title>%s: %s (%s to "
            "%s)</title></circle>\n",
            x, to_y(axes, time_position(row->ci_low_s)), to_y(axes, time_position(row->ci_high_s)),
            x, to_y(axes, time_position(row->median_s)),
            *or_empty(row->marks) != '\0' ? " fill=white" : "",
            opal_readable(row->bytes, OPAL_BYTES).text,
            opal_readable(row->median_s, OPAL_SECONDS).text,
            opal_readable(row->ci_low_s, OPAL_SECONDS).text,
            opal_readable(row->ci_high_s, OPAL_SECONDS).text);
}

static const char *colour_of(size_t label)
{
    return colours[label % OPAL_COUNT_OF(colours)];
}

static void draw_curve(FILE *page, const struct axes *axes, struct points curve)
{
    const char *colour = colour_of(curve.items->label);
    fprintf(page, "<g stroke=\"%s\" fill=\"%s\"><polygon stroke=none opacity=.22 points=\"", colour,
            colour);
    LIST_EACH (point, curve) {
        trace(page, axes, point->row, point->row->ci_low_s);
    }
    for (size_t i = curve.count; i-- > 0;) {
        trace(page, axes, curve.items[i].row, curve.items[i].row->ci_high_s);
    }
    fputs("\"/><polyline fill=none stroke-width=1.6 points=\"", page);
    LIST_EACH (point, curve) {
        trace(page, axes, point->row, point->row->median_s);
    }
    fputs("\"/>\n", page);
    LIST_EACH (point, curve) {
        draw_point(page, axes, point->row);
    }
    fputs("</g>\n", page);
}

/* Takes the first chart, or only its first curve, off the front. */
static struct points take_first(struct points *rest, bool only_curve)
{
    struct points first = {.items = rest->items};
    while (rest->count > 0 && rest->items->chart == first.items->chart &&
           (!only_curve || rest->items->label == first.items->label)) {
        rest->items++;
        rest->count--;
        first.count++;
    }
    return first;
}

static void draw_chart(FILE *page, struct points chart)
{
    const struct axes axes = fit_axes(chart);
    fputs("<div><h3>", page);
    page_text(page, chart.items->row->collective);
    fprintf(
        page,
        "</h3><svg role=img aria-label=\"latency against size\" width=%d viewBox=\"0 0 %d %d\">\n",
        WIDTH, WIDTH, HEIGHT);
    draw_axes(page, &axes);
    while (chart.count > 0) {
        draw_curve(page, &axes, take_first(&chart, true));
    }
    fputs("</svg></div>\n", page);
}

static int in_drawing_order(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    int order = order_of((double)a->chart, (double)b->chart);
    order = order != 0 ? order : order_of((double)a->label, (double)b->label);
    return order != 0 ? order : order_of(a->row->bytes, b->row->bytes);
}

/* Gives each row its chart and its label, and writes each label as it first appears. */
static void write_keys(FILE *page, const bench_row_list *rows, struct point *points)
{
    struct index charts = {0};
    struct index labels = {0};
    size_t written = 0;
    fputs("<p class=keys>", page);
    LIST_EACH (row, *rows) {
        char *label =
            memory_format("%s, %.0f rank%s", row->file, row->ranks, row->ranks == 1 ? "" : "s");
        *points = (struct point){.chart = index_add(&charts, row->collective),
                                 .label = index_add(&labels, label),
                                 .row = row};
        if (points++->label == written) {
            fprintf(page, "<span><i class=key style=\"background:%s\"></i>", colour_of(written++));
            page_text(page, label);
            fputs("</span> ", page);
        }
        free(label);
    }
    fputs("</p>\n", page);
    index_free(&charts);
    index_free(&labels);
}

void page_bench(FILE *page, const result_list *results)
{
    bench_row_list rows = bench_rows_of(results, true);
    struct point *points = memory_allocate(rows.count, sizeof *points);
    fputs("<h1>Time until the last rank leaves, by message size</h1>\n", page);
    LIST_EACH (result, *results) {
        page_origin(page, &result->origin);
    }
    write_keys(page, &rows, points);
    fputs("<p class=note>Medians, with their 95% intervals as bands and bars. A hollow point is "
          "marked in the table.</p>\n<div class=charts>\n",
          page);
    qsort(points, rows.count, sizeof *points, in_drawing_order);
    for (struct points rest = {.items = points, .count = rows.count}; rest.count > 0;) {
        draw_chart(page, take_first(&rest, false));
    }
    fputs("</div>\n<details><summary>The table</summary>\n", page);
    bench_write_table(page, &rows, results->count > 1, OPAL_FORMAT_HTML);
    fputs("</details>\n", page);
    free(points);
    record_free_list(&bench_row_record, &rows.any);
}
