#include "learn/relevance.h"

#include "num/order.h"
#include "num/present.h"
#include "num/symmetric.h"
#include "stats/hypothesis.h"

#include <float.h>
#include <math.h>

enum {
    COLUMNS_PER_TASK = 128
};

/* Of the one-feature models that the AUC is taken from. */
static const double auc_penalty = 1;

const char *prad_criterion_phrase(prad_criterion criterion) {
    static const char *const phrases[PRAD_CRITERIA] = {
        "the leave-pair-out AUC of each alone", "Wilcoxon's rank-sum test",
        "Spearman's correlation with the grade",
        "maximum relevance to the grade and minimum redundancy"};
    return phrases[criterion];
}

typedef struct table_job {
    const prad_training *training;
    const prad_relevance_table *table;
} table_job;

/* Brings the values below 2 in size, which keeps their order and lets nothing overflow. */
static void read_column(const table_job *job, size_t column, double *values, double *room) {
    const size_t rows = job->training->rows;
    const size_t length = job->table->balances.length;
    const prad_matrix_kernels *kernels = prad_matrix_kernels_for(job->table->isa);
    prad_training_copy_column(job->training, column, values);
    const double largest = fmax(kernels->largest(values, length), DBL_MIN);
    kernels->blend(values, ldexp(1, -ilogb(largest)), values, 0, length);
    if (job->training->has_gaps != NULL &&
        job->training->has_gaps[job->training->feature[column]]) {
        const size_t present = prad_keep_present(values, rows, room);
        const double median = present > 0 ? prad_quantile(room, present, 0.5) : 0;
        for (size_t row = 0; row < rows; row++) {
            values[row] = isnan(values[row]) ? median : values[row];
        }
    }
}

static prad_status find_balances(const prad_relevance_table *table, const double *values,
                                 double *balances) {
    const prad_reranking_kernels *kernels = prad_reranking_kernels_for(table->isa);
    if (table->rows <= kernels->most_counted) {
        kernels->count_balances(values, table->rows, balances);
        return PRAD_OK;
    }
    PRAD_TRY(prad_ranks(values, table->rows, balances));
    for (size_t row = 0; row < table->rows; row++) {
        balances[row] = 2 * balances[row] - (double)(table->rows + 1);
    }
    return PRAD_OK;
}

static prad_status rank_columns(void *shared, size_t task, const prad_runtime *runtime,
                                prad_error *error) {
    (void)runtime;
    (void)error;
    const table_job *job = shared;
    const prad_relevance_table *table = job->table;
    PRAD_SCRATCH(scratch);
    double *room = NULL;
    PRAD_NEW(&scratch, room, table->balances.length);
    for (size_t column = task * COLUMNS_PER_TASK;
         column < table->balances.count && column < (task + 1) * COLUMNS_PER_TASK; column++) {
        double *balances = prad_matrix_line(&table->balances, column);
        double *values = table->values.count > 0 ? prad_matrix_line(&table->values, column) : room;
        read_column(job, column, values, balances);
        PRAD_TRY(find_balances(table, values, balances));
    }
    return PRAD_OK;
}

static void set_levels(const prad_training *training, const prad_relevance_table *table) {
    bool is_graded = table->criterion >= PRAD_RANK_BY_SPEARMAN && training->grade != NULL;
    for (size_t row = 0; is_graded && row < training->rows; row++) {
        is_graded = training->grade[row] >= 0 && training->grade[row] < PRAD_OUTCOME_LEVELS;
    }
    for (size_t row = 0; row < training->rows; row++) {
        table->level[row] = is_graded ? (size_t)training->grade[row] : training->positive[row];
    }
}

