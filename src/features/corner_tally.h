/* What corner detectors share: the slices that they read, and the features of what they find. */
#ifndef PRAD_FEATURES_CORNER_TALLY_H
#define PRAD_FEATURES_CORNER_TALLY_H

#include "features/listing.h"

/* Labels of pixels. */
enum {
    PRAD_CORNER_IN_REGION = 1,
    PRAD_CORNER_IN_REST = 2, /* The gland without the region. */
    PRAD_CORNER_SIDES = 2
};

typedef struct prad_corner_slice {
    prad_arena *scratch;
    const int *size;
    prad_rectangle cover; /* Holds every labelled pixel. */
    prad_plane labels;    /* These two reach a pixel beyond it. */
    prad_plane response;  /* For the detector to fill, as is the next. */
    prad_plane peaks;
    prad_plane grey; /* Whole numbers, which span 0 to 255 over the slice. */
} prad_corner_slice;

/* A detector with one or more variants, each of which has the same eight features. */
typedef struct prad_corner_detector {
    size_t variants;
    /* Adds the corners of each variant to its scatters, by label, in pixels. */
    prad_status (*detect)(const prad_region_job *job, const prad_corner_slice *slice,
                          prad_scatter (*scatters)[PRAD_CORNER_SIDES]);
} prad_corner_detector;

/* The plan starts with its detector. `names` has one for each variant, as in "harris(2,1,0.01". */
prad_status prad_corners_lay_out(prad_layout *layout, const prad_corner_detector *plan,
                                 const prad_texts *names);

/* `margin` is how far beyond the cover the detector reads the grey levels. */
prad_status prad_corners_compute(const prad_region_job *job, int margin);

/* A length in pixels of the mean in-plane size, without the rounding of a header. */
double prad_corner_pixels(const prad_grid *grid, double length_mm);

#endif
