/* Maps of co-occurrence measures that are averaged over directions, from sliding sums. */
#include "features/grey/slab.h"

#include "features/cooccurrence.h"
#include "kernels/masked_pairs.h"

#include <math.h>
#include <stdlib.h>

bool prad_can_slide(const prad_grey_plan *plan, const prad_grey_slab *slab, size_t output) {
    const prad_grey_column *column = &plan->columns.items[output];
    return column->kind == PRAD_GREY_PAIRS && column->measure < PRAD_PAIR_MEASURES &&
           column->pooling == PRAD_GREY_AVERAGED && plan->settings.symmetric &&
           slab->grey.levels.highest <= PRAD_MOST_POOLED_LEVELS;
}

static prad_status tabulate(prad_arena *arena, const prad_grey_slab *slab,
                            prad_masked_tables *tables) {
    const int *size = slab->window.size;
    const size_t voxels = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    const size_t levels = (size_t)slab->grey.levels.highest + 1;
    uint64_t(*gap_terms)[PRAD_GAP_TERMS] = NULL;
    uint64_t(*sum_terms)[PRAD_SUM_POWERS] = NULL;
    PRAD_NEW(arena, gap_terms, levels);
    PRAD_NEW(arena, sum_terms, 2 * levels);
    for (uint64_t gap = 0; gap < levels; gap++) {
        double fractions[PRAD_GAP_FRACTIONS];
        prad_gap_fractions((double)gap, slab->grey.levels.highest, fractions);
        gap_terms[gap][PRAD_GAP_PAIRS] = 1;
        gap_terms[gap][PRAD_GAP_PLAIN] = gap;
        gap_terms[gap][PRAD_GAP_SQUARED] = gap * gap;
        for (size_t term = 0; term < PRAD_GAP_FRACTIONS; term++) {
            gap_terms[gap][PRAD_GAP_CLOSENESS + term] =
                (uint64_t)llround(fractions[term] * PRAD_CLOSENESS_UNIT);
        }
    }
    for (uint64_t sum = 0; sum < 2 * levels; sum++) {
        for (size_t power = 0; power < PRAD_SUM_POWERS; power++) {
            sum_terms[sum][power] = sum * (power > 0 ? sum_terms[sum][power - 1] : 1);
        }
    }
    *tables =
        (prad_masked_tables){.levels = levels, .gap_terms = gap_terms, .sum_terms = sum_terms};
    PRAD_NEW(arena, tables->tallies, prad_pooled_count_room(levels));
    PRAD_NEW(arena, tables->reached, 2 * voxels + 1);
    PRAD_NEW_UNSET(arena, tables->pairs,
                   voxels + PRAD_LONGEST_RUN * (voxels / (size_t)size[slab->run_axis]));
    return prad_information_table_create(arena, voxels, &tables->information);
}

/* The depth is 0 for a pair that does not fit in the window. */
static prad_status box_of(prad_arena *arena, const prad_grey_slab *slab, const prad_offset *offset,
                          prad_pair_box *box) {
    const ptrdiff_t *strides = slab->grey.shape.strides;
    *box = (prad_pair_box){.ahead = strides[slab->run_axis]};
    int size[3];
    ptrdiff_t corner = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int along = offset->along[axis];
        size[axis] = slab->window.size[axis] - abs(along);
        if (size[axis] <= 0) {
            return PRAD_OK;
        }
        corner += ((along < 0 ? -along : 0) - slab->window.size[axis] / 2) * strides[axis];
        box->offset += along * strides[axis];
    }
    const int others[] = {(slab->run_axis + 1) % 3, (slab->run_axis + 2) % 3};
    ptrdiff_t *face = NULL;
    PRAD_NEW(arena, face, (size_t)size[others[0]] * (size_t)size[others[1]]);
    for (int outer = 0; outer < size[others[1]]; outer++) {
        for (int inner = 0; inner < size[others[0]]; inner++) {
            face[box->face_count++] =
                corner + outer * strides[others[1]] + inner * strides[others[0]];
        }
    }
    box->face = face;
    box->depth = size[slab->run_axis];
    return PRAD_OK;
}

