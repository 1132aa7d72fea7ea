/* A random forest (Breiman 2001) whose trees each learn from a sample of the patients. */
#ifndef PRAD_LEARN_FOREST_H
#define PRAD_LEARN_FOREST_H

#include "learn/step.h"

typedef struct prad_forest_settings {
    int trees;
    int leaf;
    double tries;
    double sample;
} prad_forest_settings;

extern const prad_setting prad_forest_settings_table[];

enum {
    PRAD_FOREST_WHOLE_SHARE = 10000,
    PRAD_FOREST_DEEPEST = 64
};

/* It is followed by its left branch, and then by its right one. */
typedef struct prad_tree_node {
    double threshold; /* Values up to this go left. */
    uint32_t column;
    uint16_t right; /* How far on its right branch starts. 0 for a leaf. */
    uint16_t share; /* Of its training rows that are positive, in ten-thousandths. */
} prad_tree_node;

typedef struct prad_forest {
    int columns;
    double prevalence;
    prad_texts trees; /* As they are saved. Empty in a fold. */
    size_t count;     /* 0 for a forest that was not grown. */
    const prad_tree_node **roots;
} prad_forest;

extern const prad_setting prad_forest_table[];

/* Sets `trees`. Each lists its nodes: SHARE for a leaf, and else SHARE:COLUMN:THRESHOLD. */
prad_status prad_forest_write(prad_arena *arena, prad_forest *forest);

/* Makes the nodes of a prad_forest from its `trees`, and refuses what is no tree. */
prad_status prad_forest_read(prad_arena *arena, void *learned, prad_error *error);

/* The training set has no gaps, and its values must have been rewritten. `out_of_bag` gets each
 * row's vote by the trees that never saw its patient, or the prevalence if there are none. */
prad_status prad_forest_grow(prad_arena *arena, const prad_fit_context *context,
                             const prad_forest_settings *settings, const prad_training *training,
                             prad_forest *forest, double *out_of_bag);

/* For `count` of the batch's rows from `first`: the mean share of positives in their leaves. */
void prad_forest_vote(const prad_forest *forest, const prad_batch *batch, size_t first,
                      size_t count, double *votes);

/* The vote before any cut. */
double prad_forest_prior_vote(const prad_forest *forest);

/* Credits each change in the share of positives along a row's paths to the column that was cut
 * (Saabas 2014), and adds `scale` times that to the row's contributions. */
void prad_forest_explain(const prad_forest *forest, const prad_batch *batch, size_t row,
                         double scale, double *contributions);

#endif
