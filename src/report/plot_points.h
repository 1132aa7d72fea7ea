/* Points and lines on two numeric axes. Points that are not finite are left out. */
#ifndef PRAD_REPORT_PLOT_POINTS_H
#define PRAD_REPORT_PLOT_POINTS_H

#include "report/chart.h"

typedef struct prad_plot_axis {
    const char *title;
    double low; /* The axis covers these as well as the data, unless they are equal. */
    double high;
} prad_plot_axis;

/* The least and the greatest finite value so far. */
typedef struct prad_plot_span {
    double low;
    double high;
} prad_plot_span;

prad_plot_span prad_plot_span_start(const prad_plot_axis *axis);
/* `values` may be NULL. */
void prad_plot_span_add(prad_plot_span *span, const double *values, size_t count);
prad_chart_axis prad_plot_span_axis(const prad_plot_span *span, const char *title);

typedef struct prad_point_series {
    const char *label; /* For the legend, or NULL. */
    size_t count;
    const double *x;
    const double *y;
    bool is_line;
    const double *low; /* With `high`, a band around a line; or NULL. */
    const double *high;
} prad_point_series;

/* A thin line across the plot, such as a threshold or a limit of agreement. */
typedef struct prad_plot_rule {
    double at;
    bool is_upright; /* At this x rather than this y. */
} prad_plot_rule;

typedef struct prad_point_plot {
    prad_plot_axis x;
    prad_plot_axis y;
    size_t series_count;
    const prad_point_series *series;
    size_t rule_count;
    const prad_plot_rule *rules;

} prad_point_plot;

void prad_plot_points(const prad_canvas *canvas, const prad_point_plot *plot);

#endif
