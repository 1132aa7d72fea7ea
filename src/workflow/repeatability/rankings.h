/* Every feature of a study under each ranking, and the parts of a chapter about that. */
#ifndef PRAD_WORKFLOW_REPEATABILITY_RANKINGS_H
#define PRAD_WORKFLOW_REPEATABILITY_RANKINGS_H

#include "learn/relevance.h"
#include "stats/hypothesis.h"
#include "workflow/repeatability/study.h"

/* What the training lesions are ranked on. */
typedef enum prad_ranked_view {
    PRAD_VIEW_AVERAGE,
    PRAD_VIEW_FIRST, /* These two are there only with repeats. */
    PRAD_VIEW_SECOND,
    PRAD_VIEWS,
} prad_ranked_view;

typedef struct prad_rankings {
    prad_split_rows split;
    prad_reliability reliability;
    /* By feature, as prad_ranking_figures gives them, but with −log10 p for the rank-sum test. */
    double *figures[PRAD_VIEWS][PRAD_CRITERIA];
    double *merits[PRAD_VIEWS][PRAD_CRITERIA];
} prad_rankings;

/* Such as "Wilcoxon". */
const char *prad_criterion_title(prad_criterion criterion);

/* Adds two cells to a table, and a map to `figures`. */
void prad_add_test(prad_chapter *chapter, const prad_test *test, int decimals, prad_value *figures,
                   const char *key);

/* Whether the groups differ in their ICC and their scores. */
prad_status prad_rankings_add_group_tests(const prad_rankings *rankings,
                                          const prad_grouping *grouping, prad_chapter *chapter,
                                          prad_value *figures);

/* How the rankings agree with the ICC, between the repeats and with each other. */
prad_status prad_rankings_add_agreement(const prad_rankings *rankings,
                                        const prad_grouping *grouping, prad_chapter *chapter,
                                        prad_value *figures);

/* How alike the top 2 to `most` features of the two repeats are. */
prad_status prad_rankings_add_stability(const prad_rankings *rankings,
                                        const prad_grouping *grouping, size_t most,
                                        prad_chapter *chapter, prad_value *figures);

#endif
