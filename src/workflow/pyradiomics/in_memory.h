/* One case for PyRadiomics' extractor, whose results go to the caller's memory. */
#ifndef PRAD_WORKFLOW_PYRADIOMICS_IN_MEMORY_H
#define PRAD_WORKFLOW_PYRADIOMICS_IN_MEMORY_H

#include "workflow/job.h"
#include "workflow/pyradiomics/extractor.h"

/* The job's inputs are the image and the mask, and its options have a way to take rows. */
prad_status prad_case_run_in_memory(prad_job *job, const prad_pyradiomics_parameters *parameters,
                                    bool wants_maps);

#endif
