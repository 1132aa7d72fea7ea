/* Plots of named groups and of distributions. Values that are not finite are left out. */
#ifndef PRAD_REPORT_PLOT_GROUPS_H
#define PRAD_REPORT_PLOT_GROUPS_H

#include "report/plot.h"
#include "report/plot_points.h"

/* A box for each group, one below the other, so that long names fit. */
typedef struct prad_box_plot {
    prad_plot_axis values;
    prad_texts names;
    const prad_numbers *groups; /* One per name. */
} prad_box_plot;

/* For each name, a bar of each series. */
typedef struct prad_bar_plot {
    prad_plot_axis values;
    prad_texts names;
    prad_texts series;
    const double *lengths; /* At [name * series.count + series]. */
} prad_bar_plot;

/* What shuffled labels gave, against what the real ones did. */
typedef struct prad_null_plot {
    const char *title;
    prad_numbers nulls;
    double observed;
} prad_null_plot;

void prad_plot_boxes(const prad_canvas *canvas, const prad_box_plot *plot);
void prad_plot_bars(const prad_canvas *canvas, const prad_bar_plot *plot);
void prad_plot_null(const prad_canvas *canvas, const prad_null_plot *plot);

/* The values in rising order as bars from 0, coloured by class. */
void prad_plot_waterfall(const prad_canvas *canvas, const prad_two_classes *classes);

#endif
