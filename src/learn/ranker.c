#include "learn/ranker.h"

#include "base/sort.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* The work of ordering all features by MRMR grows with their square. Once so many pairs have been
 * compared, the figures of the rest are their scores against those chosen so far. */
enum {
    MOST_REDUNDANCY_PAIRS = 10000000,
    FEWEST_REDUNDANCY_PICKS = 200
};

struct prad_ranker {
    prad_relevance_table table;
    prad_relevance whole;
    size_t columns;
    size_t groups;
    size_t *group; /* Of each column. */
    double *score; /* Of each column. */
    /* The columns by group and then best first, so that the bound soon has a high score to meet. */
    size_t *order;
    size_t *first; /* Of each group in that order, and then the number of columns. */
    prad_score_bound bound;
};

typedef struct candidate {
    size_t round; /* The rest is stale unless this is the chooser's. */
    bool is_chosen;
    prad_feature_relevance relevance;
    const double *balances;
    double information; /* With the outcome. */
    double redundancy;  /* Summed over the first `compared` choices. */
    size_t compared;
    double score; /* With which it was chosen. */
} candidate;

struct prad_chooser {
    const prad_ranker *ranker;
    prad_relevance relevance;
    prad_score_bound bound;
    size_t round;
    candidate *candidates; /* By column. */
    double *room;          /* For their balances. */
    size_t measured;
    size_t *choices; /* Those of a group start at its place in the ranker's order. */
    size_t *taken;   /* By group. */
};

static int compare_columns(const void *shared, size_t first, size_t second) {
    const prad_ranker *ranker = shared;
    if (ranker->group[first] != ranker->group[second]) {
        return PRAD_COMPARE(ranker->group[first], ranker->group[second]);
    }
    return PRAD_COMPARE(ranker->score[second], ranker->score[first]);
}

static prad_status group_columns(prad_arena *arena, const prad_training *training, bool per_image,
                                 prad_ranker *ranker) {
    const size_t *image = per_image ? training->dataset->image : NULL;
    PRAD_NEW(arena, ranker->group, ranker->columns);
    ranker->groups = 1;
    for (size_t column = 0; image != NULL && column < ranker->columns; column++) {
        const size_t group = image[training->feature[column]];
        ranker->group[column] = group;
        ranker->groups = group < ranker->groups ? ranker->groups : group + 1;
    }
    PRAD_NEW(arena, ranker->first, ranker->groups + 1);
    for (size_t column = 0; column < ranker->columns; column++) {
        ranker->first[ranker->group[column] + 1]++;
    }
    for (size_t group = 0; group < ranker->groups; group++) {
        ranker->first[group + 1] += ranker->first[group];
    }
    return PRAD_OK;
}

static prad_status order_columns(prad_arena *arena, prad_ranker *ranker) {
    PRAD_SCRATCH(scratch);
    prad_balance_sums *sums = NULL;
    double *balances = NULL;
    double *sizes = NULL;
    double *squares = NULL;
    PRAD_NEW(&scratch, sums, ranker->columns);
    PRAD_NEW(&scratch, balances, ranker->table.balances.length);
    PRAD_NEW(arena, ranker->score, ranker->columns);
    PRAD_NEW(arena, sizes, ranker->columns + PRAD_MOST_LANES);
    PRAD_NEW(arena, squares, ranker->columns + PRAD_MOST_LANES);
    for (size_t column = 0; column < ranker->columns; column++) {
        const prad_feature_relevance found = prad_relevance_of(&ranker->whole, column, balances);
        ranker->score[column] = found.score;
        sums[column] = found.sums;
    }
    PRAD_TRY(prad_sort_positions(arena, ranker->columns, compare_columns, ranker, &ranker->order));
    for (size_t place = 0; place < ranker->columns; place++) {
        prad_relevance_bound_item(&ranker->whole, &sums[ranker->order[place]], &sizes[place],
                                  &squares[place]);
    }
    ranker->bound = (prad_score_bound){.sizes = sizes, .squares = squares};
    return PRAD_OK;
}

