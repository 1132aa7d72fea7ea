/* Features that are statistics of lists, such as the areas of objects, rather than of maps. */
#ifndef PRAD_FEATURES_LISTING_H
#define PRAD_FEATURES_LISTING_H

#include "features/naming.h"
#include "num/running.h"

enum {
    PRAD_LISTED_MEAN = 1 << 0,
    PRAD_LISTED_MEDIAN = 1 << 1,
    PRAD_LISTED_DEVIATION = 1 << 2,
    PRAD_LISTED_IQR = 1 << 3,
    PRAD_LISTED_COUNT = 1 << 4,
    PRAD_LISTED_RELATIVE_MEAN = 1 << 5,
    PRAD_LISTED_RELATIVE_COUNT = 1 << 6,
    PRAD_LISTED_FOUR =
        PRAD_LISTED_MEAN | PRAD_LISTED_MEDIAN | PRAD_LISTED_DEVIATION | PRAD_LISTED_IQR,
};

/* A table of these ends with a row of zeros. */
typedef struct prad_listing {
    const char *name;
    unsigned statistics;
} prad_listing;

size_t prad_listing_outputs(const prad_listing *table);

/* Adds outputs from `first` on, named as in "objects(frangi,area)-mean". */
prad_status prad_listing_lay_out(prad_layout *layout, size_t part, size_t first, const char *stem,
                                 const char *variant, const prad_listing *table);

/* Sets those outputs from a list per row, which it reorders. Relative statistics are against
 * `rest`, which is NULL if there is no gland. An empty list gives 0. */
void prad_listing_measure(const prad_region_job *job, size_t first, const prad_listing *table,
                          const prad_numbers *own, const prad_numbers *rest);

/* Appends to a list that began empty. */
prad_status prad_listing_add(prad_arena *arena, prad_numbers *list, double value);

/* 0 for an empty list. */
double prad_listing_mean(const prad_numbers *list);

/* How widely points lie in a slice. Start with zeros. */
typedef struct prad_scatter {
    prad_running along[2];
} prad_scatter;

void prad_scatter_add(prad_scatter *scatter, double x, double y);

/* The variance of each coordinate over the root of the count. False for under four points. */
bool prad_scatter_spreads(const prad_scatter *scatter, double spreads[2]);

#endif
