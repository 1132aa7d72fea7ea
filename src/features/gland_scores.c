/* An image measured against its own gland and zones, at several scales in millimetres. No value
 * changes if the image is multiplied by a positive number or shifted. */
#include "features/gland_frame.h"
#include "features/naming.h"

#include "image/masked_mean.h"
#include "image/padding.h"
#include "num/order.h"

#include <math.h>
#include <string.h>

typedef struct score_settings {
    prad_numbers scales_mm;
    double surround;
} score_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(score_settings, scales_mm, NUMBERS), .fallback = "0, 2, 4", .maximum = 50,
     .fewest = 1, .help = "The deviations of the Gaussians. 0 is the voxel itself"},
    {PRAD_FIELD(score_settings, surround, NUMBER), .fallback = "2.5", .minimum = 1.1, .maximum = 10,
     .help = "Contrast is against a Gaussian that is this many times as wide"},
    {0},
};

/* The outputs of each scale. A scale of 0 has only those before CONTRAST. */
enum {
    IN_GLAND,
    IN_GLAND_BY_ZONE,
    IN_ZONE,
    CONTRAST,
    ASYMMETRY,
    SPREAD,
    OUTPUTS
};

static const char *const names[OUTPUTS] = {"gland",    "gland,by_zone", "zone",
                                           "contrast", "asymmetry",     "spread"};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const prad_numbers *scales_mm = &((const score_settings *)settings)->scales_mm;
    const prad_part_outline outline = {.plan = settings,
                                       .output_count = OUTPUTS * scales_mm->count,
                                       .uses_gland = true,
                                       .makes_maps = true,
                                       .is_image = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < outline.output_count; output++) {
        const double scale_mm = scales_mm->items[output / OUTPUTS];
        if (scale_mm > 0 || output % OUTPUTS < CONTRAST) {
            PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "score(%s,%s)",
                                         prad_text_of_number(layout->arena, scale_mm),
                                         names[output % OUTPUTS]));
        }
    }
    return PRAD_OK;
}

/* The gland or one zone. Both lists cover the frame's map. */
typedef struct tissue {
    int side; /* As the frame has it, or 0 for the gland. */
    size_t count;
    bool *is_member; /* Missing voxels are not. */
    double *scores;
} tissue;

typedef struct scoring {
    const prad_region_job *job;
    prad_gland_frame frame;
    double *values; /* The image over the frame's map. */
    tissue gland;
    tissue zones[2];
} scoring;

/* Like a standard deviation, but from the quartiles. Where those tie, as in a map of a few levels,
 * it is the mean distance from the median. */
static double robust_deviation(double *values, size_t count, double median) {
    const double normal_quartiles = 1.349;
    const double upper = prad_quantile(values, count, 0.75);
    const double range = upper - prad_quantile(values, count, 0.25);
    double sum = 0;
    for (size_t index = 0; range == 0 && index < count; index++) {
        sum += fabs(values[index] - median);
    }
    return range > 0 ? range / normal_quartiles : sum / (double)count;
}

/* The inverse hyperbolic sine keeps the middle of the scale, and tames the tails like a log. */
static prad_status score_tissue(const scoring *work, int side, tissue *made) {
    const prad_gland_frame *frame = &work->frame;
    const size_t voxels = prad_box_count(&frame->map.box);
    double *members = frame->map.values;
    *made = (tissue){.side = side};
    PRAD_NEW_UNSET(work->job->scratch, made->is_member, voxels);
    PRAD_NEW(work->job->scratch, made->scores, voxels);
    for (size_t offset = 0; offset < voxels; offset++) {
        made->is_member[offset] = frame->is_gland[offset] && isfinite(work->values[offset]) &&
                                  (side == 0 || frame->side[offset] == side);
        members[made->count] = work->values[offset];
        made->count += made->is_member[offset];
    }
    const double median = prad_quantile(members, made->count, 0.5);
    const double deviation = made->count > 0 ? robust_deviation(members, made->count, median) : 0;
    for (size_t offset = 0; deviation > 0 && offset < voxels; offset++) {
        if (made->is_member[offset] || (side == 0 && !frame->is_gland[offset])) {
            const double score = (work->values[offset] - median) / deviation;
            made->scores[offset] = copysign(log(fabs(score) + sqrt(score * score + 1)), score);
        }
    }
    return PRAD_OK;
}

static prad_status score_tissues(scoring *work) {
    prad_patch image;
    PRAD_TRY(prad_patch_pad(work->job->scratch, &work->job->scene->patch, PRAD_BORDER_ZERO,
                            &work->frame.map.box, &image));
    work->values = image.values;
    PRAD_TRY(score_tissue(work, 0, &work->gland));
    PRAD_TRY(score_tissue(work, -1, &work->zones[0]));
    return score_tissue(work, 1, &work->zones[1]);
}

/* Also sets `weights`, for further means over the same voxels. */
static prad_status smooth(prad_arena *arena, const scoring *work, const tissue *of, double scale_mm,
                          prad_mean_weights *weights, double **means) {
    *means = of->scores;
    if (scale_mm == 0) {
        return PRAD_OK;
    }
    const prad_patch *map = &work->frame.map;
    PRAD_NEW_UNSET(arena, *means, prad_box_count(&map->box));
    PRAD_TRY(
        prad_mean_weights_create(arena, work->job->isa, map, of->is_member, scale_mm, weights));
    return prad_masked_mean(weights, of->scores, *means);
}

