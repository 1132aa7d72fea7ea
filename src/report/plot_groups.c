#include "report/plot_groups.h"

#include "codec/html.h"
#include "num/clamp.h"
#include "num/order.h"

#include <math.h>

enum {
    WIDTH = 288,
    HEIGHT = 220,
    BINS_PER_STEP = 5,
    MOST_BINS = 8 * BINS_PER_STEP,
    MOST_DOTS = 60, /* Up to so many, a box shows every value. */
};

/* The finite values, rising. A failed allocation gives none. */
static prad_numbers sorted_values(prad_arena *arena, const prad_numbers *values) {
    prad_numbers sorted = {0, prad_arena_unset(arena, values->count, sizeof(double))};
    for (size_t index = 0; sorted.items != NULL && index < values->count; index++) {
        sorted.items[sorted.count] = values->items[index];
        sorted.count += isfinite(values->items[index]) != 0;
    }
    prad_sort(sorted.items, sorted.count);
    return sorted;
}

/* Tukey's: whiskers reach the last values within one and a half boxes of the box. */
static void add_box(const prad_chart *chart, size_t group, const prad_numbers *values) {
    const double middle = -0.5 - (double)group;
    prad_arena *arena = chart->html->arena;
    const prad_numbers sorted = sorted_values(arena, values);
    double *heights = prad_arena_unset(arena, sorted.count, sizeof *heights);
    if (sorted.count == 0 || heights == NULL) {
        return;
    }
    const double lower = prad_quantile_of_sorted(sorted.items, sorted.count, 0.25);
    const double median = prad_quantile_of_sorted(sorted.items, sorted.count, 0.5);
    const double upper = prad_quantile_of_sorted(sorted.items, sorted.count, 0.75);
    prad_plot_span whiskers = {lower, upper};
    for (size_t index = 0; index < sorted.count; index++) {
        const double value = sorted.items[index];
        const bool is_near = fmax(lower - value, value - upper) <= 1.5 * (upper - lower);
        prad_chart_record(chart, NULL, chart->y.names[group], value, NAN);
        prad_plot_span_add(&whiskers, &value, is_near);
        /* Steps of the golden ratio spread neighbours apart. */
        const double offset = 0.4 * (fmod(0.618 * (double)index + 0.5, 1) - 0.5);
        heights[index] = is_near && sorted.count > MOST_DOTS ? NAN : middle + offset;
    }
    prad_chart_segment(chart, "whisker", whiskers.low, middle, whiskers.high, middle);
    prad_chart_rectangle(chart, "box", lower, upper, middle - 0.3, middle + 0.3);
    prad_chart_segment(chart, "first", median, middle - 0.3, median, middle + 0.3);
    prad_chart_dots(chart, "fifth many", sorted.items, heights, sorted.count);
}

static prad_chart banded_chart(const prad_canvas *canvas, const char *description,
                               const prad_texts *names, double band_height, prad_chart_axis x) {
    return (prad_chart){.canvas = canvas,
                        .description = description,
                        .width = WIDTH,
                        .height = band_height * (double)names->count,
                        .x = x,
                        .y = prad_chart_bands(names)};
}

void prad_plot_boxes(const prad_canvas *canvas, const prad_box_plot *plot) {
    prad_plot_span span = prad_plot_span_start(&plot->values);
    for (size_t group = 0; group < plot->names.count; group++) {
        prad_plot_span_add(&span, plot->groups[group].items, plot->groups[group].count);
    }
    prad_chart chart =
        banded_chart(canvas, "Box plot", &plot->names, plot->names.count > 8 ? 20 : 40,
                     prad_plot_span_axis(&span, plot->values.title));
    prad_chart_begin(&chart);
    for (size_t group = 0; group < plot->names.count; group++) {
        add_box(&chart, group, &plot->groups[group]);
    }
    prad_chart_end(&chart);
}

