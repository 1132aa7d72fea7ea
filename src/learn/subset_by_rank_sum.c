#include "learn/calls.h"
#include "learn/subset_search.h"
#include "stats/hypothesis.h"

#include <math.h>

typedef struct tests {
    const prad_subset_search *search;
    size_t count;
    double *p; /* Of each subset, in order. */
    double *informedness;
} tests;

static prad_subset subset_at(const prad_subset_search *search, size_t place) {
    const size_t columns = search->training->columns;
    size_t size = search->fewest;
    for (; (double)place >= prad_subset_count(columns, size); size++) {
        place -= (size_t)prad_subset_count(columns, size);
    }
    return prad_subset_at(columns, size, place);
}

static prad_status rank_sum_p(const prad_training *training, const double *scores, double *spare,
                              double *p) {
    prad_numbers classes[] = {{0, spare}, {0, spare + training->rows}};
    for (size_t row = 0; row < training->rows; row++) {
        prad_numbers *own = &classes[training->positive[row]];
        own->items[own->count++] = scores[row];
    }
    prad_test test;
    PRAD_TRY(prad_rank_sum_test(&classes[0], &classes[1], PRAD_EITHER_IS_GREATER, &test));
    *p = isnan(test.p) ? 1 : test.p;
    return PRAD_OK;
}

static prad_status test_piece(void *shared, size_t piece, const prad_runtime *runtime,
                              prad_error *error) {
    const tests *all = shared;
    const prad_training *training = all->search->training;
    prad_fit_context context = all->search->context;
    context.runtime = runtime;
    PRAD_SCRATCH(scratch);
    double *scores = NULL;
    PRAD_NEW(&scratch, scores, 3 * training->rows);
    const size_t first = piece * PRAD_SUBSETS_IN_A_PIECE;
    prad_subset subset = subset_at(all->search, first);
    for (size_t place = first; place < first + PRAD_SUBSETS_IN_A_PIECE && place < all->count;
         place++) {
        double threshold = 0;
        PRAD_TRY(
            prad_subset_try(&context, &subset, *training, *training, scores, &threshold, error));
        all->informedness[place] =
            prad_informedness(training, scores, isnan(threshold) ? 0 : threshold);
        PRAD_TRY(rank_sum_p(training, scores, scores + training->rows, &all->p[place]));
        if (!prad_subset_advance(&subset, training->columns) && place + 1 < all->count) {
            subset = subset_at(all->search, place + 1);
        }
    }
    return PRAD_OK;
}

prad_status prad_best_subset_by_rank_sum(const prad_subset_search *search, double level,
                                         prad_subset_winner *winner, prad_error *error) {
    PRAD_SCRATCH(scratch);
    tests all = {.search = search, .count = (size_t)prad_subset_search_count(search)};
    double *adjusted = NULL;
    PRAD_NEW(&scratch, all.p, all.count);
    PRAD_NEW(&scratch, all.informedness, all.count);
    PRAD_NEW(&scratch, adjusted, all.count);
    PRAD_TRY(prad_parallel_for(search->context.runtime, search->stage,
                               (all.count - 1) / PRAD_SUBSETS_IN_A_PIECE + 1, test_piece, &all,
                               error));
    PRAD_TRY(prad_holm(all.p, all.count, adjusted));
    *winner = (prad_subset_winner){0};
    size_t best = 0;
    double best_merit = -INFINITY;
    for (size_t place = 0; place < all.count; place++) {
        const bool passes = adjusted[place] <= level;
        /* Below any informedness. */
        const double merit = passes ? all.informedness[place] : -2;
        winner->significant += passes;
        if (merit > best_merit || (merit == best_merit && all.p[place] < all.p[best])) {
            best = place;
            best_merit = merit;
        }
    }
    winner->subset = subset_at(search, best);
    winner->merit = all.informedness[best];
    winner->p = all.p[best];
    return PRAD_OK;
}