typedef struct directions {
    size_t count;
    prad_pair_box *boxes;
    prad_pair_sums *sums; /* Of one run. */
} directions;

static prad_status list_directions(prad_arena *arena, const prad_grey_plan *plan,
                                   const prad_grey_slab *slab, directions *listed) {
    prad_grey_aggregation how = {.kind = &prad_grey_kinds[PRAD_GREY_PAIRS],
                                 .dimension = plan->columns.items[0].dimension,
                                 .distances = plan->settings.distances};
    PRAD_TRY(prad_grey_list_offsets(arena, &slab->window, plan->settings.convention, &how));
    *listed = (directions){0};
    PRAD_NEW(arena, listed->boxes, how.offsets.count);
    for (size_t index = 0; index < how.offsets.count; index++) {
        PRAD_TRY(box_of(arena, slab, &how.offsets.items[index], &listed->boxes[listed->count]));
        listed->count += listed->boxes[listed->count].depth > 0;
    }
    PRAD_NEW(arena, listed->sums, listed->count);
    PRAD_TRY(prad_pair_sums_create(arena, PRAD_PAIR_SUMS, PRAD_LONGEST_RUN, listed->count,
                                   listed->sums));
    for (size_t index = 0; index < listed->count; index++) {
        for (int sum = PRAD_SUM_SIGNED_DIFFERENCE; sum <= PRAD_SUM_ENTROPY_EXCESS; sum++) {
            listed->sums[index].of[sum] = NULL;
        }
    }
    return PRAD_OK;
}

/* Directions with no pair are taken out of the mean, in which each stood as 0, or as 1. */
static void measure_run(prad_isa isa, const directions *listed, prad_pair_measure measure,
                        const size_t *empties, size_t count, double *values) {
    prad_pair_measures_kernels_for(isa)->measure(measure, listed->sums, listed->count, count,
                                                 values, NULL);
    for (size_t index = 0; index < count; index++) {
        if (empties[index] > 0) {
            const double stood = measure == PRAD_PAIR_CORRELATION ? (double)empties[index] : 0;
            const size_t kept = listed->count - empties[index];
            values[index] =
                kept > 0 ? (values[index] * (double)listed->count - stood) / (double)kept : NAN;
        }
    }
}

prad_status prad_slide_pairs(const prad_slice_job *job, const prad_grey_slab *slab,
                             const bool *wanted) {
    const prad_grey_plan *plan = job->plan;
    const prad_windows *windows = &job->requests->windows;
    prad_masked_tables tables;
    directions listed;
    PRAD_TRY(tabulate(job->scratch, slab, &tables));
    PRAD_TRY(list_directions(job->scratch, plan, slab, &listed));
    size_t done = 0;
    for (const prad_pixel_run *run = windows->runs; run < windows->runs + windows->run_count;
         run++) {
        const size_t count = (size_t)run->length;
        size_t empties[PRAD_LONGEST_RUN] = {0};
        for (size_t index = 0; index < listed.count; index++) {
            prad_masked_pairs_kernels_for(job->isa)->gather(&tables, &listed.boxes[index],
                                                            prad_slab_at(slab, run->x, run->y),
                                                            count, &listed.sums[index]);
            for (size_t window = 0; window < count; window++) {
                empties[window] += listed.sums[index].of[PRAD_SUM_PAIRS][window] == 0;
            }
        }
        for (size_t output = 0; output < plan->columns.count; output++) {
            if (wanted[output]) {
                measure_run(job->isa, &listed,
                            (prad_pair_measure)plan->columns.items[output].measure, empties, count,
                            job->requests->values[output] + done);
            }
        }
        done += count;
    }
    return PRAD_OK;
}
