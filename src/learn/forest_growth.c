/* Growing a forest. Each column is ranked once into 256 bins. A node tries every eighth cut of its
 * columns, from a random start, and then every cut near the best. Patients are drawn without
 * replacement, so no row needs a weight. */
#include "kernels/cuts.h"
#include "learn/forest.h"
#include "learn/units.h"
#include "num/clamp.h"
#include "num/order.h"
#include "num/rounding.h"

#include <math.h>

enum {
    BINS = 256,
    COARSE_STEP = BINS / PRAD_CUTS_AT_ONCE,
    LONGEST_TO_COUNT = 256, /* Longer columns are faster to sort. */
    MOST_LEAVES = 400,
    ROUNDS = 3, /* Of columns that a node draws before it gives up. */
    OUT_OF_BAG = 2
};

/* The negative and positive rows that a node learns from, and those that it only scores. */
typedef struct node_rows {
    prad_row_list lists[3];
} node_rows;

typedef struct grower {
    const prad_cuts_kernels *kernels;
    const prad_training *training;
    prad_forest *forest;
    prad_tree_node *next;
    prad_random random;
    int16_t *bins;
    uint32_t *varying; /* The columns that are not constant, in any order. */
    size_t varying_count;
    size_t tries;
    size_t leaf;
    prad_units units;
    size_t *strata[2]; /* The units without a positive row, and those with one. */
    size_t stratum_sizes[2];
    node_rows root;
    double *votes; /* Out of bag, by row. */
    double *voters;
} grower;

static prad_status bin_column(const grower *job, const double *values, double *spare,
                              int16_t *bins) {
    const size_t rows = job->training->rows;
    const double scale = BINS / (double)rows;
    if (rows <= LONGEST_TO_COUNT) {
        for (size_t row = 0; row < prad_padded_to_lanes(rows); row++) {
            spare[row] = row < rows ? values[row] : NAN;
        }
        job->kernels->bin_by_counting(spare, rows, scale, bins);
        return PRAD_OK;
    }
    PRAD_TRY(prad_ranks(values, rows, spare));
    for (size_t row = 0; row < rows; row++) {
        bins[row] = (int16_t)((spare[row] - 0.5) * scale);
    }
    return PRAD_OK;
}

static prad_status bin_columns(prad_arena *arena, grower *job) {
    const prad_training *training = job->training;
    double *spare = NULL;
    PRAD_NEW_UNSET(arena, spare, prad_padded_to_lanes(training->rows));
    PRAD_NEW_UNSET(arena, job->bins, training->rows * training->columns);
    PRAD_NEW_UNSET(arena, job->varying, training->columns);
    for (size_t column = 0; column < training->columns; column++) {
        int16_t *bins = job->bins + column * training->rows;
        PRAD_TRY(bin_column(job, training->stored + column * training->rows, spare, bins));
        size_t row = 1;
        while (row < training->rows && bins[row] == bins[0]) {
            row++;
        }
        job->varying[job->varying_count] = (uint32_t)column;
        job->varying_count += row < training->rows;
    }
    return PRAD_OK;
}

/* Brings a random choice of columns to the front. */
static void draw_columns(grower *job) {
    for (size_t index = 0; index < job->tries; index++) {
        const size_t chosen = index + prad_random_below(&job->random, job->varying_count - index);
        const uint32_t column = job->varying[chosen];
        job->varying[chosen] = job->varying[index];
        job->varying[index] = column;
    }
}

static prad_cut find_cut(grower *job, const node_rows *rows) {
    prad_cut_search search = {.bins = job->bins,
                              .stride = job->training->rows,
                              .classes = rows->lists,
                              .leaf = job->leaf,
                              .columns = job->varying,
                              .column_count = job->tries,
                              .step = COARSE_STEP};
    prad_cut best = {0};
    for (int round = 0; round < ROUNDS && best.gain == 0; round++) {
        draw_columns(job);
        search.first_cut = (int)prad_random_below(&job->random, COARSE_STEP);
        best = job->kernels->best(&search);
    }
    if (best.gain == 0 || rows->lists[false].count + rows->lists[true].count <= PRAD_CUTS_AT_ONCE) {
        return best;
    }
    search.columns = &best.column;
    search.column_count = 1;
    search.first_cut = best.cut - PRAD_CUTS_AT_ONCE / 2;
    search.step = 1;
    return job->kernels->best(&search);
}

/* Leaves the rows that go left in `list`, and the others in `right`. It does not branch. */
#define DIVIDE(list, goes_left, right)                                                             \
    do {                                                                                           \
        size_t kept = 0;                                                                           \
        for (size_t index = 0; index < (list)->count; index++) {                                   \
            const uint32_t row = (list)->items[index];                                             \
            (list)->items[index] = (list)->items[kept];                                            \
            (list)->items[kept] = row;                                                             \
            kept += (goes_left);                                                                   \
        }                                                                                          \
        (right) = (prad_row_list){(list)->items + kept, (list)->count - kept};                     \
        (list)->count = kept;                                                                      \
    } while (0)

/* The largest of `sign` times the values of a node's training rows. */
static double extreme(const node_rows *rows, const double *values, double sign) {
    double most = -INFINITY;
    for (const prad_row_list *list = rows->lists; list < rows->lists + OUT_OF_BAG; list++) {
        for (size_t index = 0; index < list->count; index++) {
            const double value = sign * values[list->items[index]];
            most = value > most ? value : most;
        }
    }
    return most;
}

