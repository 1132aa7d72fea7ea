#include "learn/tuning.h"

#include "learn/units.h"
#include "num/order.h"
#include "stats/ranking.h"

#include <math.h>

prad_status prad_tuning_values(prad_arena *arena, const prad_numbers *given, prad_numbers *values) {
    PRAD_NEW(arena, values->items, given->count);
    for (size_t index = 0; index < given->count; index++) {
        values->items[index] = given->items[index];
    }
    prad_sort(values->items, given->count);
    values->count = 1;
    for (size_t index = 1; index < given->count; index++) {
        values->items[values->count] = values->items[index];
        values->count += values->items[index] != values->items[values->count - 1];
    }
    return PRAD_OK;
}

/* With a stream for each pattern of training labels, the luck of one draw of inner folds averages
 * out over the outer folds. */
static uint64_t label_pattern(const prad_training *training) {
    uint64_t pattern = 0;
    for (size_t row = 0; row < training->rows; row++) {
        pattern = pattern * 3 + 1 + training->positive[row];
    }
    return pattern;
}

prad_status prad_tuning_split(prad_arena *arena, const prad_fit_context *context,
                              const prad_training *training, prad_choice *choice,
                              const size_t **fold) {
    prad_units units;
    PRAD_TRY(prad_units_of(arena, training, context->grouped, &units));
    choice->folds_used = prad_units_most_folds(&units, choice->folds_asked);
    if (choice->folds_used < 2) {
        choice->folds_used = 0;
        choice->chosen = choice->values.count / 2;
        return PRAD_OK;
    }
    size_t *dealt = NULL;
    PRAD_NEW(arena, dealt, training->rows);
    *fold = dealt;
    prad_random random = prad_random_stream(context->seed, "inner folds", label_pattern(training));
    return prad_units_deal(&units, training, choice->folds_used, &random, dealt);
}

static size_t cell_of(const prad_fold_cells *sorted, const prad_training *training,
                      const size_t *fold, size_t row) {
    const size_t site = sorted->sites > 1 ? training->site[row] : 0;
    return (fold[row] * sorted->sites + site) * 2 + training->positive[row];
}

static prad_status sort_into_cells(prad_arena *arena, const prad_training *training,
                                   const size_t *fold, prad_fold_cells *sorted) {
    const size_t count = sorted->folds * sorted->sites * 2;
    PRAD_NEW(arena, sorted->first, count + 1);
    PRAD_NEW(arena, sorted->row, training->rows);
    for (size_t row = 0; row < training->rows; row++) {
        sorted->first[cell_of(sorted, training, fold, row)]++;
    }
    for (size_t cell = 0; cell < count; cell++) {
        sorted->first[cell + 1] += sorted->first[cell];
    }
    for (size_t row = 0; row < training->rows; row++) {
        sorted->row[--sorted->first[cell_of(sorted, training, fold, row)]] = row;
    }
    return PRAD_OK;
}

/* Returns whether any fold holds a pair. */
static bool weigh_pairs(const prad_fold_cells *cells) {
    double *weights = cells->pair_weights;
    double compared = 0;
    const size_t *first = cells->first;
    for (size_t fold = 0; fold < cells->folds; fold++) {
        for (size_t site = 0; site < cells->sites; site++, first += 2) {
            weights[fold] += (double)((first[1] - first[0]) * (first[2] - first[1]));
        }
        compared += weights[fold] > 0;
    }
    for (size_t fold = 0; fold < cells->folds; fold++) {
        weights[fold] = weights[fold] > 0 ? 1 / (weights[fold] * compared) : 0;
    }
    return compared > 0;
}

prad_status prad_fold_cells_of(prad_arena *arena, const prad_training *training, const size_t *fold,
                               size_t folds, prad_fold_cells *cells) {
    *cells = (prad_fold_cells){.folds = folds, .sites = training->sites, .fold = fold};
    PRAD_NEW(arena, cells->pair_weights, folds);
    PRAD_TRY(sort_into_cells(arena, training, fold, cells));
    if (!weigh_pairs(cells)) {
        /* Sites this small leave nothing else to choose by. */
        cells->sites = 1;
        PRAD_TRY(sort_into_cells(arena, training, fold, cells));
        weigh_pairs(cells);
    }
    return PRAD_OK;
}

double prad_fold_cells_auc(const prad_fold_cells *cells, const double *scores, double *spare) {
    for (size_t index = 0; index < cells->first[cells->folds * cells->sites * 2]; index++) {
        spare[index] = scores[cells->row[index]];
    }
    double auc = 0;
    const size_t *first = cells->first;
    for (size_t fold = 0; fold < cells->folds; fold++) {
        for (size_t site = 0; site < cells->sites; site++, first += 2) {
            const prad_tally tally = prad_tally_scores(spare + first[1], first[2] - first[1],
                                                       spare + first[0], first[1] - first[0]);
            auc += tally.wins * cells->pair_weights[fold];
        }
    }
    return fmin(auc, 1);
}

prad_status prad_tuning_choose(const prad_training *training, const size_t *fold,
                               const double *scores, prad_choice *choice) {
    PRAD_SCRATCH(scratch);
    prad_fold_cells cells;
    double *aucs = NULL;
    double *spare = NULL;
    PRAD_NEW(&scratch, aucs, choice->values.count);
    PRAD_NEW(&scratch, spare, training->rows);
    PRAD_TRY(prad_fold_cells_of(&scratch, training, fold, choice->folds_used, &cells));
    for (size_t value = 0; value < choice->values.count; value++) {
        aucs[value] = prad_fold_cells_auc(&cells, scores + value * training->rows, spare);
    }
    choice->chosen = prad_first_best_auc(aucs, choice->values.count);
    return PRAD_OK;
}

size_t prad_first_best_auc(const double *aucs, size_t count) {
    size_t best = 0;
    for (size_t index = 1; index < count; index++) {
        best = aucs[index] > aucs[best] + PRAD_AUC_ROUNDING ? index : best;
    }
    return best;
}
