/* What the co-occurrence families share: settings, grey levels, offsets and names. The formulas are
 * in kernels/pair_measures.c; the families differ only in how they gather pairs. */
#ifndef PRAD_FEATURES_COOCCURRENCE_H
#define PRAD_FEATURES_COOCCURRENCE_H

#include "features/family.h"
#include "kernels/cooccurrence.h"
#include "kernels/count_entropies.h"
#include "kernels/grey_levels.h"

enum {
    PRAD_PAIR_DIRECTIONS = 4,
    /* The first so many of prad_pair_measure. */
    PRAD_DIRECTED_MEASURES = PRAD_PAIR_SECOND_MOMENT + 1,
    /* Output 2m is the mean of measure m over the directions, and 2m + 1 is its range. */
    PRAD_PAIR_OUTPUTS = 2 * PRAD_DIRECTED_MEASURES,
};

typedef struct prad_pair_settings {
    int levels;
    prad_integers distances;
} prad_pair_settings;

extern const prad_setting prad_pair_setting_table[];

/* The plan of a part: the pairs at one distance. */
typedef struct prad_pair_plan {
    prad_grey_scale scale;
    size_t cell_count;
    const prad_pair_terms *terms;
    int distance;
    struct {
        int across;
        int down;
    } offsets[PRAD_PAIR_DIRECTIONS];
} prad_pair_plan;

/* One plan per distance of the settings. */
prad_status prad_pair_plans(prad_layout *layout, const prad_pair_settings *settings,
                            const prad_pair_plan **plans);

/* Adds a part for each plan whose distance is at most `longest`, and their features. */
prad_status prad_pair_lay_out(prad_layout *layout, const prad_pair_plan *plans, size_t count,
                              double longest, prad_support support, const char *stem);

/* The levels of `area`, row after row. */
prad_status prad_pair_levels(prad_arena *arena, prad_isa isa, const prad_grey_scale *scale,
                             const prad_plane *image, const prad_rectangle *area,
                             const uint16_t **levels);

/* Room for the first `kinds` of sum, for `count` matrices in each of so many directions. */
prad_status prad_pair_sums_create(prad_arena *arena, size_t kinds, size_t count, size_t directions,
                                  prad_pair_sums *sums);

/* For matrices of up to so many pairs. */
prad_status prad_information_table_create(prad_arena *arena, size_t pairs,
                                          prad_information_table *table);

/* Fills each output whose array is not NULL. */
void prad_pair_outputs(prad_isa isa, const prad_pair_sums sums[PRAD_PAIR_DIRECTIONS], size_t count,
                       double *const values[PRAD_PAIR_OUTPUTS]);

#endif
