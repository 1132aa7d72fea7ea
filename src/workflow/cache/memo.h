/* Taking a row's result from the cache, or computing it and putting it there.
 *
 * An entry is named by the row's cells and the settings, and holds the digest of the row's files.
 * It serves a result only if they still have that digest. A shard can thus read what other shards
 * found without opening their files, and the run that finishes checks every one. */
#ifndef PRAD_WORKFLOW_CACHE_MEMO_H
#define PRAD_WORKFLOW_CACHE_MEMO_H

#include "workflow/cache/record.h"
#include "workflow/exam/loop.h"

/* Makes the passes over a plan, and over its copies, use the job's cache. The plan must not move.
 */
prad_status prad_plan_use_cache(prad_job *job, prad_plan *plan);

/* Whether a pass failed because its shard gives up. */
bool prad_plan_gave_up(const prad_plan *plan);

typedef prad_status (*prad_row_transfer)(void *shared, const prad_row_visit *visit,
                                         prad_record *record);

typedef struct prad_memo_kind {
    const char *name;
    prad_row_task compute;
    prad_row_transfer transfer; /* Writes or reads all that `compute` leaves behind. */
    /* Optional: adds what decides the result, beyond the row's files and cells and the settings. */
    prad_row_transfer add_causes;
    bool writes_its_causes; /* They are added again after computing. */
    bool is_needed_by_all;  /* A shard also takes what others have found. */
} prad_memo_kind;

/* One kind of result, over one pass. */
typedef struct prad_memo {
    const prad_memo_kind *kind;
    const prad_plan *plan;
    prad_cache_key settings;
    uint8_t *fates; /* Of each row. */
} prad_memo;

/* The results depend on the settings of `source`, or of all the plan's images for NULL, and on
 * `causes` unless that is NULL. */
prad_status prad_memo_start(prad_job *job, const prad_memo_kind *kind, const prad_plan *plan,
                            const prad_source *source, const prad_record *causes, prad_memo *memo);

/* Gets the row's result one way or the other, unless it is another shard's to compute. */
prad_status prad_memo_visit(const prad_memo *memo, void *shared, const prad_row_visit *visit);

/* Says for how many exams `what`, such as "measurements", came from the cache, or a shard made it.
 */
prad_status prad_memo_tell(prad_job *job, const prad_memo *memo, const char *what);

/* After inspection in a shard: whether it goes on to extract. If not, this says what is left. */
prad_status prad_memo_allows_extraction(prad_job *job, const prad_memo *inspected,
                                        bool needs_cohort, bool *extracts);

/* The registration and the bias field of a row's image, as far as they are worked out. */
void prad_record_correction(prad_record *record, const prad_source *source, size_t row);

#endif
