/* Heat maps over the anatomy of one exam, side by side, with a slider through the slices. */
#ifndef PRAD_REPORT_VIEWER_H
#define PRAD_REPORT_VIEWER_H

#include "base/text.h"

#include <stdint.h>

/* Of the slider's script, in base64, for the page's security policy. */
#define PRAD_VIEWER_SCRIPT_SHA256 "DV3AAQADAQutNEpVBZLY09BsyCzoHlnppuQLItxnnBI="

typedef struct prad_viewer_layer {
    const char *title;
    const double *values; /* NaN lets the anatomy show. NULL gives the anatomy alone. */
    double low;           /* The ends of the colour scale. If equal, they follow the values. */
    double high;
} prad_viewer_layer;

/* Arrays are at [(slice * height + y) * width + x], with anterior at y = 0. */
typedef struct prad_viewer {
    const char *title;
    const char *caption;
    size_t width;
    size_t height;
    size_t slices;
    size_t first_shown;
    double pixel_width_mm;
    double pixel_height_mm;
    const double *image;   /* Drawn in grey. May hold NaN. */
    const uint8_t *lesion; /* Outlined, or NULL. */
    const uint8_t *gland;  /* Outlined, or NULL. */
    size_t layer_count;
    const prad_viewer_layer *layers;
} prad_viewer;

prad_status prad_viewer_add(prad_text *html, const prad_viewer *viewer);

#endif
