/* Free-response ROC: the share of lesions that are found against the false positives per exam, and
 * the average precision of the same marks. */
#ifndef PRAD_STATS_FROC_H
#define PRAD_STATS_FROC_H

#include "base/arena.h"
#include "data/result.h"
#include "data/setting.h"

#include <stdint.h>

/* A hit on a lesion that no other mark hits, or else a false positive. */
typedef struct prad_mark {
    size_t patient;
    double confidence;
    bool is_hit;
} prad_mark;

typedef struct prad_searched_patient {
    size_t exams; /* At least one. */
    size_t lesions;
} prad_searched_patient;

typedef struct prad_search {
    PRAD_LIST_OF(prad_searched_patient) patients; /* One of them has a lesion. */
    PRAD_LIST_OF(prad_mark) marks;
    prad_numbers limits; /* Rising numbers of false positives per exam. */
    size_t draws;
    uint64_t seed;
} prad_search;

typedef struct prad_froc {
    /* The sum over confidences of the precision times the gain in sensitivity. */
    prad_estimate average_precision;
    /* By limit: that of the lowest threshold that keeps within it. Equal marks go together. */
    prad_estimate *sensitivities;
} prad_froc;

/* Intervals resample patients. Where few lesions or a perfect score would make one too narrow, it
 * is extended to Wilson's for that many lesions. */
prad_status prad_estimate_froc(prad_arena *arena, const prad_search *search, prad_froc *froc);

#endif
