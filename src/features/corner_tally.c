#include "features/corner_tally.h"

#include "image/border.h"
#include "image/subregion.h"
#include "num/quotient.h"

#include <math.h>
#include <string.h>

enum {
    COUNT,
    REST_COUNT,
    COUNT_RATIO,
    LARGER_SPREAD,
    SMALLER_SPREAD,
    MEAN_SPREAD,
    SPREAD_RATIO,
    RELATIVE_SPREAD,
    OUTPUTS
};

static const struct {
    const char *name;
    bool needs_gland;
} outputs[OUTPUTS] = {
    {"count", false},         {"rest_count", true},      {"count_ratio", true},
    {"larger_spread", false}, {"smaller_spread", false}, {"mean_spread", false},
    {"spread_ratio", true},   {"relative_spread", true},
};

static void whole_slices(const void *plan, const prad_grid *grid, int margin[3]) {
    (void)plan;
    memcpy(margin, (int[]){grid->size[0], grid->size[1], 0}, 3 * sizeof *margin);
}

prad_status prad_corners_lay_out(prad_layout *layout, const prad_corner_detector *plan,
                                 const prad_texts *names) {
    const prad_part_outline outline = {.plan = plan,
                                       .output_count = plan->variants * OUTPUTS,
                                       .reach = whole_slices,
                                       .uses_gland = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < outline.output_count; output++) {
        PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "%s,%s)", names->items[output / OUTPUTS],
                                     outputs[output % OUTPUTS].name));
    }
    return PRAD_OK;
}

double prad_corner_pixels(const prad_grid *grid, double length_mm) {
    const double pixel_mm = (prad_grid_spacing_mm(grid, 0) + prad_grid_spacing_mm(grid, 1)) / 2;
    return rint(length_mm / pixel_mm * 1e4) / 1e4;
}

static prad_status cut_grey(const prad_patch *patch, int z, int margin, prad_corner_slice *slice) {
    const prad_scene whole = {.patch = *patch, .region.box = {{0, 0, z}, {1, 1, 1}}};
    const prad_span span = prad_scene_grey(&whole);
    const double half_range = span.high / 2 - span.low / 2; /* Halves cannot overflow. */
    const prad_rectangle area = prad_rectangle_widen(&slice->cover, margin, margin);
    PRAD_TRY(prad_plane_cut(slice->scratch, patch, z, &area, &slice->grey));
    for (int y = area.y; y < area.y + area.height; y++) {
        double *row = prad_plane_at(&slice->grey, area.x, y);
        for (int x = 0; x < area.width; x++) {
            const double share = prad_quotient_or_zero(row[x] / 2 - span.low / 2, half_range);
            row[x] = (int)(255 * (share > 0 && share <= 1 ? share : 0) + 0.5);
        }
    }
    prad_plane_set_border(&slice->grey, slice->size, PRAD_BORDER_REFLECT);
    return PRAD_OK;
}

static void label(const prad_region *pixels, double value, const prad_plane *labels) {
    const prad_box *box = &pixels->box;
    const uint8_t *inside = pixels->inside;
    for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
        double *row = prad_plane_at(labels, box->start[0], y);
        for (int x = 0; x < box->size[0]; x++) {
            row[x] = *inside++ != 0 ? value : row[x];
        }
    }
}

