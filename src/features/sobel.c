/* Sobel edge strength at the region's voxels, with and without its rim. */
#include "features/family.h"

#include "image/sobel.h"

static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &(prad_part_outline){.output_count = 1, .margin = {1, 1, 0}},
                              &part));
    /* The 3 in these names is the side of the filter. */
    PRAD_TRY(prad_layout_feature(layout, part, 0, (prad_support){.side = 1}, "3-sobel"));
    return prad_layout_feature(layout, part, 0, (prad_support){.side = 1, .is_eroded = true},
                               "3-sobel_mask");
}

static prad_status compute_slice(const prad_slice_job *job) {
    prad_plane edges;
    PRAD_TRY(prad_sobel(job->scratch, job->isa, job->image, &job->cover, &edges));
    prad_slice_job_sample(job, 0, &edges);
    return PRAD_OK;
}

const prad_family prad_sobel_family = {
    .component = {.name = "sobel",
                  .help =
                      "Sobel edge strength over the region, and over the region without its rim"},
    .kind = {.family = "Sobel"},
    .stems = {"#-sobel", "#-sobel_mask"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
