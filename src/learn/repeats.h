/* Which rows of a dataset measure one lesion again. */
#ifndef PRAD_LEARN_REPEATS_H
#define PRAD_LEARN_REPEATS_H

#include "data/setting.h"
#include "learn/training.h"
#include "stats/icc.h"

enum {
    /* With fewer lesions an ICC is mostly luck. */
    PRAD_FEWEST_FOR_ICC = 10
};

/* The usual scans are those that more than half of the rescanned lesions have. */
typedef enum prad_repeat_fate {
    PRAD_REPEAT_PAIRED,
    PRAD_REPEAT_SINGLE,     /* Its lesion has no other scan. */
    PRAD_REPEAT_INCOMPLETE, /* Its lesion lacks one of the usual scans. */
    PRAD_REPEAT_EXTRA,      /* Its lesion has all that is needed, and this scan besides. */
    PRAD_REPEAT_UNPAIRED,   /* Its lesion lacks a usual scan, and has an unusual one. */
} prad_repeat_fate;

typedef struct prad_repeats {
    const prad_dataset *dataset;
    size_t lesions; /* Those that take part. */
    size_t count;   /* The measurements of each. */
    /* They are a lesion's first scan and its perturbed copies, rather than its scans. So it is when
     * the dataset has copies, unless at least half of the lesions were rescanned. */
    bool are_copies;
    size_t *row;            /* At [lesion * count + repeat]. A copy has the row of its original. */
    prad_repeat_fate *fate; /* Of each row that was offered. */
} prad_repeats;

/* Among `count` of the dataset's rows, which rise. NULL stands for 0, 1, 2 and so on. */
prad_status prad_repeats_find(prad_arena *arena, const prad_dataset *dataset, const size_t *rows,
                              size_t count, prad_repeats *repeats);

static inline bool prad_repeats_suffice(const prad_repeats *repeats) {
    return repeats->lesions >= 2 && repeats->count >= 2;
}

/* Fills measurements of the repeats' size with one of the dataset's features. */
void prad_repeats_gather(const prad_repeats *repeats, size_t feature,
                         const prad_measurements *measurements);

/* Leaves a row for each lesion that takes part, with the values of one repeat. The training set
 * must be the whole dataset. */
prad_status prad_training_use_repeat(prad_arena *arena, prad_training *training,
                                     const prad_repeats *repeats, size_t repeat);

/* ICC(3,1) of `count` of the dataset's features, or of the first ones for NULL. */
prad_status prad_repeats_icc(prad_isa isa, const prad_repeats *repeats, const size_t *features,
                             size_t count, double *icc);

typedef enum prad_scan_use {
    PRAD_USE_AVERAGE,
    PRAD_USE_FIRST,
    PRAD_USE_SECOND, /* Or the only one. */
    PRAD_USE_ALL,
} prad_scan_use;

/* Leaves one row for each lesion, unless all are to be used. */
prad_status prad_training_use_scans(prad_arena *arena, prad_training *training, prad_scan_use use);

/* Whether a pipeline has the step that does so. */
bool prad_pipeline_joins_scans(const prad_instances *steps);

/* The ICC that a pipeline asks of its features. NaN if it has no such filter, or that is off
 * or can do without repeats. */
double prad_icc_filter_threshold(const prad_instances *steps);

/* The end of a message on a lack of repeats. */
#define PRAD_REPEATS_REMEDY                                                                        \
    "give each rescan a row with its name in a scan column, or add --perturb 4 to 'run' or "       \
    "'extract' for perturbed copies, or turn the filter off with --set "                           \
    "pipeline.icc_filter.enabled=false"

#endif
