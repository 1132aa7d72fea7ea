/* The cases of PyRadiomics' command, in its three layouts. */
#ifndef PRAD_WORKFLOW_PYRADIOMICS_OUTPUT_H
#define PRAD_WORKFLOW_PYRADIOMICS_OUTPUT_H

#include "data/value.h"

typedef enum prad_case_format {
    PRAD_CASES_AS_TEXT,
    PRAD_CASES_AS_CSV,
    PRAD_CASES_AS_JSON,
} prad_case_format;

typedef enum prad_path_format {
    PRAD_PATH_ABSOLUTE,
    PRAD_PATH_RELATIVE,
    PRAD_PATH_BASENAME,
} prad_path_format;

/* `cases` is a list of maps. */
prad_status prad_cases_format(const prad_value *cases, prad_case_format format, prad_text *text);

/* As Python's abspath, relpath from `folder`, or basename would. NULL when memory runs out. */
const char *prad_case_path(prad_arena *arena, const char *path, prad_path_format format,
                           const char *folder);

#endif
