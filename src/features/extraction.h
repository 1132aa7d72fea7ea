/* One region's extraction, as the drivers of its parts share it. */
#ifndef PRAD_FEATURES_EXTRACTION_H
#define PRAD_FEATURES_EXTRACTION_H

#include "features/sites.h"
#include "features/stage.h"

/* Voxels at which local families are computed. */
typedef struct prad_survey {
    prad_region voxels;       /* All finite. */
    const bool *wanted;       /* By feature, or NULL for all. */
    prad_sites *sites;        /* By support. */
    prad_stage_slice *slices; /* Of the voxels' box, as far as the wanted features read them. */
} prad_survey;

typedef struct prad_region_extraction {
    prad_stage stage;
    prad_survey region;
    /* The gland, or the whole slices if there is none; it wants the features that read them. */
    prad_survey around;
    prad_region gland; /* Its finite voxels. */
    double *values;
    const char **reasons;
} prad_region_extraction;

static inline bool prad_survey_wants(const prad_survey *survey, size_t feature) {
    return survey->wanted == NULL || survey->wanted[feature];
}

/* Finds the sites and cuts the slices. */
prad_status prad_survey_prepare(prad_arena *arena, const prad_stage *stage, prad_survey *survey);

/* Computes a part of a local family at its sites, and summarises each wanted feature. */
prad_status prad_local_extract(const prad_region_extraction *extraction, const prad_bank_part *part,
                               prad_isa isa, prad_error *error);

/* Gives the wanted features of one map, the first of which is at `first` among the part's. Both
 * lists of values are overwritten, with a vector's worth of what follows the region's. */
void prad_summarise_map(const prad_region_extraction *extraction, const prad_bank_part *part,
                        size_t first, prad_isa isa, prad_numbers region, prad_numbers around,
                        bool has_gland);

/* The features of a map follow each other. */
static inline size_t prad_features_per_map(const prad_feature *feature) {
    return feature->summary != NULL ? feature->summary->count : 1;
}

#endif
