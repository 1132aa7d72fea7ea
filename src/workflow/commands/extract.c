/* extract, for a cohort or for one image and its mask. */
#include "base/file.h"
#include "workflow/cache/memo.h"
#include "workflow/detection/detection.h"
#include "workflow/exam.h"
#include "workflow/row_files.h"
#include "workflow/scope.h"
#include "workflow/single_image.h"

#include <math.h>

static prad_status check_output(prad_job *job) {
    const char *path = job->options->output;
    if (path == NULL || *prad_path_name(path) == '\0' || prad_folder_exists(path) ||
        prad_path_ends_with(path, ".xlsx")) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "extract writes one CSV file. Name it with -o, as in -o features.csv");
    }
    const char *folder = NULL;
    PRAD_ASSIGN_OR_RETURN(folder, prad_path_folder(job->arena, path));
    PRAD_TRY(prad_job_guard_inputs(job, path));
    return prad_folder_create(folder, job->error);
}

static prad_status choose_extraction(prad_job *job, prad_extraction_choice *choice) {
    PRAD_TRY(prad_extraction_choose(job, choice));
    return prad_detection_refuse_table(job, &choice->model.recipe, "extract");
}

static prad_status extract_plan(prad_job *job, const prad_recipe *recipe, prad_plan *plan) {
    /* The copies that a model was trained with are not made again unless they are asked for. */
    const bool makes_copies = job->options->model == NULL || job->options->perturb != NULL;
    plan->extraction.perturbation.copies =
        makes_copies ? recipe->extraction.perturbation.copies : 0;
    plan->seed = (uint64_t)recipe->seed;
    const char *path = job->options->output;
    const size_t rows = plan->cohort->table.row_count;
    prad_texts learned = {0};
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        if (prad_image_is_open(&plan->extraction, plan->sources[index].image)) {
            PRAD_TRY(prad_texts_add(job->arena, &learned, plan->sources[index].image->name));
        }
    }
    prad_feature_table table;
    PRAD_TRY(prad_feature_table_extract(job, plan, NULL, &table));
    PRAD_TRY(prad_write_features(job, &table, path));
    size_t noted = 0;
    for (size_t row = 0; row < rows; row++) {
        noted += table.failures[row] == NULL && table.notes[row].count > 0;
    }
    if (learned.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Settings for %s were learned on these rows. To compare with another "
                           "table, extract both in one run or use --model",
                           prad_texts_join(job->arena, &learned, learned.count)));
    }
    if (noted > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "The column " PRAD_NOTES_COLUMN " has remarks on %zu of %zu rows", noted,
                           rows));
    }
    return PRAD_TELL(job, RESULT, "Extracted %zu features from %zu of %zu lesions%s into %s",
                     table.names.count, rows - job->failures.count, rows,
                     table.copy_count > 0 ? " and their perturbed copies" : "", path);
}

/* The output is one file, so its cache lasts only until a run is not cut short. */
static prad_status extract_resumably(prad_job *job, const prad_recipe *recipe, prad_plan *plan) {
    const char *folder = NULL;
    PRAD_TRY(check_output(job));
    PRAD_ASSIGN_OR_RETURN(folder, prad_arena_format(job->arena, "%s.cache", job->options->output));
    PRAD_TRY(prad_cache_open(folder, &job->cache, job->error));
    PRAD_TRY(prad_plan_use_cache(job, plan));
    const prad_status status = extract_plan(job, recipe, plan);
    if (status == PRAD_OK || status == PRAD_ERROR_INPUT || status == PRAD_ERROR_USAGE) {
        prad_cache_discard(&job->cache);
    }
    return status;
}

static prad_status extract_cohort(prad_job *job) {
    if (job->options->image_name != NULL || job->options->gland != NULL) {
        return PRAD_FAIL(
            job->error, PRAD_ERROR_USAGE,
            "--as and --gland go with an image and a mask. For a cohort, use --images");
    }
    prad_extraction_choice choice;
    prad_cohort cohort;
    prad_plan plan;
    PRAD_TRY(choose_extraction(job, &choice));
    const prad_input_recipe *input = &choice.model.recipe.input;
    PRAD_TRY(prad_cohort_read(job, job->inputs[0], input, job->options->model != NULL, &cohort));
    PRAD_TRY(prad_cohort_require_patients(job, &cohort));
    const prad_recipe *recipe = &choice.model.recipe;
    if (job->options->model == NULL && !prad_cohort_gives_all(&cohort, recipe, &choice.images)) {
        PRAD_TRY(prad_images_for_groups(job, recipe, &cohort, &choice.images));
    }
    PRAD_TRY(prad_plan_create(job, &cohort, input, choice.extraction, &choice.images, &plan));
    PRAD_TRY(prad_plan_follow_groups(job->arena, recipe, &plan));
    return extract_resumably(job, recipe, &plan);
}

/* One image and its mask become a cohort with a row per label or segment. */

static prad_status start_table_of_labels(prad_job *job, prad_table *table) {
    PRAD_SCRATCH(scratch);
    prad_exam exam = {.arena = &scratch, .plan = &(prad_plan){.folder = "."}};
    prad_exam_file *mask = NULL;
    PRAD_TRY(prad_exam_open(&exam, job->inputs[1], PRAD_COLUMN_MASK, &mask, job->error));
    const prad_mask *labels = &mask->mask;
    *table =
        (prad_table){.path = job->inputs[1], .row_count = labels->count > 0 ? labels->count : 1};
    PRAD_TRY(prad_add_constant_column(job, table, "image", job->inputs[0]));
    PRAD_TRY(prad_add_constant_column(job, table, "mask", job->inputs[1]));
    PRAD_TRY(prad_add_constant_column(job, table, "mask_label", ""));
    const prad_column *column = &table->columns[table->column_count - 1];
    for (size_t row = 0; row < labels->count; row++) {
        const prad_segment *segment = &labels->segments[row];
        prad_text choice = {.arena = job->arena};
        if (*segment->name != '\0') {
            prad_text_add(&choice, segment->name);
        } else {
            prad_text_add_number(&choice, segment->label);
        }
        column->texts[row] = prad_text_get(&choice);
        column->numbers[row] = *segment->name != '\0' ? NAN : segment->label;
    }
    return prad_arena_status(job->arena);
}

static prad_status extract_image(prad_job *job) {
    const prad_options *options = job->options;
    if (options->images != NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--images goes with a cohort. For one image, use --as");
    }
    prad_extraction_choice choice;
    PRAD_TRY(choose_extraction(job, &choice));
    prad_cohort cohort = {0};
    prad_plan plan;
    PRAD_TRY(start_table_of_labels(job, &cohort.table));
    PRAD_TRY(prad_plan_single_image(job, &choice, job->inputs[1], &cohort, &plan));
    PRAD_TRY(check_output(job));
    return extract_plan(job, &choice.model.recipe, &plan);
}

prad_status prad_extract(const char *cohort, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(extract_cohort, cohort, NULL, options, outcome);
}

prad_status prad_extract_image(const char *image, const char *mask, const prad_options *options,
                               prad_outcome *outcome) {
    return prad_job_perform(extract_image, image, mask, options, outcome);
}
