/* The values of four smaller regions, which depend less on where the outline was drawn. Each is set
 * against the gland without it. */
#include "features/naming.h"

#include "image/density.h"
#include "image/subregion.h"

#include <math.h>

typedef struct refined_settings {
    double slice_density;
    double core_density;
} refined_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(refined_settings, slice_density, NUMBER), .fallback = "0.75", .minimum = 0,
     .maximum = 1, .help = "The share of the peak density that bounds the largest slice's core"},
    {PRAD_FIELD(refined_settings, core_density, NUMBER), .fallback = "0.9", .minimum = 0,
     .maximum = 1, .help = "The same for the core in every slice"},
    {0},
};

enum {
    SLICE,
    BLOCK,
    SLICE_CORE,
    CORE,
    OUTPUTS
};

static const int ONE_PIXEL[3] = {1, 1, 0};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    static const char *const names[OUTPUTS] = {"slice", "block", "slice_core", "core"};
    refined_settings *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = *(const refined_settings *)settings;
    const prad_part_outline outline = {
        .plan = plan, .output_count = OUTPUTS, .margin = {1, 1, 0}, .makes_maps = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < OUTPUTS; output++) {
        PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "refined(%s)", names[output]));
    }
    return PRAD_OK;
}

static prad_region largest_slice(const prad_region *region) {
    prad_region largest = {0};
    for (int z = region->box.start[2]; z < region->box.start[2] + region->box.size[2]; z++) {
        const prad_region slice = prad_region_slice(region, z);
        largest = slice.count > largest.count ? slice : largest;
    }
    return largest;
}

static double mean_of_block(const prad_patch *patch, const prad_box *block) {
    double sum = 0;
    for (int y = block->start[1]; y < block->start[1] + block->size[1]; y++) {
        for (int x = block->start[0]; x < block->start[0] + block->size[0]; x++) {
            sum += patch->values[prad_box_offset(&patch->box, x, y, block->start[2])];
        }
    }
    return sum / (double)prad_box_count(block);
}

static prad_box darkest_block(const prad_patch *patch, const prad_region *slice) {
    const prad_box *box = &slice->box;
    prad_box darkest = {0};
    double least = 0;
    for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
        for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
            if (prad_region_contains(slice, x, y, box->start[2])) {
                const prad_box pixel = {{x, y, box->start[2]}, {1, 1, 1}};
                const prad_box block = prad_box_widen(&pixel, ONE_PIXEL, &patch->grid);
                const double mean = mean_of_block(patch, &block);
                if (darkest.size[0] == 0 || mean < least) {
                    darkest = block;
                    least = mean;
                }
            }
        }
    }
    return darkest;
}

static prad_status dilate(prad_arena *arena, const prad_region *slice, prad_region *wider) {
    const prad_box box = prad_box_widen(&slice->box, ONE_PIXEL, &slice->grid);
    const int z = box.start[2];
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(arena, flags, prad_box_count(&box));
    for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
        for (int x = box.start[0]; x < box.start[0] + box.size[0]; x++) {
            flags[prad_box_offset(&box, x, y, z)] = prad_region_contains(slice, x, y, z) ||
                                                    prad_region_contains(slice, x - 1, y, z) ||
                                                    prad_region_contains(slice, x + 1, y, z) ||
                                                    prad_region_contains(slice, x, y - 1, z) ||
                                                    prad_region_contains(slice, x, y + 1, z);
        }
    }
    return prad_region_from_flags(arena, &slice->grid, &box, flags, wider);
}

/* Flags the pixels of the slice where its dark pixels lie most densely. */
static prad_status flag_core(const prad_region_job *job, const prad_region *slice, double share,
                             uint8_t *flags) {
    PRAD_SCRATCH(scratch);
    const size_t pixels = prad_box_count(&slice->box);
    prad_numbers values;
    prad_patch density = {.grid = slice->grid, .box = slice->box};
    PRAD_TRY(prad_region_values(&scratch, slice, job->patch, &values));
    PRAD_NEW(&scratch, density.values, pixels);
    const double brightest = prad_moments_of(values.items, values.count).maximum;
    for (size_t pixel = 0, next = 0; next < values.count && brightest > 0; pixel++) {
        if (slice->inside[pixel] != 0) {
            density.values[pixel] = floor(1000 * (1 - values.items[next++] / brightest));
        }
    }
    PRAD_TRY(prad_density_estimate(job->isa, &density));
    double peak = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        density.values[pixel] *= slice->inside[pixel];
        peak = density.values[pixel] > peak ? density.values[pixel] : peak;
    }
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        flags[pixel] = density.values[pixel] > share * peak;
    }
    return PRAD_OK;
}

static prad_status find_core(const prad_region_job *job, const prad_region *region, double share,
                             prad_region *core) {
    const prad_box box = region->box;
    uint8_t *flags = NULL;
    PRAD_NEW(job->scratch, flags, prad_box_count(&box));
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        const prad_region slice = prad_region_slice(region, z);
        PRAD_TRY(flag_core(job, &slice, share,
                           flags + prad_box_offset(&box, box.start[0], box.start[1], z)));
    }
    return prad_region_from_flags(job->scratch, &job->patch->grid, &box, flags, core);
}

static prad_status refine(const prad_region_job *job, size_t output, const prad_region *largest,
                          prad_region *refined) {
    const refined_settings *plan = job->plan;
    if (output == BLOCK) {
        const prad_box block = darkest_block(job->patch, largest);
        return prad_region_of_box(job->scratch, &job->patch->grid, &block, refined);
    }
    if (output == SLICE_CORE) {
        prad_region wider;
        PRAD_TRY(dilate(job->scratch, largest, &wider));
        return find_core(job, &wider, plan->slice_density, refined);
    }
    *refined = *largest;
    return output == CORE ? find_core(job, job->region, plan->core_density, refined) : PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_region largest = largest_slice(job->region);
    const prad_region gland_slice = prad_region_slice(job->gland, largest.box.start[2]);
    for (size_t output = 0; output < OUTPUTS; output++) {
        if (job->wanted[output]) {
            prad_region refined;
            prad_region around;
            PRAD_TRY(refine(job, output, &largest, &refined));
            PRAD_TRY(prad_region_without(job->scratch, output == CORE ? job->gland : &gland_slice,
                                         &refined, &around));
            prad_numbers own;
            prad_numbers rest;
            PRAD_TRY(prad_region_values(job->scratch, &refined, job->patch, &own));
            PRAD_TRY(prad_region_values(job->scratch, &around, job->patch, &rest));
            PRAD_TRY(prad_deliver_values(job, output, &own, job->gland->count > 0 ? &rest : NULL));
        }
    }
    return PRAD_OK;
}

const prad_family prad_refined_regions_family = {
    .component = {.name = "refined_regions",
                  .help = "The values in the largest slice, its darkest block and two dark cores",
                  .settings = setting_table,
                  .size = sizeof(refined_settings)},
    .kind = {.family = "Refined-region statistics", .is_first_order = true},
    .stems = {"refined"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
