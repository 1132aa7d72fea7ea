/* Rules out subsets for nearest neighbours. A piece is a block of pairs of columns, one in each
 * lane, with every rest of higher columns. Most subsets lose more than the leader after a few rows.
 */
#include "learn/neighbours.h"
#include "num/order.h"

#include <float.h>
#include <math.h>

typedef struct prepared_screen {
    prad_neighbour_table table;
    size_t columns;
    size_t *place;  /* Of each training row, in the table. */
    size_t *tested; /* The training row of each query. */
} prepared_screen;

static prad_status place_rows(prad_arena *arena, const prad_training *training,
                              const prad_fold_cells *cells, prepared_screen *made) {
    size_t *first = NULL;
    PRAD_NEW(arena, first, 2 * cells->folds + 1);
    PRAD_NEW(arena, made->place, training->rows);
    size_t next = 0;
    for (size_t group = 0; group < 2 * cells->folds; group++) {
        for (size_t row = 0; row < training->rows; row++) {
            if (training->positive[row] * cells->folds + cells->fold[row] == group) {
                made->place[row] = next++;
            }
        }
        first[group + 1] = next;
    }
    made->table.first = first;
    return PRAD_OK;
}

/* Scaling a row changes none of its correlations. */
static prad_status copy_values(prad_arena *arena, const prad_training *training,
                               prepared_screen *made) {
    float *values = NULL;
    double *column = NULL;
    double *largest = NULL;
    PRAD_NEW(arena, values, training->columns * made->table.stride);
    PRAD_NEW(arena, column, training->rows);
    PRAD_NEW(arena, largest, training->rows);
    for (size_t index = 0; index < training->columns; index++) {
        prad_training_copy_column(training, index, column);
        for (size_t row = 0; row < training->rows; row++) {
            largest[row] = fmax(largest[row], fabs(column[row]));
        }
    }
    for (size_t index = 0; index < training->columns; index++) {
        prad_training_copy_column(training, index, column);
        for (size_t row = 0; row < training->rows; row++) {
            values[index * made->table.stride + made->place[row]] =
                largest[row] > 0 ? (float)(column[row] / largest[row]) : 0;
        }
    }
    made->table.values = values;
    return PRAD_OK;
}

/* Lists the rows that are in a pair, by cell. Their `row` is still the training set's. */
static size_t list_queries(const prad_fold_cells *cells, size_t k,
                           const prad_neighbour_table *table, prad_neighbour_query *queries) {
    size_t count = 0;
    for (size_t cell = 0; cell < cells->folds * cells->sites; cell++) {
        const size_t *first = cells->first + 2 * cell;
        const size_t fold = cell / cells->sites;
        const size_t *own = table->first + fold;
        const size_t others =
            table->rows - (own[1] - own[0]) - (own[table->folds + 1] - own[table->folds]);
        const size_t sizes[] = {first[1] - first[0], first[2] - first[1]};
        const size_t first_peer = count;
        for (size_t index = first[0]; index < first[2] && sizes[0] * sizes[1] > 0; index++) {
            const bool positive = index >= first[1];
            /* With scores of 0 or 1, a wrong one costs half of each pair that it is in. */
            const double pairs = k == 1 ? (double)sizes[!positive] / 2 : 1;
            queries[count++] =
                (prad_neighbour_query){.row = cells->row[index],
                                       .fold = fold,
                                       .positive = positive,
                                       .k = k < others ? k : others,
                                       .first_peer = first_peer,
                                       .weight = (float)(pairs * cells->pair_weights[fold])};
        }
    }
    return count;
}

static prad_status order_queries(prad_arena *arena, const prad_fold_cells *cells, size_t k,
                                 prepared_screen *made) {
    prad_neighbour_table *table = &made->table;
    prad_neighbour_query *listed = NULL;
    prad_neighbour_query *queries = NULL;
    double *keys = NULL;
    PRAD_NEW(arena, listed, table->rows);
    PRAD_NEW(arena, queries, table->rows);
    PRAD_NEW(arena, keys, table->rows);
    PRAD_NEW(arena, made->tested, table->rows);
    table->query_count = list_queries(cells, k, table, listed);
    /* Rows of the smaller class cost most and fail most often, so they come first. */
    for (size_t index = 0; k == 1 && index < table->query_count; index++) {
        keys[index] = -listed[index].weight;
    }
    PRAD_TRY(prad_sort_order(keys, table->query_count, made->tested));
    for (size_t index = 0; index < table->query_count; index++) {
        queries[index] = listed[made->tested[index]];
        made->tested[index] = queries[index].row;
        queries[index].row = made->place[queries[index].row];
    }
    table->queries = queries;
    return PRAD_OK;
}

