/* Turning a map into features: statistics over the region, and set against the gland. */
#ifndef PRAD_FEATURES_SUMMARY_H
#define PRAD_FEATURES_SUMMARY_H

#include "features/family.h"

/* With a the statistic in the region, and b the same in the gland. */
typedef enum prad_gland_comparison {
    PRAD_IN_REGION,  /* a */
    PRAD_IN_GLAND,   /* b */
    PRAD_RELATIVE,   /* a / (a + b) */
    PRAD_DIFFERENCE, /* a - b */
    PRAD_RATIO,      /* |a| / ((a + b) / 2) */
    PRAD_SEPARATION, /* |a - b| over the mean of the two standard deviations */
} prad_gland_comparison;

typedef struct prad_measure {
    const char *name;
    prad_gland_comparison comparison;
    prad_statistic statistic;
} prad_measure;

typedef struct prad_summary {
    size_t count;
    prad_measure *measures;
    prad_conventions conventions;
    bool bins_span_gland;
} prad_summary;

/* Whether `text` names a measure, as "median" and "relative_p25" do. */
bool prad_measure_parse(const char *text, prad_measure *measure);

static inline bool prad_is_measure(const char *text) {
    return prad_measure_parse(text, &(prad_measure){0});
}

/* Whether the measure needs the map beyond the region. */
bool prad_summary_reads_gland(const prad_summary *summary, size_t measure);

/* One map's values. */
typedef struct prad_map_values {
    prad_observations region;
    /* If some measure reads the gland: those there, or in the whole slices if there is none. */
    prad_observations around;
    bool has_gland;
} prad_map_values;

/* NaN with a reason if the measure is undefined. */
double prad_summary_measure(const prad_summary *summary, size_t measure, prad_map_values *map,
                            const char **reason);

#endif
