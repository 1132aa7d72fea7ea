/* Every pair of rows is compared by a model that saw neither, nor any row of their units. */
#include "base/sort.h"
#include "learn/classes.h"
#include "learn/splitter.h"

typedef struct unit_pair {
    size_t first;
    size_t second; /* The same unit, for the pairs within it. */
} unit_pair;

typedef struct tournament {
    const prad_units *units;
    size_t rows;
    unit_pair *pairs;
    int8_t *lead; /* At [row * rows + other]: the sign of the row's score less the other's. */
} tournament;

static size_t size_of(const prad_units *units, size_t unit) {
    return units->first_row[unit + 1] - units->first_row[unit];
}

static size_t list_rows(const prad_units *units, size_t unit, size_t *rows) {
    for (size_t index = 0; index < size_of(units, unit); index++) {
        rows[index] = units->first_row[unit] + index;
    }
    return size_of(units, unit);
}

static size_t hold_out(const void *state, size_t fold, size_t *rows) {
    const tournament *games = state;
    const unit_pair pair = games->pairs[fold];
    const size_t count = list_rows(games->units, pair.first, rows);
    return pair.first == pair.second ? count
                                     : count + list_rows(games->units, pair.second, rows + count);
}

static void record(void *state, size_t fold, const size_t *rows, const double *scores,
                   size_t count) {
    const tournament *games = state;
    const unit_pair pair = games->pairs[fold];
    const size_t own = size_of(games->units, pair.first);
    for (size_t one = 0; one < own; one++) {
        for (size_t other = pair.first == pair.second ? one + 1 : own; other < count; other++) {
            const int lead = PRAD_COMPARE(scores[one], scores[other]);
            games->lead[rows[one] * games->rows + rows[other]] = (int8_t)lead;
            games->lead[rows[other] * games->rows + rows[one]] = (int8_t)-lead;
        }
    }
}

static size_t list_pairs(const prad_units *units, unit_pair *pairs) {
    size_t count = 0;
    for (size_t first = 0; first < units->count; first++) {
        for (size_t second = first + (size_of(units, first) == 1); second < units->count;
             second++) {
            pairs[count++] = (unit_pair){first, second};
        }
    }
    return count;
}

static void count_wins(const tournament *games, const prad_dataset *dataset, double *wins,
                       prad_comparisons *comparisons) {
    for (size_t row = 0; row < games->rows; row++) {
        wins[row] = (double)(games->rows - 1) / 2;
        for (size_t other = 0; other < games->rows; other++) {
            const int lead = (int)games->lead[row * games->rows + other];
            wins[row] += 0.5 * lead;
            if (dataset->positive[row] && !dataset->positive[other]) {
                prad_ranking_add_pair(&comparisons->pooled, row, other, lead);
                if (dataset->site[row] == dataset->site[other]) {
                    prad_ranking_add_pair(&comparisons->within_site, row, other, lead);
                }
            }
        }
    }
}

static prad_status describe(prad_arena *arena, const prad_validation *validation,
                            prad_evaluation *evaluation) {
    prad_texts *methods = &evaluation->methods;
    evaluation->method_name =
        validation->grouped ? "leave-pair-out by patient" : "leave-pair-out by row";
    PRAD_TRY(PRAD_NOTE(arena, methods,
                       "Every pair of rows was held out in turn, %s, and the pipeline was fitted "
                       "afresh on each of the %zu distinct training sets.",
                       validation->grouped ? "together with all other rows of its patients"
                                           : "while other rows of its patients stayed in training",
                       evaluation->folds));
    PRAD_TRY(prad_texts_add(arena, methods,
                            "A row's score is the number of pairs in which it scored higher, with "
                            "half for a tie. These scores give the ROC curve; they are ranks, and "
                            "cannot set a threshold."));
    return prad_texts_add(arena, methods,
                          validation->interval != PRAD_INTERVAL_BOOTSTRAP
                              ? "The AUC is the area under that curve."
                              : "The AUC is the share of positive-negative pairs that were put in "
                                "the right order, each by its own model.");
}

prad_status prad_leave_pair_out(prad_arena *arena, const prad_trial *trial, const prad_units *units,
                                prad_held_out *held_out, prad_evaluation *evaluation,
                                prad_error *error) {
    const prad_dataset *dataset = trial->dataset;
    PRAD_SCRATCH(scratch);
    tournament games = {.units = units, .rows = dataset->rows};
    PRAD_NEW(&scratch, games.pairs, units->count * (units->count + 1) / 2);
    PRAD_NEW(&scratch, games.lead, games.rows * games.rows);
    const prad_fold_plan plan = {.count = list_pairs(units, games.pairs),
                                 .state = &games,
                                 .hold_out = hold_out,
                                 .record = record};
    PRAD_TRY(prad_run_folds(arena, trial, &plan, evaluation, error));
    const size_t positives = prad_count_positives(dataset);
    const size_t pairs = positives * (games.rows - positives);
    PRAD_NEW(arena, evaluation->scores, games.rows);
    PRAD_TRY(prad_comparisons_start(held_out->arena, 2 * pairs, &held_out->by_model));
    count_wins(&games, dataset, evaluation->scores, &held_out->by_model);
    PRAD_TRY(
        prad_comparisons_of(held_out->arena, dataset, evaluation->scores, &held_out->for_curve));
    return describe(arena, &trial->design->validation, evaluation);
}
