#include "features/pooled_pairs.h"

#include "features/cooccurrence.h"
#include "kernels/narrow_pairs.h"

#include <math.h>

static const struct {
    const char *name;
    prad_pair_measure measure;
} outputs[] = {
    {"ASM", PRAD_PAIR_SECOND_MOMENT},
    {"contrast", PRAD_PAIR_CONTRAST},
    {"correlation", PRAD_PAIR_CORRELATION},
    {"homogeneity", PRAD_PAIR_HOMOGENEITY},
    {"sum_average", PRAD_PAIR_SUM_AVERAGE},
    {"sum_variance", PRAD_PAIR_SUM_VARIANCE},
    {"sum_entropy", PRAD_PAIR_SUM_ENTROPY},
    {"entropy", PRAD_PAIR_ENTROPY},
    {"difference_variance", PRAD_PAIR_DIFFERENCE_VARIANCE},
    {"difference_entropy", PRAD_PAIR_DIFFERENCE_ENTROPY},
    {"information_1", PRAD_PAIR_INFORMATION_1},
    {"information_2", PRAD_PAIR_INFORMATION_2},
    {"difference_average", PRAD_PAIR_DISSIMILARITY},
};

static prad_status tabulate_cells(prad_arena *arena, size_t pairs, prad_pooled_tables *tables) {
    prad_two_terms *cell_gains = NULL;
    PRAD_NEW(arena, cell_gains, 2 * pairs);
    PRAD_TRY(prad_information_table_create(arena, pairs, &tables->information));
    for (size_t count = 0; count < pairs; count++) {
        const uint64_t gain = tables->information.gains[count];
        cell_gains[count] = (prad_two_terms){gain, 2 * count + 1};
        cell_gains[pairs + count] = (prad_two_terms){gain, 2 * (2 * count + 1)};
    }
    tables->cell_gains = cell_gains;
    return PRAD_OK;
}

prad_status prad_pooled_plan_create(prad_arena *arena, int side, int levels,
                                    prad_pooled_plan *plan) {
    prad_two_terms *gap_terms = NULL;
    uint64_t *level_terms = NULL;
    PRAD_NEW(arena, gap_terms, (size_t)levels);
    PRAD_NEW(arena, level_terms, (size_t)levels);
    const double unit = PRAD_CLOSENESS_UNIT / PRAD_POOLED_CLOSENESS_DIVISOR;
    for (uint64_t gap = 0; gap < (uint64_t)levels; gap++) {
        gap_terms[gap] = (prad_two_terms){(gap * gap) << PRAD_POOLED_GAP_BITS | gap,
                                          (uint64_t)llround(unit / (double)(1 + gap * gap))};
    }
    for (uint64_t level = 0; level < (uint64_t)levels; level++) {
        level_terms[level] = (level * level) << PRAD_POOLED_LEVEL_BITS | level;
    }
    *plan = (prad_pooled_plan){
        side, {.levels = (size_t)levels, .gap_terms = gap_terms, .level_terms = level_terms}};
    return tabulate_cells(arena, prad_pooled_pair_count(side), &plan->tables);
}

prad_status prad_pooled_lay_out(prad_layout *layout, prad_part_outline outline, int side,
                                const char *stem) {
    size_t part = 0;
    outline.output_count = PRAD_COUNT_OF(outputs);
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < PRAD_COUNT_OF(outputs); output++) {
        PRAD_TRY(prad_layout_feature(
            layout, part, output, (prad_support){.side = 1},
            prad_arena_format(layout->arena, "%d-%s(%s)", side, stem, outputs[output].name)));
    }
    return PRAD_OK;
}

static prad_status gather_sums(const prad_slice_job *job, prad_pooled_field field,
                               const prad_windows *windows, const prad_pair_sums *sums) {
    if (windows->side == PRAD_NARROW_SIDE) {
        prad_narrow_pairs_kernels_for(job->isa)->gather(&field, windows, sums);
        return PRAD_OK;
    }
    PRAD_NEW_UNSET(job->scratch, field.pairs, prad_pooled_pair_room(&field.area));
    PRAD_NEW(job->scratch, field.counts, prad_pooled_count_room(field.tables.levels));
    prad_pooled_pairs_kernels_for(job->isa)->gather(&field, windows, sums);
    return PRAD_OK;
}

prad_status prad_pooled_compute(const prad_slice_job *job, const prad_pooled_plan *plan,
                                const uint16_t *levels) {
    /* All features have one support, so there is one request. */
    const prad_windows windows = prad_windows_widen(&job->requests->windows, plan->side);
    const prad_pooled_field field = {
        .area = prad_pooled_area(job, plan), .levels = levels, .tables = plan->tables};
    prad_pair_sums sums;
    PRAD_TRY(prad_pair_sums_create(job->scratch, PRAD_POOLED_SUMS, windows.count, 1, &sums));
    PRAD_TRY(gather_sums(job, field, &windows, &sums));
    for (size_t output = 0; output < PRAD_COUNT_OF(outputs); output++) {
        double *values = job->requests->values[output];
        if (values != NULL) {
            prad_pair_measures_kernels_for(job->isa)->measure(outputs[output].measure, &sums, 1,
                                                              windows.count, values, NULL);
        }
    }
    return PRAD_OK;
}