prad_status prad_ranker_make(prad_arena *arena, const prad_runtime *runtime,
                             const prad_training *training, prad_criterion criterion,
                             bool per_image, const prad_ranker **ranker) {
    prad_ranker *made = NULL;
    PRAD_NEW(arena, made, 1);
    *ranker = made;
    made->columns = training->columns;
    PRAD_TRY(prad_relevance_table_make(arena, runtime, training, criterion, &made->table));
    PRAD_TRY(prad_relevance_start(arena, &made->table, &made->whole));
    PRAD_TRY(group_columns(arena, training, per_image, made));
    return order_columns(arena, made);
}

prad_status prad_chooser_make(prad_arena *arena, const prad_ranker *ranker,
                              prad_chooser **chooser) {
    prad_chooser *made = NULL;
    PRAD_NEW(arena, made, 1);
    *chooser = made;
    made->ranker = ranker;
    made->bound = ranker->bound;
    PRAD_NEW(arena, made->candidates, ranker->columns);
    PRAD_NEW_UNSET(arena, made->room, ranker->columns * ranker->table.balances.length);
    PRAD_NEW_UNSET(arena, made->choices, ranker->columns);
    PRAD_NEW(arena, made->taken, ranker->groups);
    return prad_relevance_start(arena, &ranker->table, &made->relevance);
}

/* The mutual information of two normal variables, from the two parts of their squared
 * correlation. */
static double information_of(double shared, double total) {
    const double most = 1 - 1e-12;
    return total > 0 ? -0.5 * log(1 - (shared < most * total ? shared / total : most)) : 0;
}

static bool weighs_redundancy(const prad_chooser *chooser) {
    return chooser->ranker->table.criterion == PRAD_RANK_BY_MRMR;
}

static candidate *measure(prad_chooser *chooser, size_t column) {
    candidate *own = &chooser->candidates[column];
    if (own->round != chooser->round) {
        double *balances = chooser->room + chooser->measured++ * chooser->relevance.held.length;
        *own = (candidate){.round = chooser->round,
                           .relevance = prad_relevance_of(&chooser->relevance, column, balances),
                           .balances = balances};
        if (weighs_redundancy(chooser)) {
            own->information =
                information_of(own->relevance.score, chooser->relevance.target_squares);
        }
    }
    return own;
}

/* A measured column's score as its group's next choice. Once that is seen to be below `best`, the
 * work stops. */
static double score_of(const prad_chooser *chooser, size_t column, double best) {
    const size_t group = chooser->ranker->group[column];
    candidate *own = &chooser->candidates[column];
    if (!weighs_redundancy(chooser)) {
        if (own->relevance.score >= best) {
            prad_relevance_settle(&chooser->relevance, column, &own->relevance);
        }
        return own->relevance.score;
    }
    if (own->relevance.sums.squares == 0) {
        return -INFINITY; /* Or else it would win for having no redundancy. */
    }
    const prad_matrix_kernels *kernels = prad_matrix_kernels_for(chooser->ranker->table.isa);
    const size_t *choices = chooser->choices + chooser->ranker->first[group];
    const size_t taken = chooser->taken[group];
    const double share = taken > 0 ? 1 / (double)taken : 0;
    while (own->compared < taken && own->information - own->redundancy * share >= best) {
        const candidate *other = &chooser->candidates[choices[own->compared++]];
        const double product =
            kernels->dot(own->balances, other->balances, chooser->relevance.held.length);
        own->redundancy += information_of(product * product, own->relevance.sums.squares *
                                                                 other->relevance.sums.squares);
    }
    return own->information - own->redundancy * share;
}

