/* The mean of a window's L1-normalised histogram of oriented gradients. The bins add up to the mean
 * gradient S whatever the directions are, so the value is S / (orientations * (S + 1e-5)). */
#include "features/family.h"

#include "image/sobel.h"
#include "kernels/window.h"

typedef struct hog_settings {
    int orientations;
} hog_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(hog_settings, orientations, INTEGER), .fallback = "8", .minimum = 1, .maximum = 360,
     .help = "The bins of the histogram"},
    {0},
};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    hog_settings *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = *(const hog_settings *)settings;
    size_t part = 0;
    PRAD_TRY(prad_layout_part(
        layout, &(prad_part_outline){.plan = plan, .output_count = 1, .margin = {1, 1, 0}}, &part));
    for (size_t index = 0; index < layout->scale->windows.count; index++) {
        PRAD_TRY(
            PRAD_WINDOW_FEATURE(layout, part, 0, layout->scale->windows.items[index], "%s", "hog"));
    }
    return PRAD_OK;
}

typedef struct gradients {
    prad_plane across;
    prad_plane down;
    prad_plane both;
} gradients;

/* A gradient is 0 at both ends of its own axis, so each edge of a window has only one of the two.
 */
static prad_status compute_request(const prad_slice_job *job, const gradients *slopes,
                                   const prad_window_request *request) {
    const int half = request->windows.side / 2;
    const int inner = request->windows.side - 2;
    const struct {
        const prad_plane *plane;
        prad_rectangle part;
    } pieces[] = {
        {&slopes->both, {1 - half, 1 - half, inner, inner}},
        {&slopes->across, {1 - half, -half, inner, 1}},
        {&slopes->across, {1 - half, half, inner, 1}},
        {&slopes->down, {-half, 1 - half, 1, inner}},
        {&slopes->down, {half, 1 - half, 1, inner}},
    };
    const size_t count = request->windows.count;
    double *values = request->values[0];
    double *shares = NULL;
    PRAD_NEW_UNSET(job->scratch, shares, count + PRAD_MOST_LANES);
    for (size_t piece = 0; piece < PRAD_COUNT_OF(pieces); piece++) {
        prad_window_kernels_for(job->isa)->absolute_mean(
            pieces[piece].plane, &request->windows, &pieces[piece].part, piece ? shares : values);
        for (size_t index = 0; piece > 0 && index < count; index++) {
            values[index] += shares[index];
        }
    }
    const double bins = ((const hog_settings *)job->plan)->orientations;
    for (size_t index = 0; index < count; index++) {
        values[index] /= bins * (values[index] + 1e-5);
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    gradients slopes = {0};
    PRAD_TRY(prad_convolve_rows(job->scratch, job->isa, job->image, &prad_central_difference,
                                &job->cover, 0, &slopes.across));
    PRAD_TRY(prad_convolve_columns(job->scratch, job->isa, job->image, &prad_central_difference,
                                   &job->cover, &slopes.down));
    PRAD_TRY(prad_plane_create(job->scratch, &job->cover, &slopes.both));
    prad_filter_kernels_for(job->isa)->modulus(&slopes.across, &slopes.down, 1, &slopes.both);
    for (size_t index = 0; index < job->request_count; index++) {
        PRAD_TRY(compute_request(job, &slopes, &job->requests[index]));
    }
    return PRAD_OK;
}

const prad_family prad_hog_family = {
    .component = {.name = "hog",
                  .help = "The mean of each window's normalised histogram of oriented gradients",
                  .settings = setting_table,
                  .size = sizeof(hog_settings)},
    .kind = {.family = "HOG"},
    .stems = {"#-hog"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