void prad_plot_bars(const prad_canvas *canvas, const prad_bar_plot *plot) {
    const size_t series = plot->series.count;
    prad_plot_span span = prad_plot_span_start(&plot->values);
    prad_plot_span_add(&span, &(double){0}, 1);
    prad_plot_span_add(&span, plot->lengths, plot->names.count * series);
    prad_chart chart = banded_chart(canvas, "Bar chart", &plot->names, 12 + 9 * (double)series,
                                    prad_plot_span_axis(&span, plot->values.title));
    const double thickness = 0.76 / (double)series;
    prad_chart_begin(&chart);
    for (size_t name = 0; name < plot->names.count; name++) {
        for (size_t index = 0; index < series; index++) {
            const double length = plot->lengths[name * series + index];
            const double top = -0.12 - (double)name - thickness * (double)index;
            prad_chart_record(&chart, plot->series.items[index], plot->names.items[name], length,
                              NAN);
            if (isfinite(length)) {
                prad_chart_rectangle(&chart, prad_chart_solid_style(canvas->html->arena, index), 0,
                                     length, top - 0.9 * thickness, top);
            }
        }
    }
    prad_chart_end(&chart);
    for (size_t index = 0; series > 1 && index < series; index++) {
        prad_chart_series_legend(&chart, index, true, plot->series.items[index]);
    }
}

void prad_plot_null(const prad_canvas *canvas, const prad_null_plot *plot) {
    prad_plot_span span = {NAN, NAN};
    prad_plot_span_add(&span, &plot->observed, 1);
    prad_plot_span_add(&span, plot->nulls.items, plot->nulls.count);
    prad_chart chart = {.canvas = canvas,
                        .description = "Histogram of the null",
                        .width = WIDTH,
                        .height = HEIGHT,
                        .x = prad_plot_span_axis(&span, plot->title)};
    const double width = chart.x.step / BINS_PER_STEP;
    const double last = fmin(chart.x.steps * BINS_PER_STEP, MOST_BINS) - 1;
    double counts[MOST_BINS] = {0};
    double tallest = 1;
    for (size_t index = 0; index < plot->nulls.count; index++) {
        const double place = (plot->nulls.items[index] - chart.x.low) / width;
        if (isfinite(place)) {
            tallest = fmax(tallest, ++counts[(int)prad_clamp(place, 0, last)]);
        }
    }
    chart.y = prad_chart_axis_over("Shuffles", 0, fmax(tallest, 4));
    prad_chart_begin(&chart);
    for (int bin = 0; bin < MOST_BINS; bin++) {
        const double left = chart.x.low + bin * width;
        if (counts[bin] > 0) {
            prad_chart_rectangle(&chart, "null", left + 0.05 * width, left + 0.95 * width, 0,
                                 counts[bin]);
        }
    }
    prad_chart_record(&chart, "Real labels", NULL, plot->observed, NAN);
    for (size_t index = 0; index < plot->nulls.count; index++) {
        prad_chart_record(&chart, "Shuffled labels", NULL, plot->nulls.items[index], NAN);
    }
    prad_chart_segment(&chart, "first", plot->observed, 0, plot->observed,
                       prad_chart_axis_end(&chart.y));
    prad_chart_end(&chart);
    prad_chart_legend(&chart, "first", false, "Real labels");
    prad_chart_legend(&chart, "null", true, "Shuffled labels");
}

void prad_plot_waterfall(const prad_canvas *canvas, const prad_two_classes *classes) {
    static const char *const styles[] = {"negative", "positive"};
    double *keys = prad_arena_unset(canvas->html->arena, classes->count, sizeof *keys);
    size_t *order = prad_arena_unset(canvas->html->arena, classes->count, sizeof *order);
    size_t shown = 0;
    for (size_t row = 0; keys != NULL && row < classes->count; row++) {
        keys[row] = isfinite(classes->values[row]) ? classes->values[row] : INFINITY;
        shown += isfinite(keys[row]) != 0;
    }
    if (keys == NULL || order == NULL || prad_sort_order(keys, classes->count, order) != PRAD_OK) {
        canvas->html->arena->exhausted = true;
        return;
    }
    prad_plot_span span = {0, 0};
    prad_plot_span_add(&span, classes->values, classes->count);
    prad_chart chart = {.canvas = canvas,
                        .description = "Waterfall plot",
                        .width = 440,
                        .height = HEIGHT,
                        .x = prad_chart_axis_over("Rank", 0, fmax((double)shown, 4)),
                        .y = prad_plot_span_axis(&span, classes->title)};
    prad_chart_begin(&chart);
    for (size_t rank = 0; rank < shown; rank++) {
        prad_chart_record(&chart, classes->names[classes->positive[order[rank]]], NULL,
                          (double)rank + 1, keys[order[rank]]);
        prad_chart_rectangle(&chart, styles[classes->positive[order[rank]]], (double)rank + 0.08,
                             (double)rank + 0.92, 0, keys[order[rank]]);
    }
    prad_chart_end(&chart);
    for (int side = 0; side < 2; side++) {
        prad_chart_legend(&chart, styles[side], true, classes->names[side]);
    }
}
