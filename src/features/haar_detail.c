/* The strength of the Haar wavelet's three details at each pixel, over several levels. */
#include "features/family.h"

#include "image/border.h"
#include "image/haar.h"
#include "kernels/filter.h"

typedef struct detail_settings {
    int levels;
} detail_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(detail_settings, levels, INTEGER), .fallback = "4", .minimum = 1, .maximum = 7,
     .help = "The levels that a map averages; level l has blocks of 2^l pixels"},
    {0},
};

/* Output n is band n + 1. */
static const char *const names[] = {"haar_detail(horizontal)", "haar_detail(vertical)",
                                    "haar_detail(diagonal)"};

static prad_status lay_out(prad_layout *layout, const void *settings) {
    detail_settings *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = *(const detail_settings *)settings;
    const int reach = prad_haar_reach(plan->levels);
    const prad_part_outline outline = {
        .plan = plan, .output_count = PRAD_COUNT_OF(names), .margin = {reach, reach, 0}};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < PRAD_COUNT_OF(names); output++) {
        PRAD_TRY(
            prad_layout_feature(layout, part, output, (prad_support){.side = 1}, names[output]));
    }
    return PRAD_OK;
}

/* `means` has values for the bands that are wanted. */
static prad_status add_level(const prad_slice_job *job, int level, double share,
                             const prad_plane means[PRAD_HAAR_BANDS]) {
    PRAD_SCRATCH(scratch);
    prad_plane planes[PRAD_HAAR_BANDS];
    prad_plane *bands[PRAD_HAAR_BANDS];
    for (size_t band = 0; band < PRAD_HAAR_BANDS; band++) {
        bands[band] = means[band].values != NULL ? &planes[band] : NULL;
    }
    PRAD_TRY(prad_haar(&scratch, job->image, job->image_size, level, &job->cover, bands));
    for (size_t band = 0; band < PRAD_HAAR_BANDS; band++) {
        if (bands[band] != NULL) {
            prad_filter_kernels_for(job->isa)->add_absolute(bands[band], share, &means[band]);
        }
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const int levels = ((const detail_settings *)job->plan)->levels;
    prad_plane means[PRAD_HAAR_BANDS] = {0};
    for (size_t output = 0; output < PRAD_COUNT_OF(names); output++) {
        prad_plane *mean = &means[output + 1];
        if (prad_slice_job_wants(job, output, 1)) {
            PRAD_TRY(prad_plane_of_zeros(job->scratch, &job->cover, mean));
        }
    }
    for (int level = 1; level <= levels; level++) {
        PRAD_TRY(add_level(job, level, 1.0 / levels, means));
    }
    for (size_t output = 0; output < PRAD_COUNT_OF(names); output++) {
        prad_slice_job_sample(job, output, &means[output + 1]);
    }
    return PRAD_OK;
}

const prad_family prad_haar_detail_family = {
    .component = {.name = "haar_detail",
                  .help = "Maps of the absolute Haar details that cover each pixel, averaged over "
                          "levels",
                  .settings = setting_table,
                  .size = sizeof(detail_settings)},
    .kind = {.family = "Haar"},
    .stems = {"haar_detail"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
