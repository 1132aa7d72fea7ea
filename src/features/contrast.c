/* Intensity at several scales around a region's centre, and contrast against the tissue around it,
 * its zone and its gland. Sizes are in millimetres, so they mean the same on every grid, and a ball
 * on an image of one slice is a disc. */
#include "features/layout.h"

#include "data/distance.h"
#include "image/depth.h"
#include "image/extent.h"

#include <math.h>

typedef enum measure {
    MEAN,
    P10,
    P90,
    DEVIATION,
    RING,
    ZONE,
    GLAND,
    MEASURES
} measure;

static const char *measure_names[MEASURES] = {"mean", "p10",  "p90",  "deviation",
                                              "ring", "zone", "gland"};

typedef struct contrast_settings {
    prad_numbers radii_mm;
    prad_texts measures;
    double rim_mm;
} contrast_settings;

/* The outputs of a part are the measures of one ball, or of the region for a radius of 0. */
typedef struct contrast_plan {
    double radius_mm;
    double
        reach_mm; /* Of the ring: from the centre for a ball, and from the edge for the region. */
} contrast_plan;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(contrast_settings, radii_mm, NUMBERS), .fallback = "2.5, 5, 8", .minimum = 0.5,
     .maximum = 50, .help = "Of the balls around the region's centre"},
    {PRAD_FIELD(contrast_settings, measures, TEXTS), .fallback = "mean, p10, p90, deviation, ring",
     .fewest = 1,
     .help = "Of each ball: mean, p10, p90 or deviation. Of it and the region: the contrast "
             "against the ring, zone or gland"},
    {PRAD_FIELD(contrast_settings, rim_mm, NUMBER), .fallback = "5", .minimum = 0.5, .maximum = 20,
     .help = "The width of the ring around the region. A ball's ring is as wide as its radius"},
    {0},
};

static measure measure_named(const char *name) {
    return (measure)prad_texts_find(&(prad_texts){MEASURES, measure_names}, name);
}

static prad_status check(const void *settings, prad_error *error) {
    const prad_texts *measures = &((const contrast_settings *)settings)->measures;
    for (size_t index = 0; index < measures->count; index++) {
        if (measure_named(measures->items[index]) == MEASURES) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "'%s' is not a measure. Choose from mean, p10, p90, deviation, ring, "
                             "zone and gland",
                             measures->items[index]);
        }
    }
    return PRAD_OK;
}

static void reach(const void *shared, const prad_grid *grid, int margin[3]) {
    const contrast_plan *plan = shared;
    const prad_affine to_index = prad_affine_invert(&grid->index_to_world);
    for (int axis = 0; axis < 3; axis++) {
        const double per_mm = prad_distance(to_index.rows[axis], (double[3]){0});
        margin[axis] = (int)fmin(ceil(plan->reach_mm * per_mm), grid->size[axis]);
    }
    margin[2] = plan->radius_mm > 0 ? margin[2] : 0;
}

static prad_status add_scale(prad_layout *layout, const prad_texts *measures, contrast_plan scale) {
    contrast_plan *plan = NULL;
    const char *size = NULL;
    size_t part = 0;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = scale;
    PRAD_ASSIGN_OR_RETURN(size, scale.radius_mm > 0
                                    ? prad_arena_format(layout->arena, "%g", scale.radius_mm)
                                    : "lesion");
    PRAD_TRY(prad_layout_part(
        layout, &(prad_part_outline){.plan = plan, .output_count = MEASURES, .reach = reach},
        &part));
    for (size_t index = 0; index < measures->count; index++) {
        const measure kind = measure_named(measures->items[index]);
        layout->bank->uses_gland |= kind >= ZONE;
        layout->bank->uses_zone |= kind == ZONE;
        /* The region's own statistics are another family's. */
        if (kind >= RING || scale.radius_mm > 0) {
            PRAD_TRY(prad_layout_feature(layout, part, kind, (prad_support){0},
                                         prad_arena_format(layout->arena, "%s(%s,%s)",
                                                           kind >= RING ? "contrast" : "ball", size,
                                                           measure_names[kind])));
        }
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const contrast_settings *chosen = settings;
    PRAD_TRY(add_scale(layout, &chosen->measures, (contrast_plan){0, chosen->rim_mm}));
    for (size_t index = 0; index < chosen->radii_mm.count; index++) {
        const double radius_mm = chosen->radii_mm.items[index];
        PRAD_TRY(add_scale(layout, &chosen->measures, (contrast_plan){radius_mm, 2 * radius_mm}));
    }
    return PRAD_OK;
}

/* The finite values of a ball or of the region, and the sum of those in the ring around it. */
typedef struct gathering {
    prad_numbers core;
    double ring_sum;
    size_t ring_count;
} gathering;

static double squared_mm(const prad_grid *grid, double x, double y, double z) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = grid->index_to_world.rows[axis];
        const double along = row[0] * x + row[1] * y + row[2] * z;
        sum += along * along;
    }
    return sum;
}

/* A voxel that lies on the surface is inside, however its header was rounded. */
static double squared_limit(double radius_mm) {
    return (radius_mm + PRAD_ROUNDING_MM) * (radius_mm + PRAD_ROUNDING_MM);
}

static void add_to_ring(gathering *found, double value) {
    if (!isnan(value)) {
        found->ring_sum += value;
        found->ring_count++;
    }
}

