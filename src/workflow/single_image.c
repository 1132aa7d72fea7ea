#include "workflow/single_image.h"

#include "workflow/memory.h"

prad_status prad_extraction_choose(prad_job *job, prad_extraction_choice *choice) {
    const prad_options *options = job->options;
    prad_recipe *recipe = &choice->model.recipe;
    if (options->model == NULL) {
        PRAD_TRY(prad_recipe_load(job, recipe));
        choice->extraction = &recipe->extraction;
        choice->images = *prad_recipe_images(recipe);
        return PRAD_OK;
    }
    if (options->recipe != NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--model brings its own recipe. Leave -r out");
    }
    PRAD_TRY(prad_model_read(job, options->model, &choice->model));
    PRAD_TRY(prad_model_require_images(job, options->model, &choice->model));
    choice->extraction = &choice->model.extraction;
    choice->images = recipe->images;
    for (size_t index = 0; recipe->images.count == 0 && index < choice->extraction->images.count;
         index++) {
        PRAD_TRY(prad_texts_add(job->arena, &choice->images,
                                choice->extraction->images.items[index].name));
    }
    return PRAD_OK;
}

prad_status prad_add_constant_column(prad_job *job, prad_table *table, const char *name,
                                     const char *cell) {
    if (name == NULL) {
        return PRAD_ERROR_MEMORY;
    }
    PRAD_GROW(job->arena, table->columns, table->column_count);
    prad_column *column = &table->columns[table->column_count++];
    *column = (prad_column){.name = name, .words = table->row_count};
    PRAD_NEW(job->arena, column->texts, table->row_count);
    PRAD_NEW(job->arena, column->numbers, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        column->texts[row] = cell;
    }
    return PRAD_OK;
}

/* NULL if the image is never fitted from a series. */
static const char *series_of(const prad_image_recipe *image) {
    for (size_t index = 0; image != NULL && index < image->columns.count; index++) {
        if (prad_role_kind(image->columns.items[index]) == PRAD_COLUMN_SERIES) {
            return image->columns.items[index];
        }
    }
    return NULL;
}

/* A fitted image can be given as its series or as the finished map, and only the file tells. */
static prad_status heading_for(prad_job *job, const prad_extraction *extraction, const char *name,
                               const char **heading) {
    const char *series = series_of(prad_extraction_image(extraction, name));
    PRAD_ASSIGN_OR_RETURN(*heading, prad_arena_format(job->arena, "image:%s", name));
    if (series == NULL || *job->inputs[0] == '\0') {
        return PRAD_OK;
    }
    const prad_image *held = prad_job_held_image(job, job->inputs[0]);
    if (held != NULL) {
        *heading = held->size[3] > 1 ? series : *heading;
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_volume volume;
    prad_texts notes = {0};
    prad_texts paths;
    PRAD_TRY(prad_paths_resolve(&scratch, ".", job->inputs[0], &paths));
    if (prad_volume_read(&scratch, &paths, PRAD_USE_ANY, &volume, &notes, job->error) == PRAD_OK &&
        volume.frames > 1) {
        *heading = series;
    }
    return prad_arena_status(&scratch);
}

/* `*chosen` is NULL for an image that needs no name. */
static prad_status choose_image(prad_job *job, const prad_extraction_choice *choice,
                                const char **chosen) {
    const prad_options *options = job->options;
    const char *name = options->image_name;
    if (name != NULL && prad_extraction_image_like(choice->extraction, name) != NULL) {
        name = prad_extraction_image_like(choice->extraction, name)->name;
    }
    if (options->model != NULL && name == NULL && choice->images.count == 1) {
        name = choice->images.items[0];
    }
    if (options->model != NULL &&
        (name == NULL || !prad_extraction_image(choice->extraction, name))) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "say with --as which of the model's images this is: %s",
                         prad_texts_join(job->arena, &choice->images, choice->images.count));
    }
    *chosen = name;
    return PRAD_OK;
}

static prad_status add_opened(prad_job *job, const char *cell, const prad_exam_file *file,
                              prad_plan *plan) {
    PRAD_GROW(job->arena, plan->opened.items, plan->opened.count);
    plan->opened.items[plan->opened.count++] = (prad_opened_file){cell, file};
    return PRAD_OK;
}

/* Files are left to the pass over the rows. */
static prad_status open_if_held(prad_job *job, const char *cell, prad_column_kind kind,
                                prad_plan *plan) {
    prad_exam_file *file = NULL;
    if (prad_job_held_image(job, cell) == NULL) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_job_open_input(job, cell, kind, &file));
    return add_opened(job, cell, file, plan);
}

prad_status prad_plan_single_image(prad_job *job, const prad_extraction_choice *choice,
                                   const prad_exam_file *lesions, prad_cohort *cohort,
                                   prad_plan *plan) {
    const char *mask = lesions != NULL ? job->inputs[1] : "";
    const char *gland = job->options->gland;
    const char *name = NULL;
    PRAD_TRY(choose_image(job, choice, &name));
    const char *used_name = name != NULL ? name : "image";
    const char *heading = NULL;
    PRAD_TRY(heading_for(job, choice->extraction, used_name, &heading));
    PRAD_TRY(prad_add_constant_column(job, &cohort->table, heading, job->inputs[0]));
    PRAD_TRY(prad_add_constant_column(job, &cohort->table, "lesion_mask", mask));
    PRAD_TRY(
        prad_add_constant_column(job, &cohort->table, "gland_mask", gland != NULL ? gland : ""));
    if (job->options->zones != NULL) {
        PRAD_TRY(prad_add_constant_column(job, &cohort->table, "zones_mask", job->options->zones));
    }
    PRAD_TRY(prad_cohort_assign_roles(job, &(prad_texts){0}, false, cohort));
    PRAD_TRY(prad_plan_create(job, cohort, &choice->model.recipe.input, choice->extraction,
                              &(prad_texts){1, &used_name}, plan));
    plan->unprefixed = name == NULL;
    PRAD_TRY(open_if_held(job, job->inputs[0], plan->sources->role->kind, plan));
    PRAD_TRY(open_if_held(job, gland, PRAD_COLUMN_MASK, plan));
    PRAD_TRY(open_if_held(job, job->options->zones, PRAD_COLUMN_MASK, plan));
    return lesions != NULL ? add_opened(job, mask, lesions, plan) : PRAD_OK;
}
