/* Statistics of Haar wavelet details in windows. */
#include "features/family.h"

#include "image/haar.h"
#include "kernels/window.h"

typedef struct haar_settings {
    int levels;
} haar_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(haar_settings, levels, INTEGER), .fallback = "4", .minimum = 1, .maximum = 7,
     .help = "Levels of the transform; level l has blocks of 2^l pixels"},
    {0},
};

/* Each detail band has a mean absolute value, then a standard deviation. */
enum {
    PER_BAND = 2,
    OUTPUTS = PER_BAND * (PRAD_HAAR_BANDS - 1)
};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const size_t levels = (size_t)((const haar_settings *)settings)->levels;
    int *plans = NULL;
    size_t first_part = 0;
    PRAD_NEW(layout->arena, plans, levels);
    for (size_t index = 0; index < levels; index++) {
        plans[index] = (int)index + 1;
        const int reach = prad_haar_reach(plans[index]);
        const prad_part_outline outline = {
            .plan = &plans[index], .output_count = OUTPUTS, .margin = {reach, reach, 0}};
        PRAD_TRY(prad_layout_part(layout, &outline, index == 0 ? &first_part : NULL));
    }
    for (size_t window = 0; window < layout->scale->windows.count; window++) {
        for (size_t index = 0; index < levels * OUTPUTS; index++) {
            const size_t output = index % OUTPUTS;
            PRAD_TRY(PRAD_WINDOW_FEATURE(layout, first_part + index / OUTPUTS, output,
                                         layout->scale->windows.items[window], "haar(%d,%zu,%s)",
                                         plans[index / OUTPUTS], output / PER_BAND + 1,
                                         output % PER_BAND ? "std" : "aav"));
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const prad_window_kernels *kernels = prad_window_kernels_for(job->isa);
    prad_plane planes[PRAD_HAAR_BANDS];
    prad_plane *bands[PRAD_HAAR_BANDS] = {0};
    for (size_t band = 1; band < PRAD_HAAR_BANDS; band++) {
        const bool is_wanted = prad_slice_job_wants(job, (band - 1) * PER_BAND, PER_BAND);
        bands[band] = is_wanted ? &planes[band] : NULL;
    }
    PRAD_TRY(prad_haar(job->scratch, job->image, job->image_size, *(const int *)job->plan,
                       &job->cover, bands));
    for (size_t index = 0; index < job->request_count; index++) {
        const prad_windows *windows = &job->requests[index].windows;
        const prad_rectangle whole = prad_whole_window(windows->side);
        double *const *values = job->requests[index].values;
        for (size_t band = 1; band < PRAD_HAAR_BANDS; band++, values += PER_BAND) {
            if (values[0] != NULL) {
                kernels->absolute_mean(bands[band], windows, &whole, values[0]);
            }
            if (values[1] != NULL) {
                kernels->spread(bands[band], windows, NULL, NULL, values[1]);
            }
        }
    }
    return PRAD_OK;
}

const prad_family prad_haar_family = {
    .component = {.name = "haar",
                  .help = "The mean absolute value and standard deviation in each window of Haar "
                          "wavelet details",
                  .settings = setting_table,
                  .size = sizeof(haar_settings)},
    .kind = {.family = "Haar"},
    .stems = {"#-haar"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