/* A voxel that lies in no zone is scored against the gland. */
static prad_status map_in_zone(const scoring *work, double scale_mm, const double *in_gland) {
    const prad_gland_frame *frame = &work->frame;
    const size_t voxels = prad_box_count(&frame->map.box);
    memcpy(frame->map.values, in_gland, voxels * sizeof *in_gland);
    for (const tissue *zone = work->zones; zone < work->zones + 2; zone++) {
        PRAD_SCRATCH(scratch);
        prad_mean_weights weights;
        double *means = NULL;
        if (zone->count == 0) {
            continue;
        }
        PRAD_TRY(smooth(&scratch, work, zone, scale_mm, &weights, &means));
        for (size_t offset = 0; offset < voxels; offset++) {
            if (frame->side[offset] == zone->side) {
                frame->map.values[offset] = means[offset];
            }
        }
    }
    return PRAD_OK;
}

static prad_status map_contrast(const scoring *work, double scale_mm, const double *in_gland) {
    PRAD_SCRATCH(scratch);
    const score_settings *settings = work->job->plan;
    prad_mean_weights weights;
    double *around = NULL;
    PRAD_TRY(
        smooth(&scratch, work, &work->gland, settings->surround * scale_mm, &weights, &around));
    for (size_t offset = 0; offset < prad_box_count(&work->frame.map.box); offset++) {
        work->frame.map.values[offset] = in_gland[offset] - around[offset];
    }
    return PRAD_OK;
}

/* The mirror image is read linearly, and no further out than the gland's box. Where no gland is
 * near it, there is nothing to differ from. */
static void map_asymmetry(const prad_gland_frame *frame, const double *in_gland) {
    const prad_box *box = &frame->map.box;
    const int axis = frame->axes[0].axis;
    const size_t length = (size_t)box->size[axis];
    const size_t stride = (size_t)prad_patch_stride(&frame->map, axis);
    const double first = frame->gland->box.start[axis] - box->start[axis];
    const double last = first + frame->gland->box.size[axis] - 1;
    for (size_t index = 0; index < length; index++) {
        const double mirrored =
            fmin(last, fmax(first, 2 * (frame->axes[0].centre - box->start[axis]) - (double)index));
        const double share = mirrored - floor(mirrored);
        const double *below = in_gland + (size_t)mirrored * stride;
        const double *above = share > 0 ? below + stride : below;
        for (size_t block = 0; block < prad_box_count(box); block += stride * length) {
            for (size_t line = block; line < block + stride; line++) {
                const double other = below[line] + share * (above[line] - below[line]);
                const size_t offset = line + index * stride;
                frame->map.values[offset] = isnan(other) ? 0 : in_gland[offset] - other;
            }
        }
    }
}

static prad_status map_spread(const scoring *work, const prad_mean_weights *weights,
                              const double *in_gland) {
    const size_t voxels = prad_box_count(&work->frame.map.box);
    double *values = work->frame.map.values;
    for (size_t offset = 0; offset < voxels; offset++) {
        values[offset] = work->gland.scores[offset] * work->gland.scores[offset];
    }
    PRAD_TRY(prad_masked_mean(weights, values, values));
    for (size_t offset = 0; offset < voxels; offset++) {
        const double variance = values[offset] - in_gland[offset] * in_gland[offset];
        values[offset] = variance < 0 ? 0 : sqrt(variance);
    }
    return PRAD_OK;
}

static prad_status map_scale(const scoring *work, double scale_mm, size_t first) {
    PRAD_SCRATCH(scratch);
    const prad_gland_frame *frame = &work->frame;
    prad_mean_weights weights;
    double *in_gland = NULL;
    PRAD_TRY(smooth(&scratch, work, &work->gland, scale_mm, &weights, &in_gland));
    memcpy(frame->map.values, in_gland, prad_box_count(&frame->map.box) * sizeof *in_gland);
    PRAD_TRY(prad_gland_frame_deliver(work->job, frame, first + IN_GLAND, true));
    for (size_t output = IN_ZONE; output < OUTPUTS; output++) {
        if (!work->job->wanted[first + output]) {
            continue;
        }
        if (output == ASYMMETRY) {
            map_asymmetry(frame, in_gland);
        } else {
            PRAD_TRY(output == IN_ZONE    ? map_in_zone(work, scale_mm, in_gland)
                     : output == CONTRAST ? map_contrast(work, scale_mm, in_gland)
                                          : map_spread(work, &weights, in_gland));
        }
        PRAD_TRY(prad_gland_frame_deliver(work->job, frame, first + output, false));
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_numbers *scales_mm = &((const score_settings *)job->plan)->scales_mm;
    scoring work = {.job = job};
    PRAD_TRY(prad_gland_frame_of(job, &work.frame));
    PRAD_TRY(score_tissues(&work));
    for (size_t scale = 0; scale < scales_mm->count; scale++) {
        const int first = (int)scale * OUTPUTS;
        if (prad_job_wants(job, first, first + OUTPUTS - 1)) {
            PRAD_TRY(map_scale(&work, scales_mm->items[scale], (size_t)first));
        }
    }
    return PRAD_OK;
}

const prad_family prad_gland_scores_family = {
    .component = {.name = "gland_scores",
                  .help = "Maps of the image against its own gland, zone, surroundings and other "
                          "side",
                  .settings = setting_table,
                  .size = sizeof(score_settings)},
    .kind = {.family = "Scores within the gland"},
    .stems = {"score"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
