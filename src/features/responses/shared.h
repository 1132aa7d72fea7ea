/* What several filters have in common. */
#ifndef PRAD_FEATURES_RESPONSES_SHARED_H
#define PRAD_FEATURES_RESPONSES_SHARED_H

#include "features/responses/response.h"
#include "image/separable.h"

extern const char *const prad_padding_names[];
extern const char *const prad_pooling_names[];
extern const char *const prad_pooling_suffixes[];
extern const char prad_too_wide[];

#define PRAD_PADDING_SETTING(owner, default)                                                       \
    {                                                                                              \
        PRAD_FIELD(owner, padding, CHOICE),                                                        \
            .fallback = (default), .choices = prad_padding_names,                                  \
            .help =                                                                                \
                "What lies beyond the image; mirror repeats the edge voxel and reflect does not"   \
    }

#define PRAD_DIMENSIONS_SETTING(owner)                                                             \
    {                                                                                              \
        PRAD_FIELD(owner, dimensions, INTEGER), .fallback = "3", .minimum = 2, .maximum = 3,       \
                                                .help = "2 filters each slice alone"               \
    }

#define PRAD_POOLING_SETTING(owner)                                                                \
    {                                                                                              \
        PRAD_FIELD(owner, pooling, CHOICE),                                                        \
            .fallback = "none", .choices = prad_pooling_names,                                     \
            .help = "How the responses to all right-angle rotations of the filter are pooled"      \
    }

/* For kernels of one radius along the first 2 or 3 axes. */
prad_box prad_filter_reach(prad_border border, int dimensions, int radius, const prad_grid *grid,
                           const prad_box *box);

prad_box prad_filter_reads_all(const void *settings, const prad_grid *grid, const prad_box *box);

/* The mean of a square or cube of voxels, over `box`. */
prad_status prad_filter_mean(prad_arena *arena, const prad_convolution *how, int dimensions,
                             int radius, const prad_patch *source, const prad_box *box,
                             prad_patch *mean);

#endif
