/* check: every problem in a cohort, without computing features. */
#include "base/file.h"
#include "io/clinical.h"
#include "report/check_page.h"
#include "report/remarks.h"
#include "workflow/detection/detection.h"
#include "workflow/inspection/inspection.h"
#include "workflow/model/scope.h"
#include "workflow/output/registration_table.h"

static prad_status check_labels(prad_job *job, const prad_cohort *cohort,
                                const prad_task_recipe *task, prad_classes *classes) {
    if (*task->label == '\0' && prad_label_role(cohort, task) == NULL) {
        return PRAD_TELL(
            job, NOTE,
            "There is no grade column, so no labels were checked. Name them with --label");
    }
    const prad_status status = prad_classes_find(job, cohort, task, classes);
    if (status != PRAD_OK) {
        return prad_job_problem(job, status);
    }
    const size_t *counts = classes->counts;
    PRAD_TRY(PRAD_TELL(
        job, RESULT, "Labels: %zu positive (%s), %zu negative (%s), %zu left out, %zu missing",
        counts[PRAD_CLASS_POSITIVE], classes->positive_name, counts[PRAD_CLASS_NEGATIVE],
        classes->negative_name, counts[PRAD_CLASS_LEFT_OUT], counts[PRAD_CLASS_UNLABELLED]));
    /* Such a cohort is still good for extracting and predicting. */
    return prad_classes_require_both(job, cohort, classes) == PRAD_OK
               ? PRAD_OK
               : PRAD_TELL(job, NOTE, "With one class only, no model can be trained");
}

static prad_status check_zones(prad_job *job, const prad_cohort *cohort) {
    const prad_column *zone = prad_cohort_column(cohort, "zone");
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const char *cell = prad_cell_if_given(zone, row);
        if (*cell != '\0' && prad_zone_parse(cell) == NULL) {
            PRAD_TRY(PRAD_TELL(
                job, NOTE,
                "The zone '%s' is not one of PZ, TZ, AS and CZ, and is kept as it is written",
                cell));
        }
    }
    return PRAD_OK;
}

static prad_status tell_rows(prad_job *job, const prad_inspection *inspection,
                             prad_check_page *page) {
    const prad_cohort *cohort = inspection->plan->cohort;
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        const prad_inspected_row *found = &inspection->rows[row];
        const char *name = prad_cohort_row_name(job->arena, cohort, row);
        for (size_t index = 0; index < found->problems.count; index++) {
            PRAD_TRY(PRAD_TELL(job, FAILED_ROW, "%s: %s: %s", cohort->table.path, name,
                               found->problems.items[index]));
        }
        for (size_t index = 0; index < found->notes.count; index++) {
            PRAD_GROW(job->arena, page->row_notes.items, page->row_notes.count);
            page->row_notes.items[page->row_notes.count++] =
                (prad_row_remark){name, found->notes.items[index]};
        }
        if (found->overlays != NULL) {
            PRAD_TRY(prad_texts_add(job->arena, &page->lesions, found->overlays));
        }
    }
    return PRAD_OK;
}

static prad_status check_shared_images(prad_job *job, const prad_inspection *inspection) {
    prad_texts copies = {0};
    const char **patients = NULL;
    const char *adc = NULL;
    PRAD_TRY(prad_inspection_find_copies(job, inspection, &copies, &patients));
    for (size_t index = 0; index < copies.count; index++) {
        PRAD_TRY(PRAD_TELL(job, FAILED_ROW,
                           "%s: %s. Correct the path, or give both rows one patient",
                           job->inputs[0], copies.items[index]));
    }
    PRAD_TRY(prad_inspection_note_repeats(job, inspection));
    PRAD_TRY(prad_inspection_describe_adc(job, inspection, &adc));
    return adc != NULL ? prad_job_tell(job, PRAD_MESSAGE_NOTE, adc) : PRAD_OK;
}

