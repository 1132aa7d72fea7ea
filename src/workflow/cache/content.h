/* One digest for the content of every file that a row's results can depend on. */
#ifndef PRAD_WORKFLOW_CACHE_CONTENT_H
#define PRAD_WORKFLOW_CACHE_CONTENT_H

#include "workflow/cache/record.h"
#include "workflow/exam/exam.h"

typedef struct prad_row_content {
    prad_cache_key digest;
    bool is_sure; /* Every file could be read. */
    /* The paths, each after a letter for how it was read, and what the file system said of them. */
    prad_bytes watched;
    uint64_t stamp;
} prad_row_content;

/* The cells that name a row's files under the plan, and the facts that bear on its images. */
prad_status prad_row_add_cells(prad_record *record, const prad_plan *plan, size_t row);

/* Reads the files, each once for the exam. One that cannot be read is no failure here. */
prad_status prad_row_content_read(prad_arena *arena, prad_exam *exam, const prad_plan *plan,
                                  size_t row, prad_row_content *content);

/* Whether no file was touched since it was read, so that what was computed belongs to the digest.
 */
prad_status prad_row_content_stands(const prad_row_content *content, bool *stands);

#endif