static prad_status search_slice(const prad_region_job *job, int z, int margin,
                                prad_scatter (*scatters)[PRAD_CORNER_SIDES]) {
    const prad_region region = prad_region_slice(job->region, z);
    const prad_region gland = prad_region_slice(job->gland, z);
    if (region.count + gland.count == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const prad_box box = prad_box_around(&region.box, &gland.box);
    prad_corner_slice slice = {
        .scratch = &scratch, .size = job->patch->grid.size, .cover = prad_rectangle_of_box(&box)};
    const prad_rectangle wider = prad_rectangle_widen(&slice.cover, 1, 1);
    PRAD_TRY(prad_plane_of_zeros(&scratch, &wider, &slice.labels));
    PRAD_TRY(prad_plane_create(&scratch, &wider, &slice.response));
    PRAD_TRY(prad_plane_create(&scratch, &slice.cover, &slice.peaks));
    label(&gland, PRAD_CORNER_IN_REST, &slice.labels);
    label(&region, PRAD_CORNER_IN_REGION, &slice.labels);
    PRAD_TRY(cut_grey(job->patch, z, margin, &slice));
    return ((const prad_corner_detector *)job->plan)->detect(job, &slice, scatters);
}

/* One variant over the slices. The list of RELATIVE_SPREAD holds the rest's mean spreads. */
typedef struct tally {
    double counts[PRAD_CORNER_SIDES];
    prad_numbers by_slice[OUTPUTS];
} tally;

static prad_status add_slice(const prad_region_job *job,
                             const prad_scatter scatters[PRAD_CORNER_SIDES], tally *total) {
    double spreads[PRAD_CORNER_SIDES][2] = {0};
    bool has_spread[PRAD_CORNER_SIDES];
    double means[PRAD_CORNER_SIDES];
    for (int side = 0; side < PRAD_CORNER_SIDES; side++) {
        total->counts[side] += scatters[side].along[0].count;
        has_spread[side] = prad_scatter_spreads(&scatters[side], spreads[side]);
        for (int axis = 0; axis < 2; axis++) {
            const double spacing_mm = prad_grid_spacing_mm(&job->patch->grid, axis);
            spreads[side][axis] *= spacing_mm * spacing_mm;
        }
        means[side] = (spreads[side][0] + spreads[side][1]) / 2;
    }
    const struct {
        bool is_defined;
        double value;
    } items[OUTPUTS] = {
        [LARGER_SPREAD] = {has_spread[0], fmax(spreads[0][0], spreads[0][1])},
        [SMALLER_SPREAD] = {has_spread[0], fmin(spreads[0][0], spreads[0][1])},
        [MEAN_SPREAD] = {has_spread[0], means[0]},
        [SPREAD_RATIO] = {has_spread[0] && has_spread[1],
                          prad_quotient_or_zero(means[0], means[1])},
        [RELATIVE_SPREAD] = {has_spread[1], means[1]},
    };
    for (size_t output = 0; output < OUTPUTS; output++) {
        if (items[output].is_defined) {
            PRAD_TRY(prad_listing_add(job->scratch, &total->by_slice[output], items[output].value));
        }
    }
    return PRAD_OK;
}

static void finish(const tally *total, bool has_gland, double *values, const char **reasons) {
    for (size_t output = 0; output < OUTPUTS; output++) {
        values[output] = prad_listing_mean(&total->by_slice[output]);
        reasons[output] = outputs[output].needs_gland && !has_gland ? prad_no_gland : NULL;
    }
    values[COUNT] = total->counts[0];
    values[REST_COUNT] = total->counts[1];
    values[COUNT_RATIO] = prad_quotient_or_zero(total->counts[0], total->counts[1]);
    values[RELATIVE_SPREAD] =
        prad_quotient_or_zero(values[MEAN_SPREAD], values[MEAN_SPREAD] + values[RELATIVE_SPREAD]);
}

prad_status prad_corners_compute(const prad_region_job *job, int margin) {
    const size_t variants = ((const prad_corner_detector *)job->plan)->variants;
    if (margin > PRAD_WINDOW_LIMIT) {
        prad_job_leave_undefined(job, variants * OUTPUTS,
                                 "the pixels are too small for a corner detector's block. Check "
                                 "the voxel size in the image's header");
        return PRAD_OK;
    }
    const prad_box box = prad_box_around(&job->region->box, &job->gland->box);
    tally *totals = NULL;
    prad_scatter(*scatters)[PRAD_CORNER_SIDES] = NULL;
    PRAD_NEW(job->scratch, totals, variants);
    PRAD_NEW_UNSET(job->scratch, scatters, variants);
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        memset(scatters, 0, variants * sizeof *scatters);
        PRAD_TRY(search_slice(job, z, margin, scatters));
        for (size_t variant = 0; variant < variants; variant++) {
            PRAD_TRY(add_slice(job, scatters[variant], &totals[variant]));
        }
    }
    for (size_t variant = 0; variant < variants; variant++) {
        finish(&totals[variant], job->gland->count > 0, job->values + variant * OUTPUTS,
               job->reasons + variant * OUTPUTS);
    }
    return PRAD_OK;
}