/* The relevance without which no feature can reach a score. */
static double relevance_for(const prad_chooser *chooser, double score) {
    const double margin_for_rounding = 1e-9;
    return weighs_redundancy(chooser)
               ? chooser->relevance.target_squares * (-expm1(-2 * score) - margin_for_rounding)
               : score;
}

static size_t choose_next(prad_chooser *chooser, size_t group) {
    const prad_ranker *ranker = chooser->ranker;
    const prad_reranking_kernels *kernels = prad_reranking_kernels_for(ranker->table.isa);
    const size_t end = ranker->first[group + 1];
    size_t winner = SIZE_MAX;
    double best = -INFINITY;
    double needed = 0;
    for (size_t place = ranker->first[group]; place < end;
         place = kernels->next_hopeful(&chooser->bound, needed, place + 1, end)) {
        const size_t column = ranker->order[place];
        if (measure(chooser, column)->is_chosen) {
            continue;
        }
        const double score = score_of(chooser, column, best);
        if (score > best || (score == best && column < winner)) {
            winner = column;
            best = score;
            needed = fmax(0, relevance_for(chooser, best));
        }
    }
    chooser->candidates[winner].is_chosen = true;
    chooser->candidates[winner].score = best;
    chooser->choices[ranker->first[group] + chooser->taken[group]++] = winner;
    return winner;
}

static void start_round(prad_chooser *chooser, const size_t *held, size_t held_count) {
    chooser->round++;
    chooser->measured = 0;
    for (size_t group = 0; group < chooser->ranker->groups; group++) {
        chooser->taken[group] = 0;
    }
    prad_relevance_hold_out(&chooser->relevance, held, held_count);
    prad_relevance_bound(&chooser->ranker->whole, &chooser->relevance, &chooser->bound);
}

static bool has_more(const prad_chooser *chooser, size_t group) {
    return chooser->ranker->first[group] + chooser->taken[group] <
           chooser->ranker->first[group + 1];
}

void prad_choose_best(prad_chooser *chooser, const size_t *held, size_t held_count, size_t count,
                      size_t *columns) {
    start_round(chooser, held, held_count);
    for (size_t chosen = 0, group = 0; chosen < count;
         group = (group + 1) % chooser->ranker->groups) {
        if (has_more(chooser, group)) {
            columns[chosen++] = choose_next(chooser, group);
        }
    }
}

static int compare_positions(const void *first, const void *second) {
    const size_t one = *(const size_t *)first;
    const size_t other = *(const size_t *)second;
    return PRAD_COMPARE(one, other);
}

void prad_sort_columns(size_t *columns, size_t count) {
    qsort(columns, count, sizeof *columns, compare_positions);
}

void prad_ranking_figures(prad_chooser *chooser, double *figures, double *merits) {
    const prad_ranker *ranker = chooser->ranker;
    start_round(chooser, NULL, 0);
    for (size_t group = 0; weighs_redundancy(chooser) && group < ranker->groups; group++) {
        const size_t members = ranker->first[group + 1] - ranker->first[group];
        while (has_more(chooser, group) &&
               (chooser->taken[group] < FEWEST_REDUNDANCY_PICKS ||
                chooser->taken[group] * members < MOST_REDUNDANCY_PAIRS)) {
            const size_t column = choose_next(chooser, group);
            merits[column] = (double)(ranker->columns + 1 - chooser->taken[group]);
        }
    }
    for (size_t column = 0; column < ranker->columns; column++) {
        candidate *own = measure(chooser, column);
        prad_relevance_settle(&chooser->relevance, column, &own->relevance);
        figures[column] = prad_relevance_figure(&chooser->relevance, &own->relevance);
        if (isnan(figures[column]) || !weighs_redundancy(chooser)) {
            merits[column] = isnan(figures[column]) ? -INFINITY : own->relevance.score;
        } else if (own->is_chosen) {
            figures[column] = own->score;
        } else {
            figures[column] = score_of(chooser, column, -INFINITY);
            merits[column] = 0;
        }
    }
}