/* Leaves the left rows in `rows`, and returns the threshold. */
static double divide(const grower *job, prad_cut cut, node_rows *rows, node_rows *right) {
    const int16_t *bins = job->bins + cut.column * job->training->rows;
    const double *values = job->training->stored + cut.column * job->training->rows;
    for (size_t list = 0; list < OUT_OF_BAG; list++) {
        DIVIDE(&rows->lists[list], bins[row] <= cut.cut, right->lists[list]);
    }
    const double threshold =
        prad_round_between(extreme(rows, values, 1), -extreme(right, values, -1));
    DIVIDE(&rows->lists[OUT_OF_BAG], values[row] <= threshold, right->lists[OUT_OF_BAG]);
    return threshold;
}

static void grow_branch(grower *job, node_rows rows, int depth) {
    prad_tree_node *node = job->next++;
    const size_t positives = rows.lists[true].count;
    const size_t count = rows.lists[false].count + positives;
    const bool may_cut =
        positives > 0 && positives < count && count >= 2 * job->leaf && depth < PRAD_FOREST_DEEPEST;
    const prad_cut cut = may_cut ? find_cut(job, &rows) : (prad_cut){0};
    *node = (prad_tree_node){
        .share = (uint16_t)rint((double)positives / (double)count * PRAD_FOREST_WHOLE_SHARE)};
    if (cut.gain > 0) {
        node_rows right;
        node->column = cut.column;
        node->threshold = divide(job, cut, &rows, &right);
        grow_branch(job, rows, depth + 1);
        node->right = (uint16_t)(job->next - node);
        grow_branch(job, right, depth + 1);
        return;
    }
    for (size_t index = 0; index < rows.lists[OUT_OF_BAG].count; index++) {
        job->votes[rows.lists[OUT_OF_BAG].items[index]] += node->share;
        job->voters[rows.lists[OUT_OF_BAG].items[index]] += PRAD_FOREST_WHOLE_SHARE;
    }
}

static void place_unit(grower *job, size_t unit, bool is_drawn) {
    for (size_t row = job->units.first_row[unit]; row < job->units.first_row[unit + 1]; row++) {
        prad_row_list *list =
            &job->root.lists[is_drawn ? job->training->positive[row] : OUT_OF_BAG];
        list->items[list->count] = (uint32_t)row;
        list->count += !is_drawn || list->count < INT16_MAX;
    }
}

/* Every tree gets the same number of patients from each stratum. Otherwise the trees that lack a
 * positive patient would be those with fewer positives, and vote against that patient. */
static void draw_patients(grower *job, double share) {
    for (size_t list = 0; list < PRAD_COUNT_OF(job->root.lists); list++) {
        job->root.lists[list].count = 0;
    }
    for (size_t stratum = 0; stratum < 2; stratum++) {
        const size_t size = job->stratum_sizes[stratum];
        size_t wanted = (size_t)fmax(1, rint(share * (double)size));
        for (size_t index = 0; index < size; index++) {
            const bool is_drawn = prad_random_below(&job->random, size - index) < wanted;
            wanted -= is_drawn;
            place_unit(job, job->strata[stratum][index], is_drawn);
        }
    }
}

static prad_status prepare_samples(prad_arena *arena, bool grouped, grower *job) {
    const size_t rows = job->training->rows;
    PRAD_TRY(prad_units_of(arena, job->training, grouped, &job->units));
    PRAD_NEW_UNSET(arena, job->strata[false], job->units.count);
    PRAD_NEW_UNSET(arena, job->strata[true], job->units.count);
    double positives = 0;
    for (size_t unit = 0; unit < job->units.count; unit++) {
        const bool stratum = job->units.positives[unit] > 0;
        job->strata[stratum][job->stratum_sizes[stratum]++] = unit;
        positives += (double)job->units.positives[unit];
    }
    job->forest->prevalence = prad_clamp(positives, 0.5, (double)rows - 0.5) / (double)rows;
    for (size_t list = 0; list < PRAD_COUNT_OF(job->root.lists); list++) {
        PRAD_NEW_UNSET(arena, job->root.lists[list].items, rows);
    }
    PRAD_NEW(arena, job->votes, rows);
    PRAD_NEW(arena, job->voters, rows);
    return PRAD_OK;
}

prad_status prad_forest_grow(prad_arena *arena, const prad_fit_context *context,
                             const prad_forest_settings *settings, const prad_training *training,
                             prad_forest *forest, double *out_of_bag) {
    PRAD_SCRATCH(scratch);
    *forest = (prad_forest){.columns = (int)training->columns, .count = (size_t)settings->trees};
    grower job = {.kernels = prad_cuts_kernels_for(context->runtime->isa),
                  .training = training,
                  .forest = forest,
                  .leaf = (size_t)fmax(settings->leaf, (double)training->rows / MOST_LEAVES)};
    PRAD_TRY(bin_columns(&scratch, &job));
    PRAD_TRY(prepare_samples(&scratch, context->grouped, &job));
    const double varying = (double)job.varying_count;
    job.tries = (size_t)fmin(varying, fmax(1, settings->tries * sqrt(varying)));
    const size_t most_nodes = (size_t)settings->trees * (2 * (training->rows / job.leaf) + 1);
    PRAD_NEW_UNSET(arena, job.next, most_nodes);
    PRAD_NEW_UNSET(arena, forest->roots, forest->count);
    for (int tree = 0; tree < settings->trees; tree++) {
        job.random = prad_random_stream(context->seed, "forest", (uint64_t)tree);
        draw_patients(&job, fmin(settings->sample, INT16_MAX / (double)training->rows));
        forest->roots[tree] = job.next;
        grow_branch(&job, job.root, 0);
    }
    for (size_t row = 0; out_of_bag != NULL && row < training->rows; row++) {
        out_of_bag[row] =
            job.voters[row] > 0 ? job.votes[row] / job.voters[row] : forest->prevalence;
    }
    return context->is_fold ? PRAD_OK : prad_forest_write(arena, forest);
}
