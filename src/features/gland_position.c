/* Where a voxel lies in its gland. No value depends on the image. */
#include "features/gland_frame.h"
#include "features/naming.h"

#include "image/depth.h"

#include <math.h>

/* The first three follow the frame's axes, and the next three are their squares. */
enum {
    LATERAL,
    POSTERIOR,
    SUPERIOR,
    FIRST_SQUARE,
    BORDER = 2 * FIRST_SQUARE,
    ZONE_BORDER,
    ZONE,
    MEASURES
};

static const char *const names[MEASURES] = {
    "lateral",         "posterior",         "superior",
    "lateral_squared", "posterior_squared", "superior_squared",
    "border",          "zone_border",       "zone"};

/* Nearness to a border falls to 1/e over this distance. */
static const double border_mm = 4;

/* Each measure but the last is followed by its product with the last. */
static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    const prad_part_outline outline = {
        .output_count = 2 * MEASURES - 1, .uses_gland = true, .makes_maps = true, .is_image = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < outline.output_count; output++) {
        PRAD_TRY(PRAD_REGION_FEATURE(layout, part, output, "position(%s%s)", names[output / 2],
                                     output % 2 == 1 ? ",by_zone" : ""));
    }
    return PRAD_OK;
}

static void map_coordinate(const prad_gland_frame *frame, size_t measure) {
    const prad_gland_axis *along = &frame->axes[measure % FIRST_SQUARE];
    const prad_box *box = &frame->map.box;
    double *value = frame->map.values;
    int at[3];
    for (at[2] = 0; at[2] < box->size[2]; at[2]++) {
        for (at[1] = 0; at[1] < box->size[1]; at[1]++) {
            for (at[0] = 0; at[0] < box->size[0]; at[0]++) {
                const double place =
                    (box->start[along->axis] + at[along->axis] - along->centre) / along->unit;
                *value++ = measure >= FIRST_SQUARE ? place * place
                           : measure == LATERAL    ? fabs(place)
                                                   : place;
            }
        }
    }
}

/* What lies just beyond the map's box is outside the gland too, so the box is widened. */
static prad_status map_border(const prad_gland_frame *frame) {
    PRAD_SCRATCH(scratch);
    const prad_box *box = &frame->map.box;
    prad_box wider = *box;
    for (int axis = 0; axis < 3; axis++) {
        wider.start[axis]--;
        wider.size[axis] += 2;
    }
    prad_patch depth;
    PRAD_TRY(prad_distance_map(&scratch, frame->gland, true, &wider, &depth));
    double *value = frame->map.values;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const double *row = depth.values + prad_box_offset(&wider, box->start[0], y, z);
            for (int x = 0; x < box->size[0]; x++) {
                *value++ = row[x] > 0 ? exp(-row[x] / border_mm) : 1;
            }
        }
    }
    return PRAD_OK;
}

static prad_status map_zone_border(const prad_scene *scene, const prad_gland_frame *frame) {
    PRAD_SCRATCH(scratch);
    const prad_region *others[] = {&scene->transition, &scene->peripheral};
    prad_patch distances[2];
    for (size_t index = 0; index < 2; index++) {
        prad_region other = *others[index];
        other.grid = frame->map.grid;
        PRAD_TRY(prad_distance_map(&scratch, &other, false, &frame->map.box, &distances[index]));
    }
    for (size_t offset = 0; offset < prad_box_count(&frame->map.box); offset++) {
        const int side = frame->side[offset];
        frame->map.values[offset] =
            side != 0 ? exp(-distances[side > 0].values[offset] / border_mm) : 0;
    }
    return PRAD_OK;
}

static prad_status map_measure(const prad_scene *scene, const prad_gland_frame *frame,
                               size_t measure) {
    if (measure == BORDER || measure == ZONE_BORDER) {
        return measure == BORDER ? map_border(frame) : map_zone_border(scene, frame);
    }
    if (measure < BORDER) {
        map_coordinate(frame, measure);
        return PRAD_OK;
    }
    for (size_t offset = 0; offset < prad_box_count(&frame->map.box); offset++) {
        frame->map.values[offset] = frame->side[offset];
    }
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    prad_gland_frame frame;
    PRAD_TRY(prad_gland_frame_of(job, &frame));
    for (size_t measure = 0; measure < MEASURES; measure++) {
        if (job->wanted[2 * measure] || (measure != ZONE && job->wanted[2 * measure + 1])) {
            PRAD_TRY(map_measure(job->scene, &frame, measure));
            PRAD_TRY(prad_gland_frame_deliver(job, &frame, 2 * measure, measure != ZONE));
        }
    }
    return PRAD_OK;
}

const prad_family prad_gland_position_family = {
    .component = {.name = "gland_position",
                  .help = "Maps of the place in the gland, and of nearness to its borders"},
    .kind = {.family = "Position in the gland", .ignores_image = true},
    .stems = {"position"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
