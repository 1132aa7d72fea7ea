#include "learn/strength.h"

#include "num/order.h"
#include "stats/ranking.h"

#include <math.h>

typedef struct column_job {
    const prad_training *training;
    size_t blocks;
    double *strengths;
    prad_rank_block *cells;
    int32_t *lead;
} column_job;

static size_t blocks_of(size_t columns) {
    return (columns + PRAD_RANK_BLOCK - 1) / PRAD_RANK_BLOCK;
}

static size_t block_end(const prad_training *training, size_t block) {
    const size_t end = (block + 1) * PRAD_RANK_BLOCK;
    return end < training->columns ? end : training->columns;
}

static prad_status measure_block(void *shared, size_t block, const prad_runtime *runtime,
                                 prad_error *error) {
    (void)runtime;
    (void)error;
    const column_job *job = shared;
    const prad_training *training = job->training;
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    double *by_class[2] = {NULL};
    PRAD_NEW(&scratch, values, training->rows);
    PRAD_NEW(&scratch, by_class[false], training->rows);
    PRAD_NEW(&scratch, by_class[true], training->rows);
    for (size_t column = block * PRAD_RANK_BLOCK; column < block_end(training, block); column++) {
        prad_training_copy_column(training, column, values);
        size_t counts[2] = {0};
        for (size_t row = 0; row < training->rows; row++) {
            const bool positive = training->positive[row];
            by_class[positive][counts[positive]] = values[row];
            counts[positive] += !isnan(values[row]);
        }
        const prad_tally tally =
            prad_tally_scores(by_class[true], counts[true], by_class[false], counts[false]);
        job->strengths[column] = fabs(2 * tally.wins - tally.pairs);
    }
    return PRAD_OK;
}

prad_status prad_measure_strengths(const prad_runtime *runtime, const prad_training *training,
                                   double *strengths) {
    column_job job = {.training = training, .strengths = strengths};
    prad_error unused = {0};
    return prad_parallel_for(runtime, NULL, blocks_of(training->columns), measure_block, &job,
                             &unused);
}

size_t prad_top_count(double share, size_t count) {
    /* In binary, 0.29 * 100 falls just short of 29. */
    const size_t top = (size_t)(share * (double)count * (1 + 1e-12));
    return top > 0 || count == 0 ? top : 1;
}

prad_status prad_strongest(prad_arena *arena, const double *strengths, size_t count, size_t keep,
                           double least, const size_t **positions) {
    size_t *candidates = NULL;
    PRAD_NEW_UNSET(arena, candidates, count);
    *positions = candidates;
    if (keep == 0) {
        return PRAD_OK;
    }
    size_t found = 0;
    for (size_t position = 0; position < count; position++) {
        candidates[found] = position;
        found += strengths[position] >= least;
    }
    double *sorted = NULL;
    PRAD_NEW(arena, sorted, found);
    for (size_t index = 0; index < found; index++) {
        sorted[index] = strengths[candidates[index]];
    }
    prad_sort(sorted, found);
    const double threshold = sorted[found - keep];
    size_t places_for_ties = 0;
    for (size_t index = found - keep; index < found && sorted[index] == threshold; index++) {
        places_for_ties++;
    }
    size_t taken = 0;
    for (size_t index = 0; index < found; index++) {
        const double strength = strengths[candidates[index]];
        const bool wins_tie = strength == threshold && places_for_ties > 0;
        places_for_ties -= wins_tie;
        candidates[taken] = candidates[index];
        taken += strength > threshold || wins_tie;
    }
    return PRAD_OK;
}

