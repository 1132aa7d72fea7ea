/* Scores that may be compared with one another, and the AUC and ROC curve that they give. */
#ifndef PRAD_STATS_RANKING_H
#define PRAD_STATS_RANKING_H

#include "data/result.h"
#include "kernels/resample.h"

/* Groups of rows, each in rising order of score. Only rows of one group are ever compared, so a
 * group holds the scores of one fitted model, and of one site where sites matter. A row may be in
 * many groups. */
typedef struct prad_ranking {
    size_t count;
    prad_ranked_row *items;
} prad_ranking;

typedef struct prad_scored_rows {
    size_t count;
    const size_t *row;    /* NULL for 0, 1, 2 and so on. */
    const double *scores; /* By position in `row`. A NaN is left out. */
    const bool *positive; /* By row. */
    const size_t *site;   /* By row. NULL compares across sites. */
} prad_scored_rows;

/* Makes an empty ranking with room for `capacity` rows in all. */
prad_status prad_ranking_start(prad_arena *arena, size_t capacity, prad_ranking *ranking);

/* Adds a group for each site. */
prad_status prad_ranking_add(prad_ranking *ranking, const prad_scored_rows *scored);

/* Adds a group of two. `lead` has the sign of the positive row's score less the negative row's. */
void prad_ranking_add_pair(prad_ranking *ranking, size_t positive_row, size_t negative_row,
                           int lead);

/* Starts a ranking and adds `scored`. */
prad_status prad_ranking_of(prad_arena *arena, const prad_scored_rows *scored,
                            prad_ranking *ranking);

/* Positive-negative pairs, and how many of them the positive row wins. A tie is half a win. */
typedef struct prad_tally {
    double wins;
    double pairs;
} prad_tally;

prad_tally prad_ranking_tally(const prad_ranking *ranking);

/* The same for two lists of scores, which it sorts. */
prad_tally prad_tally_scores(double *positives, size_t positive_count, double *negatives,
                             size_t negative_count);

/* Adds to by_row[row] the pairs that the row is part of. */
void prad_ranking_tally_rows(const prad_ranking *ranking, prad_tally *by_row);

/* How far a row with these pairs pulls the AUC of all pairs. */
static inline double prad_influence_of(prad_tally row, prad_tally total) {
    return (row.wins - total.wins / total.pairs * row.pairs) / total.pairs;
}

/* False if some threshold parts the classes. A logistic curve then has no finite slope. */
bool prad_classes_overlap(const double *scores, const bool *positive, size_t rows);

/* The mean of the groups' curves at each false-positive rate, weighted by their pairs. Its area is
 * the ranking's AUC. */
prad_status prad_ranking_curve(prad_arena *arena, const prad_ranking *ranking, prad_curve *curve);

#endif
