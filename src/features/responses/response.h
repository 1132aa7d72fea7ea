/* What a filter implements. It makes one or more responses of an image, on the image's grid. */
#ifndef PRAD_FEATURES_RESPONSES_RESPONSE_H
#define PRAD_FEATURES_RESPONSES_RESPONSE_H

#include "base/parallel.h"
#include "base/text.h"
#include "data/setting.h"
#include "data/volume.h"

/* The filters that a recipe can list. Ends with NULL. */
extern const prad_component *const prad_filters[];

typedef struct prad_filter_job {
    prad_arena *scratch;
    prad_isa isa;
    const void *settings;
    const prad_patch *image; /* Covers the filter's reach, where no voxel is missing. */
    bool is_single;          /* See prad_scene. */
    prad_box box;            /* Where responses are asked for. */
    const bool *wanted;      /* By response; there is some. */
    /* Takes a wanted response over `box`, which it may change. Its memory can then be reused. */
    prad_status (*deliver)(const struct prad_filter_job *job, size_t response,
                           const prad_patch *values);
    const char **reason; /* For responses that are left undelivered. */
} prad_filter_job;

typedef struct prad_filter {
    prad_component component;
    /* One of these two: the only response's name, or a function that appends one for each. */
    const char *stem;
    prad_status (*name)(prad_arena *arena, const void *settings, prad_texts *names);
    /* The voxels of the image that responses over `box` depend on. It grows with the box. */
    prad_box (*reach)(const void *settings, const prad_grid *grid, const prad_box *box);
    /* NULL for the image itself. But for rounding, a value does not depend on the box. */
    prad_status (*apply)(const prad_filter_job *job);
} prad_filter;

#endif
