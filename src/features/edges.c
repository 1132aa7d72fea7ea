/* Thirteen edge maps: Sobel's and Kirsch's filters, gradients and plain differences. */
#include "features/family.h"

#include "image/gradient.h"

static const struct {
    const char *name;
    double weights[9];
} maps[] = {
    {"sobel_x", {-1, 0, 1, -2, 0, 2, -1, 0, 1}},
    {"sobel_y", {1, 2, 1, 0, 0, 0, -1, -2, -1}},
    {"sobel_xy", {0, 1, 2, -1, 0, 1, -2, -1, 0}},
    {"sobel_yx", {2, 1, 0, 1, 0, -1, 0, -1, -2}},
    {"kirsch_1", {3, 3, 3, 3, 0, 3, -5, -5, -5}},
    {"kirsch_2", {-5, 3, 3, -5, 0, 3, -5, 3, 3}},
    {"kirsch_3", {3, 3, 3, -5, 0, 3, -5, -5, 3}},
    {.name = "gradient_x"},
    {.name = "gradient_y"},
    {.name = "gradient_magnitude"},
    {"difference_x", {0, 0, 0, -1, 1, 0, 0, 0, 0}},
    {"difference_y", {0, -1, 0, 0, 1, 0, 0, 0, 0}},
    {"difference_xy", {-1, 0, 0, 0, 1, 0, 0, 0, 0}},
};

enum {
    GRADIENT_X = 7,
    GRADIENT_MAGNITUDE = 9
};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    size_t part = 0;
    const prad_part_outline outline = {.output_count = PRAD_COUNT_OF(maps), .margin = {1, 1, 0}};
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < PRAD_COUNT_OF(maps); output++) {
        PRAD_TRY(
            prad_layout_feature(layout, part, output, (prad_support){.side = 1},
                                prad_arena_format(layout->arena, "edge(%s)", maps[output].name)));
    }
    return PRAD_OK;
}

static prad_status compute_gradients(const prad_slice_job *job) {
    prad_plane slopes[2];
    for (int axis = 0; axis < 2; axis++) {
        PRAD_TRY(prad_gradient(job->scratch, job->isa, job->image, job->image_size, axis,
                               &job->cover, &slopes[axis]));
        prad_slice_job_sample(job, GRADIENT_X + (size_t)axis, &slopes[axis]);
    }
    prad_filter_kernels_for(job->isa)->modulus(&slopes[0], &slopes[1], 1, &slopes[0]);
    prad_slice_job_sample(job, GRADIENT_MAGNITUDE, &slopes[0]);
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    prad_plane response;
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, &response));
    for (size_t output = 0; output < PRAD_COUNT_OF(maps); output++) {
        if ((output < GRADIENT_X || output > GRADIENT_MAGNITUDE) &&
            prad_slice_job_wants(job, output, 1)) {
            prad_filter_kernels_for(job->isa)->contrast(job->image, maps[output].weights,
                                                        &response);
            prad_slice_job_sample(job, output, &response);
        }
    }
    return prad_slice_job_wants(job, GRADIENT_X, 3) ? compute_gradients(job) : PRAD_OK;
}

const prad_family prad_edges_family = {
    .component = {.name = "edges",
                  .help = "Maps of four Sobel and three Kirsch filters, three gradients and three "
                          "differences"},
    .kind = {.family = "Gradient filters"},
    .stems = {"edge"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
