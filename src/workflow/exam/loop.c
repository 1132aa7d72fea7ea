#include "workflow/exam/loop.h"

#include "base/sort.h"
#include "workflow/cache/record.h"

#include <string.h>

/* No exam has this many files. Rows that name more belong to several, and need not share memory. */
enum {
    MOST_OPEN_FILES = 32
};

typedef struct exam_rows {
    size_t first; /* In the loop's order. */
    size_t end;
    prad_arena kept;
} exam_rows;

typedef struct loop {
    const prad_plan *plan;
    prad_row_task task;
    void *shared;
    size_t *order;
    exam_rows *exams;
} loop;

int prad_compare_exams(const prad_cohort *cohort, size_t first, size_t second) {
    const prad_column *keys[] = {cohort->patient, cohort->exam, cohort->scan};
    return prad_cells_compare(keys, PRAD_COUNT_OF(keys), first, second);
}

static int compare_rows(const void *shared, size_t first, size_t second) {
    const prad_plan *plan = shared;
    const prad_column *files = plan->sources[0].role->column;
    int order = prad_compare_exams(plan->cohort, first, second);
    order = order != 0 ? order : strcmp(files->texts[first], files->texts[second]);
    return order != 0 ? order : prad_cohort_compare_rows(plan->cohort, first, second);
}

prad_status prad_plan_row_order(prad_arena *arena, const prad_plan *plan, size_t **order) {
    return prad_sort_positions(arena, plan->cohort->table.row_count, compare_rows, plan, order);
}

static prad_status visit_exam(void *shared, size_t index, const prad_runtime *runtime,
                              prad_error *error) {
    const loop *work = shared;
    exam_rows *rows = &work->exams[index];
    PRAD_SCRATCH(files);
    prad_exam exam = {.arena = &files, .plan = work->plan};
    for (size_t position = rows->first; position < rows->end; position++) {
        if (exam.file_count > MOST_OPEN_FILES) {
            prad_arena_free(&files);
            exam = (prad_exam){.arena = &files, .plan = work->plan};
        }
        PRAD_TRY(work->task(work->shared, &(prad_row_visit){&exam, work->order[position],
                                                            &rows->kept, runtime, error, index}));
    }
    return PRAD_OK;
}

prad_status prad_for_each_row(prad_job *job, const prad_plan *plan, const char *stage,
                              prad_row_task task, void *shared) {
    const size_t rows = plan->cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    loop work = {.plan = plan, .task = task, .shared = shared};
    PRAD_TRY(prad_plan_row_order(&scratch, plan, &work.order));
    PRAD_NEW(&scratch, work.exams, rows);
    size_t count = 0;
    for (size_t position = 0; position < rows; position++) {
        if (position == 0 ||
            prad_compare_exams(plan->cohort, work.order[position - 1], work.order[position]) != 0) {
            work.exams[count++].first = position;
        }
        work.exams[count - 1].end = position + 1;
    }
    const prad_status status =
        prad_parallel_for(&job->runtime, stage, count, visit_exam, &work, job->error);
    for (size_t index = 0; index < count; index++) {
        prad_arena_adopt(job->arena, &work.exams[index].kept);
    }
    return status;
}

/* Paths are left as the table gives them, so that no output depends on where the cohort lies. */
static prad_status keep_text(const prad_row_visit *visit, const char *image, const char *text,
                             prad_texts *list) {
    const char *folder = visit->exam->plan->folder;
    const size_t length = strlen(folder);
    PRAD_SCRATCH(scratch);
    prad_text kept = {.arena = &scratch};
    if (image != NULL) {
        prad_text_add_format(&kept, "%s: ", image);
    }
    for (const char *next = text; *next != '\0'; next++) {
        if ((next == text || next[-1] == ' ' || next[-1] == '|') &&
            strncmp(next, folder, length) == 0 && next[length] == '/') {
            next += length;
        } else {
            prad_text_add_bytes(&kept, next, 1);
        }
    }
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_texts_has(list, prad_text_get(&kept))
               ? PRAD_OK
               : PRAD_NOTE(visit->kept, list, "%s", prad_text_get(&kept));
}

prad_status prad_visit_keep_problem(const prad_row_visit *visit, prad_status status,
                                    prad_texts *problems) {
    return status == PRAD_OK || status == PRAD_ERROR_MEMORY || status == PRAD_CANCELLED
               ? status
               : keep_text(visit, NULL, visit->error->message, problems);
}

prad_status prad_visit_keep_notes(const prad_row_visit *visit, const prad_view *view,
                                  prad_texts *notes) {
    for (size_t index = 0; index < view->notes.count; index++) {
        PRAD_TRY(keep_text(visit, view->source->image->name, view->notes.items[index], notes));
    }
    return PRAD_OK;
}

prad_status prad_tell_failed_rows(prad_job *job, const prad_cohort *cohort,
                                  const prad_texts *rows_problems, const char **failures) {
    size_t failed = 0;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const prad_texts *problems = &rows_problems[row];
        failed += problems->count > 0;
        if (problems->count == 0 || failures[row] != NULL) {
            continue;
        }
        failures[row] = prad_texts_join_with(job->arena, problems, ". Also: ");
        if (problems->items[0] != prad_problem_elsewhere) {
            PRAD_TRY(prad_job_tell(
                job,
                prad_shard_is_partial(&job->shard) ? PRAD_MESSAGE_NOTE : PRAD_MESSAGE_FAILED_ROW,
                prad_arena_format(job->arena, "%s: %s: %s", cohort->table.path,
                                  prad_cohort_row_name(job->arena, cohort, row), failures[row])));
        }
    }
    if (failed == cohort->table.row_count) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: no row could be finished. The first cause was: %s",
                         cohort->table.path, failures[0]);
    }
    return PRAD_OK;
}
