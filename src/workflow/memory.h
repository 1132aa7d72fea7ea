/* A job's inputs, whether they are files or in the caller's memory, and the results that go there.
 */
#ifndef PRAD_WORKFLOW_MEMORY_H
#define PRAD_WORKFLOW_MEMORY_H

#include "io/held_image.h"
#include "workflow/exam/exam.h"

#include <prostrad/memory.h>

/* NULL if `name` is NULL or names no image in memory. */
const prad_image *prad_job_held_image(const prad_job *job, const char *name);

prad_status prad_job_read_volume(prad_job *job, const char *name, prad_volume_use use,
                                 prad_volume *volume, prad_texts *notes);

/* As prad_exam_open, for the rest of the job. */
prad_status prad_job_open_input(prad_job *job, const char *name, prad_column_kind kind,
                                prad_exam_file **file);

/* The same for the job's own mask, of which the options may choose a segment. */
prad_status prad_job_open_mask(prad_job *job, const char *name, prad_exam_file **file);

static inline bool prad_job_takes_rows(const prad_job *job) {
    return job->options->memory != NULL && job->options->memory->take_row != NULL;
}

static inline bool prad_job_takes_maps(const prad_job *job) {
    return job->options->memory != NULL && job->options->memory->room_for_map != NULL;
}

static inline bool prad_job_writes_maps(const prad_job *job) {
    return job->options->output != NULL || !prad_job_takes_maps(job);
}

/* The caller's room for each map, stored as `image` is. `*rooms` stays NULL if it takes none. */
prad_status prad_job_rooms_for_maps(prad_job *job, const prad_volume *image,
                                    const prad_texts *names, float ***rooms);

#endif
