/* A slice as a figure: to scale, with its outlines and a key to its values. */
#ifndef PRAD_REPORT_PICTURE_H
#define PRAD_REPORT_PICTURE_H

#include "base/text.h"
#include "data/setting.h"

#include <stdint.h>

/* Part of one slice. Arrays are at [y * width + x], with anterior at y = 0. */
typedef struct prad_picture {
    const char *title; /* The image's name, or the feature's. */
    const char *unit;  /* Of the values on show, or "". */
    size_t width;
    size_t height;
    double pixel_width_mm;
    double pixel_height_mm;
    const double *image;   /* Drawn in grey. May hold NaN. */
    const double *feature; /* Drawn in colour in the outlines, if not NaN. May be NULL. */
    const uint8_t *lesion; /* Outlined. */
    const uint8_t *gland;  /* Outlined, or NULL. */
    bool is_translucent;   /* The image shows through the colour, which then has fewer levels. */
    bool marks_centre;     /* Of the lesion, with a cross. */
} prad_picture;

typedef struct prad_example {
    const char *title;   /* Which lesion. */
    const char *caption; /* Its class, its score and why it is shown. */
    PRAD_LIST_OF(prad_picture) pictures;
} prad_example;

/* The values at the ends of a colour scale; NaN if there were none to go by. */
typedef struct prad_display_range {
    double low;
    double high;
} prad_display_range;

typedef struct prad_display {
    prad_display_range image;
    prad_display_range feature;
} prad_display;

/* Scales that suit all of the pictures, so that they can be compared by eye. */
prad_status prad_picture_fit_display(const prad_picture *const *pictures, size_t count,
                                     prad_display *display);

/* Draws nothing for a picture without pixels. */
prad_status prad_picture_draw(prad_text *html, const prad_picture *picture,
                              const prad_display *display);

/* Pictures with one title share their scales among `all`, of which `example` is one. */
prad_status prad_example_draw(prad_text *html, const prad_example *example, const prad_example *all,
                              size_t examples, const char *warning);

/* Opens a <div> that sets `count` pictures in rows. */
void prad_picture_gallery_begin(prad_text *html, size_t count, bool is_hidden);

#endif
