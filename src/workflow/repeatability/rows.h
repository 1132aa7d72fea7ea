/* The rows of a user's table that measure one lesion again: rescans, readers and perturbed copies.
 */
#ifndef PRAD_WORKFLOW_REPEATABILITY_ROWS_H
#define PRAD_WORKFLOW_REPEATABILITY_ROWS_H

#include "workflow/cohort/cohort.h"

/* Sets the lesion and the scan of each row of `labels`. `rows` has the table's row for each, in the
 * order of prad_cohort_compare_rows within a patient. Scans are numbered by their names, with test
 * before retest and 2 before 10; if all are dates, by their order within the lesion. */
prad_status prad_number_repeats(prad_arena *arena, const prad_cohort *cohort, const size_t *rows,
                                prad_dataset *labels);

/* Refuses scans that cannot be paired, by name, and a table in which fewer than two lesions have
 * repeats. `copies` are those that each row has or will get. `remedy` ends the latter message. */
prad_status prad_require_repeats(prad_job *job, const prad_cohort *cohort, size_t copies,
                                 const char *remedy);

/* The same, if the recipe's pipeline needs repeats. If it takes a lesion's scans together, they
 * must also have one label. */
prad_status prad_recipe_require_repeats(prad_job *job, const prad_recipe *recipe,
                                        const prad_cohort *cohort, size_t copies);

/* Whether it needs repeats and makes no perturbed copies. */
bool prad_recipe_wants_rescans(const prad_recipe *recipe);

/* Moves the rows of perturbed copies behind the table's last row, so that nothing takes them for
 * lesions, and sets the cohort's `copy_count` and `copy_rows`. */
prad_status prad_cohort_set_copies_aside(prad_job *job, prad_cohort *cohort);

#endif
