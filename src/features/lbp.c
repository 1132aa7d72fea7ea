/* Local binary patterns: the share of each uniform code in a window, or the codes as a map. */
#include "features/naming.h"

#include "image/border.h"
#include "image/ring.h"
#include "kernels/window.h"

typedef struct lbp_settings {
    int points;
} lbp_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(lbp_settings, points, INTEGER), .fallback = "8", .minimum = 4,
     .maximum = PRAD_MOST_RING_POINTS,
     .help = "Samples on the ring, whose radius is half the window"},
    {0},
};

typedef struct lbp_plan {
    int radius;
    int points;
    prad_ring_point ring[PRAD_MOST_RING_POINTS];
} lbp_plan;

static prad_status create_plan(prad_arena *arena, int points, int radius, lbp_plan **plan) {
    PRAD_NEW(arena, *plan, 1);
    **plan = (lbp_plan){.radius = radius, .points = points};
    prad_ring_place(radius, points, (*plan)->ring);
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const int points = ((const lbp_settings *)settings)->points;
    for (size_t index = 0; index < layout->scale->windows.count; index++) {
        const int side = layout->scale->windows.items[index];
        const int radius = side / 2;
        lbp_plan *plan = NULL;
        PRAD_TRY(create_plan(layout->arena, points, radius, &plan));
        const prad_part_outline outline = {
            .plan = plan, .output_count = (size_t)points + 2, .margin = {radius, radius, 0}};
        size_t part = 0;
        PRAD_TRY(prad_layout_part(layout, &outline, &part));
        for (size_t code = 0; code < outline.output_count; code++) {
            PRAD_TRY(PRAD_WINDOW_FEATURE(layout, part, code, side, "lbp(%d,%zu)", radius, code));
        }
    }
    return PRAD_OK;
}

/* As in scikit-image, the rings find zeros beyond the image. */
static prad_status find_codes(const prad_slice_job *job, prad_plane *codes) {
    const lbp_plan *plan = job->plan;
    const prad_rectangle area = prad_rectangle_widen(&job->cover, plan->radius, plan->radius);
    const prad_rectangle inside = prad_rectangle_clip(&area, job->image_size);
    prad_plane source = *job->image;
    if (inside.width < area.width || inside.height < area.height) {
        PRAD_TRY(prad_plane_extend(job->scratch, job->image, job->image_size, PRAD_BORDER_ZERO,
                                   &area, &source));
    }
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, codes));
    prad_filter_kernels_for(job->isa)->ring_codes(&source, plan->ring, plan->points, codes);
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const lbp_plan *plan = job->plan;
    const prad_window_request *request = job->requests;
    const prad_filter_kernels *filters = prad_filter_kernels_for(job->isa);
    const prad_rectangle whole = prad_whole_window(request->windows.side);
    prad_plane codes;
    prad_plane matches;
    PRAD_TRY(find_codes(job, &codes));
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, &matches));
    for (int code = 0; code < plan->points + 2; code++) {
        if (request->values[code] != NULL) {
            filters->indicate(&codes, code, &matches);
            prad_window_kernels_for(job->isa)->absolute_mean(&matches, &request->windows, &whole,
                                                             request->values[code]);
        }
    }
    return PRAD_OK;
}

const prad_family prad_lbp_family = {
    .component = {.name = "lbp",
                  .help = "The share of each uniform local binary pattern in each window",
                  .settings = setting_table,
                  .size = sizeof(lbp_settings)},
    .kind = {.family = "LBP"},
    .stems = {"#-lbp"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};

typedef struct code_settings {
    prad_integers points;
    prad_integers radii;
} code_settings;

static const prad_setting code_setting_table[] = {
    {PRAD_FIELD(code_settings, points, INTEGERS), .fallback = "4, 8", .minimum = 4,
     .maximum = PRAD_MOST_RING_POINTS, .fewest = 1, .help = "Samples on the ring"},
    {PRAD_FIELD(code_settings, radii, INTEGERS), .fallback = "1, 2, 3", .minimum = 1, .maximum = 50,
     .fewest = 1, .help = "Radii of the ring, in pixels"},
    {0},
};

static prad_status lay_out_codes(prad_layout *layout, const void *settings) {
    const code_settings *chosen = settings;
    for (size_t index = 0; index < chosen->points.count * chosen->radii.count; index++) {
        const int points = chosen->points.items[index / chosen->radii.count];
        const int radius = chosen->radii.items[index % chosen->radii.count];
        lbp_plan *plan = NULL;
        PRAD_TRY(create_plan(layout->arena, points, radius, &plan));
        PRAD_TRY(
            prad_layout_map(layout, plan, radius,
                            prad_arena_format(layout->arena, "lbp-code(%d,%d)", points, radius)));
    }
    return PRAD_OK;
}

static prad_status compute_codes(const prad_slice_job *job) {
    prad_plane codes;
    PRAD_TRY(find_codes(job, &codes));
    prad_slice_job_sample(job, 0, &codes);
    return PRAD_OK;
}

const prad_family prad_lbp_code_family = {
    .component = {.name = "lbp_code",
                  .help = "Maps of each pixel's uniform local binary pattern",
                  .settings = code_setting_table,
                  .size = sizeof(code_settings)},
    .kind = {.family = "LBP"},
    .stems = {"lbp-code"},
    .lay_out = lay_out_codes,
    .compute_slice = compute_codes,
};
