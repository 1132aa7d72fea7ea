/* Scores of different folds come from different models, so they are never compared or averaged:
 * only their ranks within a fold are. */
#include "learn/repeated_folds.h"

#include "base/sort.h"
#include "num/order.h"

#include <math.h>

prad_status prad_repeated_folds_start(size_t rows, size_t folds, size_t repeats,
                                      prad_held_out *held_out) {
    prad_repeated_folds *split = &held_out->split;
    *split = (prad_repeated_folds){.rows = rows, .folds = folds, .repeats = repeats};
    PRAD_NEW(held_out->arena, split->fold, repeats * rows);
    PRAD_NEW(held_out->arena, split->scores, repeats * rows);
    return prad_comparisons_start(held_out->arena, repeats * rows, &held_out->by_model);
}

static size_t hold_out(const void *state, size_t index, size_t *rows) {
    const prad_repeated_folds *split = state;
    const size_t *fold = split->fold + index / split->folds * split->rows;
    return prad_rows_of_fold(fold, split->rows, index % split->folds, rows);
}

static double *scores_of(const prad_repeated_folds *split, size_t index) {
    return split->scores + index / split->folds * split->rows;
}

static void record(void *state, size_t index, const size_t *rows, const double *scores,
                   size_t count) {
    for (size_t held = 0; held < count; held++) {
        scores_of(state, index)[rows[held]] = scores[held];
    }
}

/* Also sets each row's mean rank, and tallies each fold. */
static prad_status compare_within_folds(const prad_dataset *dataset, prad_held_out *held_out,
                                        double *mean_ranks, prad_tally *tallies) {
    const prad_repeated_folds *split = &held_out->split;
    const prad_ranking *within_site = &held_out->by_model.within_site;
    PRAD_SCRATCH(scratch);
    size_t *rows = NULL;
    double *scores = NULL;
    double *ranks = NULL;
    double *tests = NULL;
    PRAD_NEW(&scratch, rows, split->rows);
    PRAD_NEW(&scratch, scores, split->rows);
    PRAD_NEW(&scratch, ranks, split->rows);
    PRAD_NEW(&scratch, tests, split->rows);
    for (size_t index = 0; index < split->folds * split->repeats; index++) {
        const size_t count = hold_out(split, index, rows);
        for (size_t held = 0; held < count; held++) {
            scores[held] = scores_of(split, index)[rows[held]];
        }
        const size_t before = within_site->count;
        PRAD_TRY(prad_comparisons_add(&held_out->by_model, dataset, rows, scores, count));
        tallies[index] = prad_ranking_tally(
            &(prad_ranking){within_site->count - before, within_site->items + before});
        PRAD_TRY(prad_ranks(scores, count, ranks));
        for (size_t held = 0; held < count; held++) {
            mean_ranks[rows[held]] += (ranks[held] - 0.5) / (double)count;
            tests[rows[held]]++;
        }
    }
    for (size_t row = 0; row < split->rows; row++) {
        mean_ranks[row] = tests[row] > 0 ? mean_ranks[row] / tests[row] : NAN;
    }
    return PRAD_OK;
}

/* The AUC of each of `count` runs of `length` folds. */
static prad_status list_aucs(prad_arena *arena, const prad_tally *tallies, size_t count,
                             size_t length, prad_numbers *aucs) {
    aucs->count = count;
    PRAD_NEW(arena, aucs->items, count);
    for (size_t run = 0; run < count; run++) {
        prad_tally total = {0};
        for (size_t fold = run * length; fold < (run + 1) * length; fold++) {
            total.wins += tallies[fold].wins;
            total.pairs += tallies[fold].pairs;
        }
        aucs->items[run] = total.pairs > 0 ? total.wins / total.pairs : NAN;
    }
    return PRAD_OK;
}

prad_status prad_repeated_folds_run(prad_arena *arena, const prad_trial *trial,
                                    prad_held_out *held_out, prad_evaluation *evaluation,
                                    prad_error *error) {
    prad_repeated_folds *split = &held_out->split;
    const prad_fold_plan plan = {.count = split->folds * split->repeats,
                                 .state = split,
                                 .hold_out = hold_out,
                                 .record = record,
                                 .lists_features = true,
                                 .first = held_out->first.scores != NULL ? &held_out->first : NULL};
    PRAD_TRY(prad_run_folds(arena, trial, &plan, evaluation, error));
    prad_tally *tallies = NULL;
    PRAD_NEW(held_out->arena, tallies, plan.count);
    PRAD_NEW(arena, evaluation->scores, split->rows);
    PRAD_TRY(compare_within_folds(trial->dataset, held_out, evaluation->scores, tallies));
    held_out->for_curve = held_out->by_model;
    PRAD_TRY(list_aucs(arena, tallies, plan.count, 1, &evaluation->fold_aucs));
    for (size_t fold = 0; fold < plan.count; fold++) {
        if (trial->design->validation.average == PRAD_AVERAGE_FOLDS && tallies[fold].pairs > 0) {
            tallies[fold] = (prad_tally){.wins = evaluation->fold_aucs.items[fold], .pairs = 1};
        }
    }
    return list_aucs(arena, tallies, split->repeats, split->folds, &evaluation->repeat_aucs);
}

bool prad_repeated_folds_are_calls(const prad_repeated_folds *split) {
    bool are_calls = true;
    for (size_t index = 0; index < split->repeats * split->rows && are_calls; index++) {
        are_calls = split->scores[index] == 0 || split->scores[index] == 1;
    }
    return are_calls;
}

/* Over the pairs of repeats that put both rows in one fold. */
typedef struct disagreement {
    double squares;
    double count;
} disagreement;

static void compare_verdicts(const prad_repeated_folds *split, size_t one, size_t other,
                             disagreement *total) {
    int count = 0;
    int sum = 0;
    int squares = 0;
    for (size_t start = 0; start < split->repeats * split->rows; start += split->rows) {
        const double *scores = split->scores + start;
        const int together = split->fold[start + one] == split->fold[start + other];
        const int lead = together * PRAD_COMPARE(scores[one], scores[other]);
        count += together;
        sum += lead;
        squares += lead * lead;
    }
    total->squares += count * squares - sum * sum;
    total->count += count * (count - 1);
}

double prad_repeated_folds_disagreement(const prad_repeated_folds *split,
                                        const prad_dataset *dataset) {
    /* So many partners a row are plenty, and keep the time in proportion to the rows. */
    const size_t reach = 256;
    disagreement total = {0};
    for (size_t one = 0; one < split->rows; one++) {
        for (size_t other = one > reach ? one - reach : 0; other < one; other++) {
            if (dataset->site[one] == dataset->site[other] &&
                dataset->patient[one] != dataset->patient[other]) {
                compare_verdicts(split, one, other, &total);
            }
        }
    }
    return total.count > 0 ? total.squares / total.count : 1;
}
