/* extract, for a cohort or for one image and its mask. */
#include "base/file.h"
#include "workflow/cache/memo.h"
#include "workflow/detection/detection.h"
#include "workflow/memory.h"
#include "workflow/model/scope.h"
#include "workflow/output/row_files.h"
#include "workflow/prepared.h"
#include "workflow/single_image.h"

#include <math.h>
#include <string.h>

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

static bool writes_table(const prad_job *job) {
    return job->options->output != NULL || !prad_job_takes_rows(job);
}

static prad_status write_table(prad_job *job, const prad_feature_table *table) {
    const char *path = job->options->output;
    const size_t rows = table->cohort->table.row_count;
    PRAD_TRY(prad_write_features(job, table, path));
    size_t noted = 0;
    for (size_t row = 0; row < rows; row++) {
        noted += table->failures[row] == NULL && table->notes[row].count > 0;
    }
    if (noted > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "The column " PRAD_NOTES_COLUMN " has remarks on %zu of %zu rows", noted,
                           rows));
    }
    return PRAD_TELL(job, RESULT, "Extracted %zu features from %zu of %zu lesions%s into %s",
                     table->names.count, rows - job->failures.count, rows,
                     table->copy_count > 0 ? " and their perturbed copies" : "", path);
}

static prad_status extract_plan(prad_job *job, const prad_recipe *recipe, prad_plan *plan,
                                prad_feature_table *table) {
    /* The copies that a model was trained with are not made again unless they are asked for. */
    const bool makes_copies = job->options->model == NULL || job->options->perturb != NULL;
    plan->extraction.perturbation.copies =
        makes_copies && writes_table(job) ? recipe->extraction.perturbation.copies : 0;
    plan->seed = (uint64_t)recipe->seed;
    prad_texts learned = {0};
    for (size_t index = 0; index < plan->extraction.images.count; index++) {
        if (prad_image_is_open(&plan->extraction, plan->sources[index].image)) {
            PRAD_TRY(prad_texts_add(job->arena, &learned, plan->sources[index].image->name));
        }
    }
    PRAD_TRY(prad_feature_table_extract(job, plan, NULL, table));
    if (learned.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Settings for %s were learned on these rows. To compare with another "
                           "table, extract both in one run or use --model",
                           prad_texts_join(job->arena, &learned, learned.count)));
    }
    return writes_table(job) ? write_table(job, table) : PRAD_OK;
}

/* The output is one file, so its cache lasts only until a run is not cut short. */
static prad_status extract_resumably(prad_job *job, const prad_recipe *recipe, prad_plan *plan) {
    const char *folder = NULL;
    PRAD_TRY(check_output(job));
    PRAD_ASSIGN_OR_RETURN(folder, prad_arena_format(job->arena, "%s.cache", job->options->output));
    PRAD_TRY(prad_cache_open(folder, &job->cache, job->error));
    PRAD_TRY(prad_plan_use_cache(job, plan));
    prad_feature_table table;
    const prad_status status = extract_plan(job, recipe, plan, &table);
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
    if (job->options->memory != NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "a cohort is read from files and written to one. Leave `memory` out");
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

static prad_status start_table_of_labels(prad_job *job, const prad_mask *labels,
                                         prad_table *table) {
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

static prad_status hand_over_rows(prad_job *job, const prad_feature_table *table) {
    double *values = NULL;
    PRAD_NEW_UNSET(job->arena, values, table->names.count);
    for (size_t row = 0; row < table->cohort->table.row_count; row++) {
        for (size_t feature = 0; feature < table->names.count; feature++) {
            values[feature] = table->values[feature][row];
        }
        job->options->memory->take_row(
            job->options->listener, &(prad_row){.label = prad_cell(table->cohort->mask_label, row),
                                                .count = table->names.count,
                                                .names = table->names.items,
                                                .values = values,
                                                .note_count = table->notes[row].count,
                                                .notes = table->notes[row].items});
    }
    return PRAD_OK;
}

/* The same image with the same families has the same bank, unless it has settings to learn. */
static void reuse_bank(const prad_plan *prepared, prad_plan *plan) {
    const prad_source *earlier = prepared->sources;
    prad_source *source = plan->sources;
    const prad_instances *known = prad_image_families(&prepared->extraction, earlier->image);
    const prad_instances *wanted = prad_image_families(&plan->extraction, source->image);
    source->keeps_bank =
        earlier->bank != NULL && strcmp(earlier->image->name, source->image->name) == 0 &&
        known->count == wanted->count &&
        memcmp(known->items, wanted->items, known->count * sizeof *known->items) == 0;
    source->bank = source->keeps_bank ? earlier->bank : NULL;
}

static prad_status extract_image(prad_job *job) {
    const prad_options *options = job->options;
    if (options->images != NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--images goes with a cohort. For one image, use --as");
    }
    prad_extraction_choice own;
    const prad_prepared *prepared = options->memory != NULL ? options->memory->prepared : NULL;
    const prad_extraction_choice *choice = prepared != NULL ? prepared->choice : &own;
    PRAD_TRY(prepared != NULL ? prad_prepared_require(choice, job->error)
                              : choose_extraction(job, &own));
    prad_exam_file *mask = NULL;
    prad_cohort cohort = {0};
    prad_plan plan;
    prad_feature_table table;
    PRAD_TRY(prad_job_open_mask(job, job->inputs[1], &mask));
    PRAD_TRY(start_table_of_labels(job, &mask->mask, &cohort.table));
    PRAD_TRY(prad_plan_single_image(job, choice, mask, &cohort, &plan));
    if (prepared != NULL) {
        reuse_bank(prepared->plan, &plan);
    }
    PRAD_TRY(writes_table(job) ? check_output(job) : PRAD_OK);
    PRAD_TRY(extract_plan(job, &choice->model.recipe, &plan, &table));
    return prad_job_takes_rows(job) ? hand_over_rows(job, &table) : PRAD_OK;
}

static prad_status prepare(prad_job *job, prad_prepared *prepared) {
    prad_cohort *cohort = NULL;
    prad_exam_file *mask = NULL;
    PRAD_NEW(job->arena, prepared->choice, 1);
    PRAD_NEW(job->arena, prepared->plan, 1);
    PRAD_NEW(job->arena, cohort, 1);
    PRAD_NEW(job->arena, mask, 1);
    PRAD_TRY(choose_extraction(job, prepared->choice));
    /* A plan asks only whether there is a mask. Laying out features takes longer than computing
     * them for a small lesion, so that is done here. */
    prad_plan *plan = prepared->plan;
    job->inputs[0] = "";
    job->inputs[1] = "mask";
    PRAD_TRY(start_table_of_labels(job, &mask->mask, &cohort->table));
    PRAD_TRY(prad_plan_single_image(job, prepared->choice, mask, cohort, plan));
    return prad_image_is_open(&plan->extraction, plan->sources->image)
               ? PRAD_OK
               : prad_source_make_bank(job, plan, plan->sources);
}

prad_status prad_prepare_extraction(const prad_options *options, prad_prepared **prepared,
                                    prad_outcome *outcome) {
    return prad_prepared_create(prepare, NULL, options, prepared, outcome);
}

prad_status prad_extract(const char *cohort, const prad_options *options, prad_outcome *outcome) {
    return prad_job_perform(extract_cohort, cohort, NULL, options, outcome);
}

prad_status prad_extract_image(const char *image, const char *mask, const prad_options *options,
                               prad_outcome *outcome) {
    return prad_job_perform(extract_image, image, mask, options, outcome);
}
