/* The cases of PyRadiomics' command: one from the command line, or a row each of a batch table. */
#ifndef PRAD_WORKFLOW_PYRADIOMICS_BATCH_H
#define PRAD_WORKFLOW_PYRADIOMICS_BATCH_H

#include "data/table.h"
#include "workflow/job.h"
#include "workflow/pyradiomics/extractor.h"
#include "workflow/pyradiomics/output.h"

typedef struct prad_listed_case {
    prad_arena arena;
    prad_value *values; /* Its cells, and then its results. */
    const char *failure;
    prad_texts notes;
} prad_listed_case;

typedef struct prad_case_list {
    const prad_options *options;
    const prad_pyradiomics_parameters *parameters;
    bool wants_maps;
    prad_path_format path_format;
    prad_table table;
    const char *folder; /* That relative paths start from. */
    const prad_column *images;
    const prad_column *masks;
    const prad_column *labels; /* These two may be NULL. */
    const prad_column *channels;
    prad_listed_case *cases;
} prad_case_list;

/* Sets all from `table` on. */
prad_status prad_case_list_read(prad_job *job, prad_case_list *batch);

/* Fills in the cases, whose memory passes to the job. A case that fails is told as a failed row. */
prad_status prad_case_list_run(prad_job *job, prad_case_list *batch);

#endif