static prad_status tell_row_notes(prad_job *job, const prad_row_remarks *remarks) {
    prad_remark_groups groups;
    PRAD_TRY(prad_remarks_group(job->arena, remarks, &groups));
    for (size_t index = 0; index < groups.count; index++) {
        const prad_remark_group *group = &groups.items[index];
        const prad_row_remark *first = group->remarks[0];
        PRAD_TRY(group->count == 1 ? PRAD_TELL(job, NOTE, "%s: %s", first->row, first->text)
                                   : PRAD_TELL(job, NOTE, "%s, and %zu more alike: %s", first->row,
                                               group->count - 1, first->text));
    }
    return PRAD_OK;
}

static prad_status finish(prad_job *job, const prad_inspection *inspection, prad_check_page *page) {
    const prad_table *table = &inspection->plan->cohort->table;
    size_t sound = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        sound += inspection->rows[row].problems.count == 0;
    }
    page->source = prad_path_name(table->path);
    page->problems = job->failures;
    page->notes = job->notes;
    PRAD_ASSIGN_OR_RETURN(
        page->summary,
        prad_arena_format(
            job->arena,
            "Checked %zu rows and found %zu problem%s. The files of %zu rows are sound.",
            table->row_count, job->failures.count, prad_plural(job->failures.count), sound));
    PRAD_TRY(tell_row_notes(job, &page->row_notes));
    PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_RESULT, page->summary));
    if (inspection->draws) {
        const char *path = NULL;
        prad_text html = {.arena = job->arena};
        PRAD_TRY(prad_check_page_render(page, &html));
        PRAD_TRY(prad_job_write(job, "check.html", &html));
        PRAD_TRY(prad_job_output_path(job, "check.html", &path));
        PRAD_TRY(PRAD_TELL(job, RESULT, "Overlays: %s", path));
        PRAD_TRY(prad_plan_write_registrations(job, inspection->plan));
    }
    return sound > 0
               ? PRAD_OK
               : PRAD_FAIL(job->error, PRAD_ERROR_INPUT, "%s: no row can be used", table->path);
}

static prad_status check(prad_job *job) {
    prad_recipe recipe;
    prad_cohort cohort;
    prad_plan plan;
    prad_check_page page = {0};
    const bool has_recipe = job->options->recipe != NULL;
    job->lists_problems = true;
    PRAD_TRY(prad_recipe_load_or_default(job, &recipe));
    PRAD_TRY(prad_cohort_read(job, job->inputs[0], &recipe.input, false, &cohort));
    PRAD_TRY(prad_job_problem(job, prad_cohort_require_patients(job, &cohort)));
    prad_classes classes = {0};
    PRAD_TRY(check_labels(job, &cohort, &recipe.task, &classes));
    PRAD_TRY(check_zones(job, &cohort));
    prad_texts images = {0};
    PRAD_TRY(has_recipe ? prad_images_for_groups(job, &recipe, &cohort, &images) : PRAD_OK);
    PRAD_TRY(
        !has_recipe ? prad_plan_columns(job, &cohort, &recipe, &plan)
        : prad_recipe_is_of_voxels(&recipe)
            ? prad_plan_exams(job, &cohort, &recipe.input, &recipe.extraction, &images, &plan)
            : prad_plan_create(job, &cohort, &recipe.input, &recipe.extraction, &images, &plan));
    PRAD_TRY(has_recipe ? prad_plan_follow_groups(job->arena, &recipe, &plan) : PRAD_OK);
    prad_inspection inspection = {.plan = &plan,
                                  .draws = job->options->output != NULL,
                                  .checks_all_masks = true,
                                  .is_lenient = !has_recipe && recipe.images.count == 0};
    if (inspection.draws) {
        PRAD_TRY(prad_job_open_folder(job));
    }
    PRAD_TRY(prad_inspect(job, &inspection));
    PRAD_TRY(tell_rows(job, &inspection, &page));
    PRAD_TRY(check_shared_images(job, &inspection));
    PRAD_TRY(prad_inspection_note_scanners(job, &inspection, &classes));
    return finish(job, &inspection, &page);
}

prad_status prad_check(const char *cohort, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(check, cohort, NULL, options, outcome);
}
