/* The settings of grey_matrices and matrix_maps, and the features that they choose. */
#ifndef PRAD_FEATURES_GREY_SETTINGS_H
#define PRAD_FEATURES_GREY_SETTINGS_H

#include "features/grey/aggregate.h"

typedef struct prad_grey_settings {
    int window; /* 0 for the whole region. */
    prad_grey_convention convention;
    prad_discretisation discretisation;
    prad_texts features;
    prad_texts dimensions;
    prad_texts directions;
    int slice_axis;
    prad_integers distances;
    bool symmetric;
    prad_grey_weighting weighting;
    int tolerance;
    const char *suffix;
} prad_grey_settings;

/* Its first row is the window, which only maps have. */
extern const prad_setting prad_grey_setting_table[];

prad_status prad_grey_settings_check(const void *settings, prad_error *error);

/* One column of the table. A kind without directions is PRAD_GREY_AVERAGED. */
typedef struct prad_grey_column {
    const char *name;
    size_t kind;
    prad_grey_dimension dimension;
    prad_grey_pooling pooling;
    int measure;
} prad_grey_column;

typedef PRAD_LIST_OF(prad_grey_column) prad_grey_columns;

prad_status prad_grey_choose(prad_arena *arena, const prad_grey_settings *settings,
                             prad_grey_columns *columns, prad_error *error);

/* The kind of a feature's name under either convention, or NULL. */
const prad_grey_kind *prad_grey_kind_of(const char *name);

#endif