static void store_column(const column_job *job, size_t column, const prad_ranking *ranking,
                         prad_tally *by_row) {
    prad_ranking_tally_rows(ranking, by_row);
    int rank = 1;
    for (const prad_ranked_row *item = ranking->items; item < ranking->items + ranking->count;
         item++) {
        prad_rank_block *cell = &job->cells[item->row * job->blocks + column / PRAD_RANK_BLOCK];
        const int16_t lead = (int16_t)(2 * by_row[item->row].wins - by_row[item->row].pairs);
        cell->rank[column % PRAD_RANK_BLOCK] = (int16_t)rank;
        cell->lead[column % PRAD_RANK_BLOCK] = lead;
        job->lead[column] += item->positive * lead;
        rank += item->ends_tie;
        by_row[item->row] = (prad_tally){0};
    }
}

static prad_status rank_block(void *shared, size_t block, const prad_runtime *runtime,
                              prad_error *error) {
    (void)runtime;
    (void)error;
    const column_job *job = shared;
    const prad_training *whole = job->training;
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    prad_tally *by_row = NULL;
    prad_ranking ranking;
    PRAD_NEW(&scratch, values, whole->rows);
    PRAD_NEW(&scratch, by_row, whole->rows);
    PRAD_TRY(prad_ranking_start(&scratch, whole->rows, &ranking));
    const prad_scored_rows scored = {
        .count = whole->rows, .scores = values, .positive = whole->positive};
    for (size_t column = block * PRAD_RANK_BLOCK; column < block_end(whole, block); column++) {
        prad_training_copy_column(whole, column, values);
        ranking.count = 0;
        PRAD_TRY(prad_ranking_add(&ranking, &scored));
        store_column(job, column, &ranking, by_row);
    }
    return PRAD_OK;
}

prad_status prad_rank_table_make(prad_arena *arena, const prad_runtime *runtime,
                                 const prad_training *whole, prad_rank_table *table) {
    column_job job = {.training = whole, .blocks = blocks_of(whole->columns)};
    PRAD_NEW(arena, job.cells, whole->rows * job.blocks);
    PRAD_NEW(arena, job.lead, job.blocks * PRAD_RANK_BLOCK);
    *table = (prad_rank_table){.blocks = job.blocks, .cells = job.cells, .lead = job.lead};
    prad_error unused = {0};
    return prad_parallel_for(runtime, NULL, job.blocks, rank_block, &job, &unused);
}

prad_status prad_strengths_without(prad_arena *arena, prad_isa isa, const prad_rank_table *table,
                                   const bool *positive, const size_t *held, size_t held_count,
                                   double **strengths) {
    size_t *by_class = NULL;
    PRAD_NEW_UNSET(arena, by_class, held_count);
    PRAD_NEW_UNSET(arena, *strengths, table->blocks * PRAD_RANK_BLOCK);
    size_t positives = 0;
    size_t first_negative = held_count;
    for (size_t index = 0; index < held_count; index++) {
        by_class[positive[held[index]] ? positives++ : --first_negative] = held[index];
    }
    prad_columns_kernels_for(isa)->strengths_without(table, by_class, positives, held_count,
                                                     *strengths);
    return PRAD_OK;
}

prad_status prad_strengths_by_patient(const prad_weighted_rows *column, const prad_units *patients,
                                      double *strengths) {
    PRAD_SCRATCH(scratch);
    double *by_row = NULL;
    double lead = 0;
    PRAD_NEW_UNSET(&scratch, by_row, column->count);
    PRAD_TRY(prad_weighted_leads(column, by_row, &lead));
    strengths[patients->count] = fabs(lead);
    for (size_t patient = 0; patient < patients->count; patient++) {
        const size_t *rows = patients->first_row + patient;
        /* A pair within the patient is subtracted with both of its rows, so it is added once. */
        double rest = 0;
        if (patients->positives[patient] > 0) {
            const prad_weighted_rows own = prad_weighted_part(column, rows[0], rows[1]);
            PRAD_TRY(prad_weighted_leads(&own, NULL, &rest));
        }
        for (size_t row = rows[0]; row < rows[1]; row++) {
            rest -= by_row[row];
        }
        strengths[patient] = fabs(lead + rest);
    }
    return PRAD_OK;
}
