/* Building and writing results.json. Like the builders of data/value.h, these accept and return
 * NULL once memory has run out, and copy no text. `key` is NULL for an item of a list. */
#ifndef PRAD_WORKFLOW_OUTPUT_RESULTS_FILE_H
#define PRAD_WORKFLOW_OUTPUT_RESULTS_FILE_H

#include "data/result.h"
#include "workflow/job.h"

void prad_results_number(prad_arena *arena, prad_value *parent, const char *key, double number);
void prad_results_text(prad_arena *arena, prad_value *parent, const char *key, const char *text);
/* Adds `key`, and its interval as `interval_key`. */
void prad_results_interval(prad_arena *arena, prad_value *map, const char *key,
                           const char *interval_key, const prad_estimate *estimate);
prad_value *prad_results_list(prad_arena *arena, prad_value *parent, const char *key);
prad_value *prad_results_map(prad_arena *arena, prad_value *parent, const char *key);

/* Adds the counts and their rates to a map. Nothing if no call was made. */
void prad_results_rates(prad_arena *arena, prad_value *map, const prad_confusion *counts);

/* These append an entry to `list`, and return it for more fields. */
prad_value *prad_results_estimate(prad_arena *arena, prad_value *list, const char *name,
                                  const prad_estimate *estimate);
prad_value *prad_results_evaluation(prad_arena *arena, prad_value *list,
                                    const prad_evaluation *evaluation);

/* A document with its format, the classes, and the empty lists "results" and "baselines". */
prad_value *prad_results_start(prad_arena *arena, const char *positive_class,
                               const char *negative_class, bool is_synthetic);

/* Adds the leaks and the job's notes, and writes the file. */
prad_status prad_results_write(prad_job *job, prad_value *document, const prad_texts *leaks);

/* Removes the results and the report of earlier predictions, which would seem to describe new ones.
 */
prad_status prad_results_remove_earlier(prad_job *job);

#endif
