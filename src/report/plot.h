/* Plots, each with its legend. */
#ifndef PRAD_REPORT_PLOT_H
#define PRAD_REPORT_PLOT_H

#include "data/result.h"
#include "report/figure.h"

typedef struct prad_named_curve {
    const char *label;
    const prad_curve *curve;
} prad_named_curve;

/* The first curve stands out. `side` is in pixels. */
void prad_plot_roc(const prad_canvas *canvas, const prad_named_curve *curves, size_t count,
                   double side);

typedef struct prad_two_classes {
    const char *title; /* Of the values. */
    size_t count;
    const double *values;
    const bool *positive;
    const char *names[2]; /* Negative first. */
} prad_two_classes;

/* A histogram of each class, scaled to its size. Values that are not finite are left out. */
void prad_plot_histogram(const prad_canvas *canvas, const prad_two_classes *classes);

/* The first `count` features against each other. */
void prad_plot_heat_map(prad_text *html, const prad_correlations *correlations, size_t count,
                        const char *measure);

#endif
