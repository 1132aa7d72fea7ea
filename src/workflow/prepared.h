/* Settings that outlive the job that read them. */
#ifndef PRAD_WORKFLOW_PREPARED_H
#define PRAD_WORKFLOW_PREPARED_H

#include "features/pyradiomics/parameters.h"
#include "workflow/single_image.h"

#include <prostrad/memory.h>

/* It has either a choice or parameters. */
struct prad_prepared {
    prad_arena arena;
    prad_extraction_choice *choice;
    prad_plan *plan; /* With a choice: that of a call with the same options, and maybe its bank. */
    prad_pyradiomics_parameters *parameters;
    const char *parameters_json;
};

/* Runs `read` as a job on `input`, and keeps all that it allocates. */
prad_status prad_prepared_create(prad_status (*read)(prad_job *job, prad_prepared *prepared),
                                 const char *input, const prad_options *options,
                                 prad_prepared **prepared, prad_outcome *outcome);

/* Refuses a part that is NULL, as in settings that were prepared for another function. */
prad_status prad_prepared_require(const void *part, prad_error *error);

#endif
