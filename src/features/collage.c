/* CoLlAGe (Prasanna et al. 2016): Haralick's measures of the dominant direction of the gradient. */
#include "features/pooled_pairs.h"

#include "image/border.h"
#include "image/gradient.h"
#include "kernels/grey_levels.h"

#include <math.h>

typedef struct collage_settings {
    int gradient_window;
    int angles;
    int window;
} collage_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(collage_settings, gradient_window, INTEGER), .fallback = "11", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT,
     .help = "The odd side, in pixels, of the window in which the dominant direction is found"},
    {PRAD_FIELD(collage_settings, angles, INTEGER), .fallback = "64", .minimum = 2,
     .maximum = PRAD_MOST_ANGLES, .help = "The even number of equal bins of that direction"},
    {PRAD_FIELD(collage_settings, window, INTEGER), .fallback = "5", .minimum = 3,
     .maximum = PRAD_WINDOW_LIMIT,
     .help = "The odd side, in pixels, of the window in which pairs are counted"},
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const collage_settings *chosen = settings;
    if (chosen->angles % 2 != 0) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "%d bins would treat rows and columns differently. Give an even number "
                         "of angles",
                         chosen->angles);
    }
    PRAD_TRY(prad_check_odd_side(chosen->gradient_window, error));
    return prad_check_odd_side(chosen->window, error);
}

typedef struct collage_plan {
    prad_pooled_plan pairs;
    int radius;
    double ones[PRAD_WINDOW_LIMIT];
    double edges[PRAD_MOST_ANGLES];
} collage_plan;

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const collage_settings *chosen = settings;
    collage_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    PRAD_TRY(prad_pooled_plan_create(layout->arena, chosen->window, chosen->angles, &plan->pairs));
    plan->radius = chosen->gradient_window / 2;
    for (int index = 0; index < chosen->gradient_window; index++) {
        plan->ones[index] = 1;
    }
    /* Both as sines of angles up to a quarter turn, so that axes and diagonals are exact. */
    const int half = chosen->angles / 2;
    for (ptrdiff_t edge = 0; edge < half; edge++) {
        const double share = 2 * (double)edge;
        plan->edges[2 * edge] = sin(M_PI * (half - share) / chosen->angles);
        plan->edges[2 * edge + 1] =
            sin(M_PI * fmin(share, chosen->angles - share) / chosen->angles);
    }
    const int margin = chosen->window / 2 + plan->radius + 1;
    return prad_pooled_lay_out(layout,
                               (prad_part_outline){.plan = plan, .margin = {margin, margin}},
                               chosen->window, "collage");
}

/* Extends a plane that stops at the image's borders to `area`. */
static prad_status mirror_to(const prad_slice_job *job, const prad_rectangle *area,
                             prad_plane *plane) {
    if (plane->area.width == area->width && plane->area.height == area->height) {
        return PRAD_OK;
    }
    const prad_patch patch = {
        .grid = {.size = {job->image_size[0], job->image_size[1], 1}},
        .box = {{plane->area.x, plane->area.y, 0}, {(int)plane->stride, plane->area.height, 1}},
        .values = plane->values};
    return prad_plane_cut(job->scratch, &patch, 0, area, plane);
}

/* The gradient with its angle doubled, so that opposite gradients add up instead of cancelling. */
static prad_status doubled_gradient(const prad_slice_job *job, const prad_rectangle *area,
                                    prad_plane parts[2]) {
    const prad_rectangle inner = prad_rectangle_clip(area, job->image_size);
    for (int axis = 0; axis < 2; axis++) {
        PRAD_TRY(prad_gradient(job->scratch, job->isa, job->image, job->image_size, axis, &inner,
                               &parts[axis]));
        PRAD_TRY(mirror_to(job, area, &parts[axis]));
    }
    double *restrict across = parts[0].values;
    double *restrict down = parts[1].values;
    for (size_t index = 0, count = prad_plane_length(parts); index < count; index++) {
        const double product = across[index] * down[index];
        across[index] = across[index] * across[index] - down[index] * down[index];
        down[index] = 2 * product;
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const collage_plan *plan = job->plan;
    const prad_rectangle area = prad_pooled_area(job, &plan->pairs);
    const prad_rectangle inner = prad_rectangle_clip(&area, job->image_size);
    const prad_rectangle read = prad_rectangle_widen(&inner, plan->radius, plan->radius);
    const prad_taps box = {plan->radius, plan->ones};
    prad_plane parts[2];
    prad_plane totals[2] = {0};
    PRAD_TRY(doubled_gradient(job, &read, parts));
    for (int axis = 0; axis < 2; axis++) {
        PRAD_TRY(
            prad_convolve(job->scratch, job->isa, &parts[axis], &box, &box, &inner, &totals[axis]));
        PRAD_TRY(mirror_to(job, &area, &totals[axis]));
    }
    const size_t width = (size_t)area.width;
    uint16_t *levels = NULL;
    PRAD_NEW_UNSET(job->scratch, levels, width * (size_t)area.height + PRAD_MOST_LANES);
    for (int y = 0; y < area.height; y++) {
        prad_grey_levels_kernels_for(job->isa)->orient(
            prad_plane_at(&totals[0], area.x, area.y + y),
            prad_plane_at(&totals[1], area.x, area.y + y), width, (int)plan->pairs.tables.levels,
            plan->edges, levels + (size_t)y * width);
    }
    return prad_pooled_compute(job, &plan->pairs, levels);
}

const prad_family prad_collage_family = {
    .component = {.name = "collage",
                  .help = "The measures of haralick, on the dominant direction of the gradient in "
                          "place of the intensity",
                  .settings = setting_table,
                  .size = sizeof(collage_settings),
                  .check = check},
    .kind = {.family = "CoLlAGe"},
    .stems = {"#-collage"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