prad_status prad_relevance_table_make(prad_arena *arena, const prad_runtime *runtime,
                                      const prad_training *training, prad_criterion criterion,
                                      prad_relevance_table *table) {
    const size_t columns = training->columns;
    *table = (prad_relevance_table){
        .criterion = criterion,
        .isa = runtime->isa,
        .rows = training->rows,
        .balances = prad_matrix_new(arena, columns, training->rows),
        .values =
            prad_matrix_new(arena, criterion == PRAD_RANK_BY_AUC ? columns : 0, training->rows)};
    PRAD_NEW(arena, table->level, training->rows);
    PRAD_TRY(prad_arena_status(arena));
    set_levels(training, table);
    prad_error unused = {0};
    return prad_parallel_for(runtime, NULL, (columns + COLUMNS_PER_TASK - 1) / COLUMNS_PER_TASK,
                             rank_columns, &(table_job){training, table}, &unused);
}

prad_status prad_relevance_start(prad_arena *arena, const prad_relevance_table *table,
                                 prad_relevance *relevance) {
    const size_t length = table->balances.length;
    *relevance = (prad_relevance){.table = table};
    PRAD_NEW(arena, relevance->kept, length);
    PRAD_NEW(arena, relevance->target, length);
    PRAD_NEW(arena, relevance->by_class[false], length);
    PRAD_NEW(arena, relevance->by_class[true], length);
    prad_relevance_hold_out(relevance, NULL, 0);
    return PRAD_OK;
}

void prad_relevance_hold_out(prad_relevance *relevance, const size_t *held, size_t count) {
    const prad_relevance_table *table = relevance->table;
    relevance->held = (prad_held_rows){count, held, table->balances.length, relevance->kept};
    relevance->rows = (double)(table->rows - count);
    size_t counts[PRAD_OUTCOME_LEVELS] = {0};
    for (size_t row = 0; row < table->rows; row++) {
        relevance->kept[row] = 1;
        counts[table->level[row]]++;
    }
    for (size_t index = 0; index < count; index++) {
        relevance->kept[held[index]] = 0;
        counts[table->level[held[index]]]--;
    }
    double below = 0;
    relevance->target_squares = 0;
    for (size_t level = 0; level < PRAD_OUTCOME_LEVELS; level++) {
        const double own = (double)counts[level];
        const double balance = 2 * below + own - relevance->rows;
        relevance->level_counts[level] = own;
        relevance->level_balances[level] = balance;
        relevance->target_squares += own * balance * balance;
        below += own;
    }
    for (size_t row = 0; row < table->rows; row++) {
        relevance->target[row] = relevance->level_balances[table->level[row]];
    }
}

/* Sorts the values that stay by class, about their mean, and gives the sum of the positive ones. */
static double centre_classes(const prad_relevance *relevance, size_t column) {
    const prad_relevance_table *table = relevance->table;
    const double *values = prad_matrix_line(&table->values, column);
    const double mean =
        prad_matrix_kernels_for(table->isa)->dot(values, relevance->kept, table->values.length) /
        relevance->rows;
    size_t counts[2] = {0};
    double sums[2] = {0};
    for (size_t row = 0; row < table->rows; row++) {
        const size_t level = table->level[row];
        if (relevance->kept[row] != 0) {
            relevance->by_class[level][counts[level]++] = values[row] - mean;
            sums[level] += values[row] - mean;
        }
    }
    for (size_t place = counts[true]; place < prad_padded_to_lanes(counts[true]); place++) {
        relevance->by_class[true][place] = NAN;
    }
    return sums[true];
}

/* Wins less losses under leave-pair-out. Only the sign of a model's one weight matters, and that
 * follows from the normal equations with the pair taken out of their sums. */
static double held_out_lead(const prad_relevance *relevance, size_t column) {
    const double positives = relevance->level_counts[true];
    const double negatives = relevance->level_counts[false];
    const double diagonal = relevance->rows - 2 + auc_penalty;
    const prad_pair_slope slope = {.base = diagonal * 2 * centre_classes(relevance, column),
                                   .per_positive = diagonal - (positives - negatives),
                                   .per_negative = diagonal + (positives - negatives)};
    return prad_reranking_kernels_for(relevance->table->isa)
        ->held_out_lead(&slope, relevance->by_class[true], (size_t)positives,
                        relevance->by_class[false], (size_t)negatives);
}

