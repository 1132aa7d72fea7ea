/* The image itself as a map. */
#include "features/summary.h"

#include <string.h>

static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &(prad_part_outline){.output_count = 1}, &part));
    return prad_layout_feature(layout, part, 0, (prad_support){.side = 1}, "intensity");
}

static prad_status compute_slice(const prad_slice_job *job) {
    prad_slice_job_sample(job, 0, job->image);
    return PRAD_OK;
}

static const char *title_of(const char *name) {
    static const char stem[] = "intensity-";
    prad_measure measure;
    return strncmp(name, stem, sizeof stem - 1) == 0 &&
                   prad_measure_parse(name + sizeof stem - 1, &measure) &&
                   measure.comparison != PRAD_IN_REGION
               ? "Whole-gland statistics"
               : NULL;
}

const prad_family prad_intensity_family = {
    .component = {.name = "intensity", .help = "The image's own values"},
    .kind = {.family = "First order", .is_first_order = true},
    .stems = {"intensity"},
    .title_of = title_of,
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