static prad_status gather_ball(const prad_region_job *job, gathering *found) {
    const contrast_plan *plan = job->plan;
    const prad_patch *patch = &job->scene->patch;
    const double inner = squared_limit(plan->radius_mm);
    const double outer = squared_limit(plan->reach_mm);
    double centre[3];
    int margin[3];
    prad_box box = {.size = {1, 1, 1}};
    prad_region_centre(job->outline, centre);
    for (int axis = 0; axis < 3; axis++) {
        box.start[axis] = (int)floor(centre[axis] + 0.5);
    }
    /* On the nearest slice, a ball that is thinner than a slice still holds voxels. */
    centre[2] = box.start[2];
    reach(plan, &patch->grid, margin);
    box = prad_box_widen(&box, margin, &patch->grid);
    PRAD_NEW_UNSET(job->scratch, found->core.items, prad_box_count(&box));
    for (int z = box.start[2]; z < box.start[2] + box.size[2]; z++) {
        for (int y = box.start[1]; y < box.start[1] + box.size[1]; y++) {
            const double *value = prad_patch_row(patch, box.start[0], y, z);
            for (int x = box.start[0]; x < box.start[0] + box.size[0]; x++, value++) {
                const double square =
                    squared_mm(&patch->grid, x - centre[0], y - centre[1], z - centre[2]);
                if (square <= inner && !isnan(*value)) {
                    found->core.items[found->core.count++] = *value;
                } else if (square <= outer) {
                    add_to_ring(found, *value);
                }
            }
        }
    }
    return PRAD_OK;
}

/* The ring stays in the region's slices: a thick slice beside them may hold part of the lesion. */
static prad_status gather_region(const prad_region_job *job, gathering *found) {
    const contrast_plan *plan = job->plan;
    const prad_patch *patch = &job->scene->patch;
    const prad_box *own = &job->outline->box;
    int margin[3];
    reach(plan, &patch->grid, margin);
    prad_box slice = prad_box_widen(own, margin, &patch->grid);
    slice.size[2] = 1;
    for (; slice.start[2] < own->start[2] + own->size[2]; slice.start[2]++) {
        PRAD_SCRATCH(scratch);
        prad_patch distances;
        PRAD_TRY(prad_distance_map(&scratch, job->outline, false, &slice, &distances));
        const double *distance = distances.values;
        for (int y = slice.start[1]; y < slice.start[1] + slice.size[1]; y++) {
            const double *value = prad_patch_row(patch, slice.start[0], y, slice.start[2]);
            for (int x = 0; x < slice.size[0]; x++, distance++) {
                if (*distance > 0 && *distance <= plan->reach_mm + PRAD_ROUNDING_MM) {
                    add_to_ring(found, value[x]);
                }
            }
        }
    }
    return prad_region_values(job->scratch, job->region, patch, &found->core);
}

static void measure_core(const prad_region_job *job, gathering *found,
                         const prad_moments *moments) {
    job->values[MEAN] = moments->mean;
    job->values[DEVIATION] = moments->deviation;
    job->values[P10] = prad_quantile(found->core.items, found->core.count, 0.1);
    job->values[P90] = prad_quantile(found->core.items, found->core.count, 0.9);
    if (found->ring_count > 0) {
        job->values[RING] = moments->mean - found->ring_sum / (double)found->ring_count;
    } else {
        job->reasons[RING] = "the image holds no voxel of the ring";
    }
}

/* The median of what the region leaves of the gland, or of the zone within it. Other lesions and
 * nodules hardly move a median. */
static prad_status median_of_rest(const prad_region_job *job, measure kind, double *median) {
    const prad_patch *patch = &job->scene->patch;
    const prad_box *box = &job->gland->box;
    const uint8_t *inside = job->gland->inside;
    prad_numbers rest = {0};
    PRAD_NEW_UNSET(job->scratch, rest.items, job->gland->count);
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++) {
                if (*inside++ != 0 &&
                    (kind == GLAND || prad_region_contains(&job->scene->zone, x, y, z)) &&
                    !prad_region_contains(job->outline, x, y, z)) {
                    rest.items[rest.count++] = patch->values[prad_box_offset(&patch->box, x, y, z)];
                }
            }
        }
    }
    *median = prad_quantile(rest.items, rest.count, 0.5);
    return PRAD_OK;
}

static prad_status compute_region(const prad_region_job *job) {
    gathering found = {0};
    PRAD_TRY(((const contrast_plan *)job->plan)->radius_mm > 0 ? gather_ball(job, &found)
                                                               : gather_region(job, &found));
    if (found.core.count == 0) {
        prad_job_leave_undefined(job, MEASURES, "the ball holds no voxel with a value");
        return PRAD_OK;
    }
    const prad_moments moments = prad_moments_of(found.core.items, found.core.count);
    measure_core(job, &found, &moments);
    for (measure kind = ZONE; kind <= GLAND; kind++) {
        double median = NAN;
        if (job->wanted[kind]) {
            PRAD_TRY(median_of_rest(job, kind, &median));
        }
        job->values[kind] = moments.mean - median;
        job->reasons[kind] = !isnan(median)           ? NULL
                             : job->gland->count == 0 ? prad_no_gland
                                                      : "no mask shows other tissue of its kind";
    }
    return PRAD_OK;
}

const prad_family prad_contrast_family = {
    .component = {.name = "contrast",
                  .help = "Intensity at several scales, and contrast against other tissue",
                  .settings = setting_table,
                  .size = sizeof(contrast_settings),
                  .check = check},
    .kind = {.family = "Multi-scale contrast", .is_first_order = true},
    .stems = {"ball", "contrast"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
