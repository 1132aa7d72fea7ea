/* Grey-level co-occurrence of all the region's pairs in a slice, then the median over slices. */
#include "features/cooccurrence.h"

#include "num/order.h"

#include <math.h>
#include <string.h>

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const prad_pair_settings *chosen = settings;
    const prad_pair_plan *plans = NULL;
    PRAD_TRY(prad_pair_plans(layout, chosen, &plans));
    return prad_pair_lay_out(layout, plans, chosen->distances.count, INFINITY, (prad_support){0},
                             "mbb-glcm");
}

static void count_pairs(const uint16_t *levels, const uint8_t *inside, const int size[2],
                        int across, int down, size_t *counts) {
    const ptrdiff_t offset = (ptrdiff_t)down * size[0] + across;
    const int first = across < 0 ? -across : 0;
    const int end = across > 0 ? size[0] - across : size[0];
    for (int y = 0; y + down < size[1]; y++, levels += size[0], inside += size[0]) {
        for (int x = first; x < end; x++) {
            if (inside[x] & inside[x + offset]) {
                counts[prad_pair_cell(levels[x], levels[x + offset])]++;
            }
        }
    }
}

static void sum_counts(const prad_pair_plan *plan, const size_t *counts, const prad_pair_sums *sums,
                       size_t position) {
    double totals[PRAD_DIRECTED_SUMS] = {0};
    for (size_t cell = 0; cell < plan->cell_count; cell++) {
        if (counts[cell] > 0) {
            const double count = (double)counts[cell];
            const prad_pair_terms *terms = &plan->terms[cell];
            for (int sum = 0; sum < PRAD_SUM_CLOSENESS; sum++) {
                totals[sum] += count * terms->whole[sum];
            }
            totals[PRAD_SUM_CLOSENESS] += count * (double)terms->closeness;
            totals[PRAD_SUM_SQUARED_COUNT] += count * count * terms->entry;
            totals[PRAD_SUM_PAIRS] += count;
        }
    }
    for (int sum = 0; sum < PRAD_DIRECTED_SUMS; sum++) {
        sums->of[sum][position] = totals[sum];
    }
}

static prad_status gather_slice(const prad_region_job *job, int z, const uint8_t *inside,
                                const prad_pair_sums *sums, size_t position) {
    PRAD_SCRATCH(scratch);
    const prad_pair_plan *plan = job->plan;
    const prad_box *box = &job->region->box;
    const prad_rectangle area = {box->start[0], box->start[1], box->size[0], box->size[1]};
    prad_plane image;
    const uint16_t *levels = NULL;
    size_t *counts = NULL;
    PRAD_TRY(prad_plane_cut(&scratch, job->patch, z, &area, &image));
    PRAD_TRY(prad_pair_levels(&scratch, job->isa, &plan->scale, &image, &area, &levels));
    PRAD_NEW_UNSET(&scratch, counts, plan->cell_count);
    for (size_t direction = 0; direction < PRAD_PAIR_DIRECTIONS; direction++) {
        memset(counts, 0, plan->cell_count * sizeof *counts);
        count_pairs(levels, inside, box->size, plan->offsets[direction].across,
                    plan->offsets[direction].down, counts);
        sum_counts(plan, counts, &sums[direction], position);
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_box *box = &job->region->box;
    const size_t pixels = (size_t)box->size[0] * (size_t)box->size[1];
    prad_pair_sums sums[PRAD_PAIR_DIRECTIONS];
    PRAD_TRY(prad_pair_sums_create(job->scratch, PRAD_DIRECTED_SUMS, (size_t)box->size[2],
                                   PRAD_PAIR_DIRECTIONS, sums));
    size_t slices = 0;
    for (int z = 0; z < box->size[2]; z++) {
        const uint8_t *inside = job->region->inside + (size_t)z * pixels;
        if (memchr(inside, 1, pixels) != NULL) {
            PRAD_TRY(gather_slice(job, box->start[2] + z, inside, sums, slices++));
        }
    }
    double *by_slice[PRAD_PAIR_OUTPUTS];
    for (size_t output = 0; output < PRAD_PAIR_OUTPUTS; output++) {
        PRAD_NEW_UNSET(job->scratch, by_slice[output], slices + PRAD_MOST_LANES);
    }
    prad_pair_outputs(job->isa, sums, slices, by_slice);
    for (size_t output = 0; output < PRAD_PAIR_OUTPUTS; output++) {
        job->values[output] = prad_quantile(by_slice[output], slices, 0.5);
    }
    return PRAD_OK;
}

const prad_family prad_region_glcm_family = {
    .component = {.name = "region_glcm",
                  .help = "The measures of glcm from all the region's pairs in each slice",
                  .settings = prad_pair_setting_table,
                  .size = sizeof(prad_pair_settings)},
    .kind = {.family = "Region GLCM"},
    .stems = {"mbb-glcm"},
    .uses_grey_range = true,
    .lay_out = lay_out,
    .compute_region = compute_region,
};
