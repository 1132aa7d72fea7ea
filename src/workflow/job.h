/* What every command starts from: its memory, threads, options and a way to speak to the user. */
#ifndef PRAD_WORKFLOW_JOB_H
#define PRAD_WORKFLOW_JOB_H

#include "base/parallel.h"
#include "data/value.h"
#include "workflow/cache/shard.h"
#include "workflow/cache/store.h"

#include <prostrad/prostrad.h>

typedef struct prad_job {
    prad_arena *arena; /* Lives until the command ends. */
    const char *inputs[2];
    const prad_options *options;
    prad_runtime runtime;
    prad_error *error;
    prad_texts notes;    /* Said so far, for the report. */
    prad_texts failures; /* Told so far. */
    bool lists_problems; /* A problem in a table is told, and the job goes on. */
    prad_cache cache;    /* Zeroed unless the command opens one. */
    prad_shard shard;
} prad_job;

/* Runs `work` as a public function, on up to two inputs. */
prad_status prad_job_perform(prad_status (*work)(prad_job *job), const char *first,
                             const char *second, const prad_options *options,
                             prad_outcome *outcome);

/* `text` may be the NULL of a failed allocation. */
prad_status prad_job_tell(prad_job *job, prad_message_kind kind, const char *text);

#define PRAD_TELL(job, kind, ...)                                                                  \
    prad_job_tell((job), PRAD_MESSAGE_##kind, prad_arena_format((job)->arena, __VA_ARGS__))

/* Returns a failure with the input, or tells it and returns PRAD_OK if the job lists problems. */
prad_status prad_job_problem(prad_job *job, prad_status status);

prad_status prad_job_tell_notes(prad_job *job, const prad_texts *notes);

/* Makes the output folder, so that a bad one is found before any long work. */
prad_status prad_job_open_folder(prad_job *job);

/* Opens the cache in the output folder, until the command ends. */
prad_status prad_job_open_cache(prad_job *job);

/* Refuses to write over one of the command's inputs. */
prad_status prad_job_guard_inputs(prad_job *job, const char *path);

/* The path of a file in the output folder. */
prad_status prad_job_output_path(prad_job *job, const char *name, const char **path);

bool prad_job_folder_has(prad_job *job, const char *name);

/* Writes a file into the output folder. */
prad_status prad_job_write(prad_job *job, const char *name, const prad_text *text);

#endif
