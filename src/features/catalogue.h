/* Families whose features are a fixed list of names, from which a recipe may choose. */
#ifndef PRAD_FEATURES_CATALOGUE_H
#define PRAD_FEATURES_CATALOGUE_H

#include "features/family.h"

/* A catalogue is a table of these that ends with a row of zeros. */
typedef struct prad_catalogued {
    const char *name;
    int output;
    bool is_on_request; /* It is given only when named. */
} prad_catalogued;

/* The row of a struct's prad_texts `features`. */
#define PRAD_CATALOGUE_SETTING(owner)                                                              \
    {                                                                                              \
        PRAD_FIELD(owner, features, TEXTS),                                                        \
            .fallback = "", .help = "The features to give, in order; by default all"               \
    }

/* Refuses a name that the catalogue lacks. */
prad_status prad_catalogue_check(const prad_catalogued *catalogue, const prad_texts *chosen,
                                 prad_error *error);

/* Adds one part, with the chosen features or, if there are none, the usual ones. */
prad_status prad_catalogue_lay_out(prad_layout *layout, const prad_part_outline *outline,
                                   const prad_catalogued *catalogue, const prad_texts *chosen);

/* NULL if there is no such name. */
const prad_catalogued *prad_catalogue_find(const prad_catalogued *catalogue, const char *name);

#endif