/* Against a label, a product is the rows times the feature's wins less its losses. */
prad_feature_relevance prad_relevance_of(const prad_relevance *relevance, size_t column,
                                         double *balances) {
    const prad_relevance_table *table = relevance->table;
    const prad_balance_sums sums = prad_reranking_kernels_for(table->isa)
                                       ->without(prad_matrix_line(&table->balances, column),
                                                 &relevance->held, relevance->target, balances);
    double size = fabs(sums.product);
    if (sums.squares == 0 || relevance->target_squares == 0) {
        return (prad_feature_relevance){.sums = sums};
    }
    if (table->criterion == PRAD_RANK_BY_AUC) {
        return (prad_feature_relevance){.score = size * size, .sums = sums, .is_ceiling = true};
    }
    if (table->criterion == PRAD_RANK_BY_WILCOXON) {
        size = size > relevance->rows ? size - relevance->rows : 0; /* For continuity. */
    }
    return (prad_feature_relevance){.score = size * size / sums.squares, .sums = sums};
}

/* Holding pairs out cannot beat the feature's plain AUC in its better direction. The minimum keeps
 * that so in spite of rounding. */
void prad_relevance_settle(const prad_relevance *relevance, size_t column,
                           prad_feature_relevance *found) {
    if (found->is_ceiling) {
        const double size =
            fmin(fabs(found->sums.product), relevance->rows * held_out_lead(relevance, column));
        found->score = size * fabs(size);
        found->is_ceiling = false;
    }
}

/* Of the balances of so many distinct values. */
static double untied_squares(double rows) {
    return (rows * rows * rows - rows) / 3;
}

double prad_relevance_figure(const prad_relevance *relevance, const prad_feature_relevance *found) {
    const double rows = relevance->rows;
    const double *counts = relevance->level_counts;
    const double pairs = counts[true] * counts[false];
    if (found->sums.squares == 0) {
        return NAN;
    }
    switch (relevance->table->criterion) {
    case PRAD_RANK_BY_AUC:
        return 0.5 + copysign(sqrt(fabs(found->score)), found->score) / (2 * rows * pairs);
    case PRAD_RANK_BY_WILCOXON:
        return prad_rank_sum_p(
            (pairs + found->sums.product / rows) / 2, (size_t)counts[true], (size_t)counts[false],
            3 * (untied_squares(rows) - found->sums.squares), PRAD_EITHER_IS_GREATER);
    default:
        return sqrt(found->score / relevance->target_squares);
    }
}

/* A product sums, over all pairs of rows, the gap between their targets with the sign of the gap
 * between their values. Whatever those signs, it moves by no more than the gaps do in all. */
void prad_relevance_bound(const prad_relevance *whole, const prad_relevance *relevance,
                          prad_score_bound *bound) {
    const double margin_for_rounding = 1 + 1e-9;
    const double scale = relevance->rows / whole->rows;
    double slack = 0;
    for (size_t high = 1; high < PRAD_OUTCOME_LEVELS; high++) {
        for (size_t low = 0; low < high; low++) {
            const double before =
                scale * (whole->level_balances[high] - whole->level_balances[low]);
            const double after = relevance->level_balances[high] - relevance->level_balances[low];
            const double pairs = whole->level_counts[high] * whole->level_counts[low];
            const double left = relevance->level_counts[high] * relevance->level_counts[low];
            slack += left * fabs(after - before) + (pairs - left) * before;
        }
    }
    bound->scale = scale * margin_for_rounding;
    bound->slack = slack * margin_for_rounding;
    bound->loss = untied_squares(whole->rows) - untied_squares(relevance->rows);
}

void prad_relevance_bound_item(const prad_relevance *whole, const prad_balance_sums *sums,
                               double *size, double *squares) {
    *size = fabs(sums->product);
    /* A constant feature scores 0 on any rows. */
    *squares = sums->squares == 0                            ? DBL_MAX
               : whole->table->criterion == PRAD_RANK_BY_AUC ? 1
                                                             : sums->squares;
}