static prad_status prepare(prad_arena *arena, const void *settings, const prad_training *training,
                           const prad_fold_cells *cells, const void **prepared) {
    const size_t k = (size_t)((const prad_knn_settings *)settings)->k;
    prepared_screen *made = NULL;
    PRAD_NEW(arena, made, 1);
    *prepared = made;
    made->columns = training->columns;
    made->table = (prad_neighbour_table){.rows = training->rows,
                                         .stride = (training->rows + PRAD_PAIR_LANES - 1) /
                                                   PRAD_PAIR_LANES * PRAD_PAIR_LANES,
                                         .folds = cells->folds,
                                         .has_one_neighbour = k == 1};
    PRAD_TRY(place_rows(arena, training, cells, made));
    PRAD_TRY(copy_values(arena, training, made));
    return order_queries(arena, cells, k, made);
}

/* Pairs are numbered by their higher column and then their lower. These lie below `column`. */
static size_t pairs_below(size_t column) {
    return column * (column - 1) / 2;
}

static size_t pieces(size_t columns, size_t size) {
    return (pairs_below(columns - (size - 2)) + PRAD_PAIR_LANES - 1) / PRAD_PAIR_LANES;
}

typedef struct block {
    const prepared_screen *screen;
    size_t lower[PRAD_PAIR_LANES];
    size_t higher[PRAD_PAIR_LANES];
    prad_neighbour_lanes lanes;
    double *hopes;
} block;

static void fill_lanes(block *own, size_t first_pair) {
    const prad_neighbour_table *table = &own->screen->table;
    size_t higher = 1;
    for (size_t lane = 0; lane < PRAD_PAIR_LANES; lane++) {
        /* Lanes beyond the last pair repeat it, and are never live. */
        const size_t last = pairs_below(own->screen->columns) - 1;
        const size_t pair = first_pair + lane < last ? first_pair + lane : last;
        while (pairs_below(higher + 1) <= pair) {
            higher++;
        }
        own->higher[lane] = higher;
        own->lower[lane] = pair - pairs_below(higher);
        const float *one = table->values + own->lower[lane] * table->stride;
        const float *other = table->values + higher * table->stride;
        for (size_t row = 0; row < table->rows; row++) {
            own->lanes.terms[row].mean[lane] = 0.5F * (one[row] + other[row]);
            own->lanes.terms[row].difference[lane] = (float)M_SQRT1_2 * (one[row] - other[row]);
        }
    }
}

static prad_status offer_lane(const block *own, size_t lane, const prad_subset *rest,
                              prad_subset_sink *sink) {
    prad_subset subset = {rest->size + 2, {own->lower[lane], own->higher[lane]}};
    for (size_t index = 0; index < rest->size; index++) {
        subset.items[index + 2] = rest->items[index];
    }
    for (size_t query = 0; query < own->screen->table.query_count; query++) {
        own->hopes[own->screen->tested[query]] = own->lanes.votes[query * PRAD_PAIR_LANES + lane];
    }
    return sink->offer(sink, &subset, own->hopes);
}

static prad_status walk(const void *prepared, prad_isa isa, size_t size, size_t piece,
                        prad_subset_sink *sink) {
    block own = {.screen = prepared};
    const prad_neighbour_table *table = &own.screen->table;
    PRAD_SCRATCH(scratch);
    PRAD_NEW_UNSET(&scratch, own.lanes.terms, table->rows);
    PRAD_NEW_UNSET(&scratch, own.lanes.spare, (size + 1) * table->stride);
    PRAD_NEW_UNSET(&scratch, own.lanes.votes, table->rows * PRAD_PAIR_LANES);
    PRAD_NEW(&scratch, own.hopes, table->rows);
    const size_t first_pair = piece * PRAD_PAIR_LANES;
    fill_lanes(&own, first_pair);
    prad_subset rest = {.size = size - 2};
    for (size_t index = 0; index < rest.size; index++) {
        rest.items[index] = own.higher[0] + 1 + index;
    }
    own.lanes.rest = rest.items;
    own.lanes.rest_count = rest.size;
    /* The kernel adds up a loss for each row, in single precision. */
    const double rounding = FLT_EPSILON * (double)(table->rows + 2);
    do {
        const size_t below = pairs_below(rest.items[0]) - first_pair;
        own.lanes.live = (1U << (below < PRAD_PAIR_LANES ? below : PRAD_PAIR_LANES)) - 1;
        const float allowed = (float)(1 - sink->best + rounding);
        for (unsigned left = prad_neighbours_kernels_for(isa)->screen(table, &own.lanes, allowed);
             left != 0; left &= left - 1) {
            PRAD_TRY(offer_lane(&own, (size_t)__builtin_ctz(left), &rest, sink));
        }
    } while (prad_subset_advance(&rest, own.screen->columns));
    return PRAD_OK;
}

/* With more rows the leader is nearer chance, so fewer subsets are dropped early. */
static double seconds(const void *settings, size_t rows) {
    const double count = (double)rows;
    return ((const prad_knn_settings *)settings)->k * count * count *
           (1e-11 + 2.5e-11 * count / (count + 200));
}

const prad_subset_screen prad_neighbour_screen = {
    .seconds = seconds, .prepare = prepare, .pieces = pieces, .walk = walk};
