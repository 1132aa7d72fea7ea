/* Going through a cohort's rows with one exam per task, so that its files are read once. */
#ifndef PRAD_WORKFLOW_EXAM_LOOP_H
#define PRAD_WORKFLOW_EXAM_LOOP_H

#include "workflow/view/view.h"

typedef struct prad_row_visit {
    prad_exam *exam;
    size_t row;
    prad_arena *kept; /* For what must outlive the loop. */
    const prad_runtime *runtime;
    prad_error *error;
    size_t exam_number; /* In the order of prad_plan_row_order. */
} prad_row_visit;

typedef prad_status (*prad_row_task)(void *shared, const prad_row_visit *visit);

prad_status prad_for_each_row(prad_job *job, const prad_plan *plan, const char *stage,
                              prad_row_task task, void *shared);

/* Orders rows by patient, exam and scan. */
int prad_compare_exams(const prad_cohort *cohort, size_t first, size_t second);

/* The rows by patient, exam, scan and lesion, whatever their order in the file. */
prad_status prad_plan_row_order(prad_arena *arena, const prad_plan *plan, size_t **order);

/* Keeps the message of a failure with the row's files, unless the list has it. Any other status,
 * such as a lack of memory, is returned. */
prad_status prad_visit_keep_problem(const prad_row_visit *visit, prad_status status,
                                    prad_texts *problems);

/* Keeps the view's notes, each once and under the image's name. */
prad_status prad_visit_keep_notes(const prad_row_visit *visit, const prad_view *view,
                                  prad_texts *notes);

/* Tells each row that has problems but no failure yet, and gives it one. It is an error if all rows
 * have failed. A shard only notes its own, and leaves them to the run that finishes. */
prad_status prad_tell_failed_rows(prad_job *job, const prad_cohort *cohort,
                                  const prad_texts *rows_problems, const char **failures);

#endif
