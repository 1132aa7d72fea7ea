#include "workflow/job.h"

static prad_status repeatability(prad_job *job) {
    return PRAD_FAIL(job->error, PRAD_ERROR_USAGE, "repeatability is not built yet");
}

prad_status prad_repeatability(const char *table, const prad_options *options,
                               prad_outcome *outcome) {
    return prad_job_perform(repeatability, table, NULL, options, outcome);
}
