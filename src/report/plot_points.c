#include "report/plot_points.h"

#include <math.h>

prad_plot_span prad_plot_span_start(const prad_plot_axis *axis) {
    return axis->low == axis->high ? (prad_plot_span){NAN, NAN}
                                   : (prad_plot_span){axis->low, axis->high};
}

void prad_plot_span_add(prad_plot_span *span, const double *values, size_t count) {
    for (size_t index = 0; values != NULL && index < count; index++) {
        if (isfinite(values[index])) {
            span->low = fmin(span->low, values[index]);
            span->high = fmax(span->high, values[index]);
        }
    }
}

prad_chart_axis prad_plot_span_axis(const prad_plot_span *span, const char *title) {
    return isnan(span->low) ? prad_chart_axis_over(title, 0, 1)
                            : prad_chart_axis_over(title, span->low, span->high);
}

static void fit_axes(const prad_point_plot *plot, prad_chart *chart) {
    prad_plot_span x = prad_plot_span_start(&plot->x);
    prad_plot_span y = prad_plot_span_start(&plot->y);
    for (size_t index = 0; index < plot->series_count; index++) {
        const prad_point_series *series = &plot->series[index];
        prad_plot_span_add(&x, series->x, series->count);
        prad_plot_span_add(&y, series->y, series->count);
        prad_plot_span_add(&y, series->low, series->count);
        prad_plot_span_add(&y, series->high, series->count);
    }
    for (size_t index = 0; index < plot->rule_count; index++) {
        prad_plot_span_add(plot->rules[index].is_upright ? &x : &y, &plot->rules[index].at, 1);
    }
    chart->x = prad_plot_span_axis(&x, plot->x.title);
    chart->y = prad_plot_span_axis(&y, plot->y.title);
}

static void add_rule(const prad_chart *chart, const prad_plot_rule *rule) {
    if (rule->is_upright) {
        prad_chart_segment(chart, "rule", rule->at, chart->y.low, rule->at,
                           prad_chart_axis_end(&chart->y));
    } else {
        prad_chart_segment(chart, "rule", chart->x.low, rule->at, prad_chart_axis_end(&chart->x),
                           rule->at);
    }
}

static void record(const prad_chart *chart, const prad_point_series *series) {
    for (size_t index = 0; index < series->count; index++) {
        const bool has_band = series->low != NULL;
        if (isfinite(series->x[index] + series->y[index])) {
            prad_figure_add_datum(chart->canvas, chart->figure,
                                  (prad_datum){series->label, NULL, series->x[index],
                                               series->y[index],
                                               has_band ? series->low[index] : NAN,
                                               has_band ? series->high[index] : NAN});
        }
    }
}

void prad_plot_points(const prad_canvas *canvas, const prad_point_plot *plot) {
    prad_chart chart = {.canvas = canvas, .description = "Plot", .width = 252, .height = 240};
    fit_axes(plot, &chart);
    prad_chart_begin(&chart);
    for (size_t index = 0; index < plot->rule_count; index++) {
        add_rule(&chart, &plot->rules[index]);
    }

    for (size_t index = 0; index < plot->series_count; index++) {
        const prad_point_series *series = &plot->series[index];
        const char *style = prad_chart_series_style(index);
        record(&chart, series);
        if (series->low != NULL) {
            prad_chart_band(&chart, style, series->x, series->low, series->high, series->count);
        }
        (series->is_line ? prad_chart_line : prad_chart_dots)(&chart, style, series->x, series->y,
                                                              series->count);
    }
    prad_chart_end(&chart);
    for (size_t index = 0; index < plot->series_count; index++) {
        const prad_point_series *series = &plot->series[index];
        if (series->label != NULL) {
            prad_chart_series_legend(&chart, index, !series->is_line, series->label);
        }
    }
}
