/* An SVG chart with two linear axes, on which plots draw in the data's own units. */
#ifndef PRAD_REPORT_CHART_H
#define PRAD_REPORT_CHART_H

#include "report/figure.h"

/* How to label the values of a range: divided by `factor`, which is ten to the `exponent`. */
typedef struct prad_notation {
    int exponent;
    double factor;
    int decimals;
} prad_notation;

/* Short labels that tell apart values `step` from each other. */
prad_notation prad_notation_for(double low, double high, double step);

/* `unit` after the power of ten, if there is one: "×10⁻³ mm²/s". */
const char *prad_notation_unit(prad_arena *arena, const prad_notation *notation, const char *unit);

typedef struct prad_chart_axis {
    const char *title;
    double low; /* The first tick. */
    double step;
    int steps;
    const char *const *names; /* If not NULL, each step is a named band with no ticks. */
} prad_chart_axis;

/* Bands from the top down, of which the first spans 0 to -1. */
prad_chart_axis prad_chart_bands(const prad_texts *names);

/* An axis with round ticks that covers the finite range from `low` to `high`. */
prad_chart_axis prad_chart_axis_over(const char *title, double low, double high);

typedef struct prad_chart {
    const prad_canvas *canvas;
    const char *description; /* For readers who cannot see it. */
    double width;            /* Of the area within the axes, in pixels. */
    double height;
    prad_chart_axis x;
    prad_chart_axis y;
    /* Set when it begins. */
    prad_text *html;
    prad_figure *figure;
    size_t start;
} prad_chart;

void prad_chart_begin(prad_chart *chart);
void prad_chart_end(const prad_chart *chart);

/* A `style` is a class of the style sheet. Points that are not finite are passed over. */
void prad_chart_line(const prad_chart *chart, const char *style, const double *x, const double *y,
                     size_t count);
void prad_chart_rectangle(const prad_chart *chart, const char *style, double left, double right,
                          double bottom, double top);

void prad_chart_dots(const prad_chart *chart, const char *style, const double *x, const double *y,
                     size_t count);
/* The area between two lines. */
void prad_chart_band(const prad_chart *chart, const char *style, const double *x, const double *low,
                     const double *high, size_t count);
void prad_chart_segment(const prad_chart *chart, const char *style, double from_x, double from_y,
                        double to_x, double to_y);

static inline double prad_chart_axis_end(const prad_chart_axis *axis) {
    return axis->low + axis->steps * axis->step;
}

/* The style of the series at this position. */
const char *prad_chart_series_style(size_t index);
/* The same for a filled shape. */
const char *prad_chart_solid_style(prad_arena *arena, size_t index);

/* A line of a legend, to follow the chart. */
void prad_chart_key(prad_text *html, const char *style, bool is_filled, const char *label);

/* The same, and kept with the chart's figure. */
void prad_chart_legend(const prad_chart *chart, const char *style, bool is_filled,
                       const char *label);
void prad_chart_series_legend(const prad_chart *chart, size_t index, bool is_filled,
                              const char *label);

/* Keeps the numbers behind a mark. `group` and `series` may be NULL, and `y` NaN. */
void prad_chart_record(const prad_chart *chart, const char *series, const char *group, double x,
                       double y);

#endif
