#include "workflow/job.h"

static prad_status maps(prad_job *job) {
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE, "maps is not built yet");
}

prad_status prad_maps(const char *image, const char *mask, const prad_options *options,
                      prad_outcome *outcome) {
    return prad_job_perform(maps, image, mask, options, outcome);
}
