/* How closely each feature follows the outcome, on the training rows or on all but a few of them.
 * Features are ranked once, and holding rows out only corrects those ranks. A missing value counts
 * as the feature's median. */
#ifndef PRAD_LEARN_RELEVANCE_H
#define PRAD_LEARN_RELEVANCE_H

#include "base/parallel.h"
#include "kernels/matrix.h"
#include "kernels/reranking.h"
#include "learn/training.h"

typedef enum prad_criterion {
    PRAD_RANK_BY_AUC,
    PRAD_RANK_BY_WILCOXON,
    PRAD_RANK_BY_SPEARMAN,
    PRAD_RANK_BY_MRMR,
    PRAD_CRITERIA,
} prad_criterion;

/* As a recipe spells them, and as a sentence does. */
#define PRAD_CRITERION_CHOICES "auc", "wilcoxon", "spearman", "mrmr"
const char *prad_criterion_phrase(prad_criterion criterion);

enum {
    PRAD_OUTCOME_LEVELS = 6 /* The Grade Groups. */
};

/* Constant once made, so threads share one. */
typedef struct prad_relevance_table {
    prad_criterion criterion;
    prad_isa isa;
    size_t rows;
    /* Of each row: its grade for Spearman and MRMR if every row has one, and else its label. */
    size_t *level;
    prad_matrix balances; /* A line per column; see kernels/reranking.h. */
    prad_matrix values;   /* The same of the values, for the AUC alone. */
} prad_relevance_table;

prad_status prad_relevance_table_make(prad_arena *arena, const prad_runtime *runtime,
                                      const prad_training *training, prad_criterion criterion,
                                      prad_relevance_table *table);

/* The table less some rows. It belongs to one thread. */
typedef struct prad_relevance {
    const prad_relevance_table *table;
    prad_held_rows held;
    double *kept;
    double rows; /* Those that stay. */
    double level_counts[PRAD_OUTCOME_LEVELS];
    double level_balances[PRAD_OUTCOME_LEVELS];
    double *target; /* The balances of the outcome. */
    double target_squares;
    double *by_class[2];
} prad_relevance;

prad_status prad_relevance_start(prad_arena *arena, const prad_relevance_table *table,
                                 prad_relevance *relevance);

void prad_relevance_hold_out(prad_relevance *relevance, const size_t *held, size_t count);

typedef struct prad_feature_relevance {
    double score; /* Higher is better. It compares only with scores of the same rows. */
    prad_balance_sums sums;
    bool is_ceiling; /* The true score is costly, and no higher. */
} prad_feature_relevance;

/* Also sets `balances`, which is as long as a line of the table. */
prad_feature_relevance prad_relevance_of(const prad_relevance *relevance, size_t column,
                                         double *balances);

/* Replaces a ceiling by the true score. */
void prad_relevance_settle(const prad_relevance *relevance, size_t column,
                           prad_feature_relevance *found);

/* What a settled score stands for: the AUC, the rank-sum p or the size of Spearman's coefficient.
 */
double prad_relevance_figure(const prad_relevance *relevance, const prad_feature_relevance *found);

/* Sets all of a bound on the scores but its lists, which are to hold what prad_relevance_bound_item
 * makes of each feature's sums on `whole`, the table with no row held out. */
void prad_relevance_bound(const prad_relevance *whole, const prad_relevance *relevance,
                          prad_score_bound *bound);
void prad_relevance_bound_item(const prad_relevance *whole, const prad_balance_sums *sums,
                               double *size, double *squares);

#endif
