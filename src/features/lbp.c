/* Local binary patterns: the share of each uniform code in a window. */
#include "features/family.h"

#include "kernels/filter.h"
#include "kernels/window.h"

#include <math.h>

enum {
    MOST_POINTS = 32
};

typedef struct lbp_settings {
    int points;
} lbp_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(lbp_settings, points, INTEGER), .fallback = "8", .minimum = 4,
     .maximum = MOST_POINTS, .help = "Samples on the ring, whose radius is half the window"},
    {0},
};

typedef struct lbp_plan {
    int radius;
    int points;
    prad_ring_point ring[MOST_POINTS];
} lbp_plan;

/* Five decimals, as in scikit-image, put the samples on the axes exactly on pixels. */
static double rounded(double offset) {
    return rint(offset * 1e5) / 1e5;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const int points = ((const lbp_settings *)settings)->points;
    for (size_t index = 0; index < layout->scale->windows.count; index++) {
        const int side = layout->scale->windows.items[index];
        const int radius = side / 2;
        lbp_plan *plan = NULL;
        PRAD_NEW(layout->arena, plan, 1);
        *plan = (lbp_plan){.radius = radius, .points = points};
        for (int point = 0; point < points; point++) {
            const double angle = 2 * M_PI * point / points;
            plan->ring[point] =
                (prad_ring_point){rounded(radius * cos(angle)), rounded(-radius * sin(angle))};
        }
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

/* The image as far as the rings reach, with zeros in place of its mirror image. */
static prad_status surround_with_zeros(const prad_slice_job *job, int radius, prad_plane *source) {
    const prad_rectangle area = prad_rectangle_widen(&job->cover, radius, radius);
    const int *size = job->image_size;
    if (area.x >= 0 && area.y >= 0 && area.x + area.width <= size[0] &&
        area.y + area.height <= size[1]) {
        *source = *job->image;
        return PRAD_OK;
    }
    PRAD_TRY(prad_plane_create(job->scratch, &area, source));
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            const bool is_inside = x >= 0 && y >= 0 && x < size[0] && y < size[1];
            *prad_plane_at(source, x, y) = is_inside ? *prad_plane_at(job->image, x, y) : 0;
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const lbp_plan *plan = job->plan;
    const prad_window_request *request = job->requests;
    const prad_filter_kernels *filters = prad_filter_kernels_for(job->isa);
    const prad_rectangle whole = prad_whole_window(request->windows.side);
    prad_plane source;
    prad_plane codes;
    prad_plane matches;
    PRAD_TRY(surround_with_zeros(job, plan->radius, &source));
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, &codes));
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, &matches));
    filters->ring_codes(&source, plan->ring, plan->points, &codes);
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
