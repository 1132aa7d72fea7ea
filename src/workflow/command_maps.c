/* maps: a NIfTI file for each local feature of one image. */
#include "io/map_file.h"
#include "workflow/image_settings.h"
#include "workflow/map_list.h"
#include "workflow/row_mask.h"
#include "workflow/single_image.h"

/* The maps that are held at once, unless one alone is larger. */
static const size_t batch_bytes = (size_t)128 << 20;

typedef struct map_batch {
    const prad_map_form *form;
    const char *const *paths;
    prad_map_column *columns;
} map_batch;

/* All of the mask's labels or segments together, or the whole image if there is no mask. */
static prad_status find_voxels(prad_job *job, prad_view *view) {
    const char *path = job->inputs[1];
    if (path == NULL) {
        const prad_box whole = prad_grid_box(&view->grid);
        return prad_region_of_box(view->arena, &view->grid, &whole, &view->lesion);
    }
    prad_exam_file *file = NULL;
    prad_region drawn;
    PRAD_TRY(prad_view_open_file(view, path, PRAD_COLUMN_MASK, &file, job->error));
    prad_status status = prad_mask_region(view->arena, &file->mask, &view->file->volume, &drawn,
                                          &view->notes, job->error);
    if (status == PRAD_OK) {
        status = prad_region_place(view->arena, &drawn, &view->grid, 1, &view->lesion, &view->notes,
                                   job->error);
    }
    if (status == PRAD_OK && view->lesion.count == 0) {
        status = PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                           "the mask has no voxel on %s. Give one that does, or none to map the "
                           "whole image",
                           view->file->path);
    }
    return prad_blame(path, status, job->error);
}

static prad_status learn_settings(prad_job *job, prad_view *view) {
    prad_patch patch;
    prad_numbers values;
    prad_image_measure measure = {0};
    PRAD_SCRATCH(scratch);
    prad_view brief = *view;
    brief.arena = &scratch;
    brief.notes = (prad_texts){0};
    PRAD_TRY(prad_view_patch(&brief, &job->runtime, &view->lesion.box, &patch, job->error));
    PRAD_TRY(prad_region_values(&scratch, &view->lesion, &patch, &values));
    PRAD_TRY(prad_image_settings_measure(&brief, &job->runtime, &values, &measure, job->error));
    PRAD_TRY(prad_image_settings_learn(job->arena, &measure, 1, view->source->image));
    return PRAD_TELL(job, NOTE,
                     "The settings that the recipe leaves open were learned on this image. To "
                     "compare maps between images, use --model");
}

static prad_status set_scene(prad_job *job, prad_view *view, prad_scene *scene) {
    const prad_bank *bank = view->source->bank;
    *scene = (prad_scene){.region = view->lesion};
    if (prad_bank_uses_gland(bank) && job->options->gland != NULL) {
        PRAD_TRY(prad_view_gland(view, &scene->gland, job->error));
    } else if (prad_bank_uses_gland(bank) && job->inputs[1] != NULL) {
        scene->gland = view->lesion;
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Maps that depend on the gland take the mask for it. If the mask is a "
                           "lesion, add --gland"));
    }
    const prad_box scope = prad_bank_scope(bank, &scene->region, &scene->gland);
    const prad_box reach = prad_bank_reach(bank, &view->grid, &scope);
    return prad_view_patch(view, &job->runtime, &reach, &scene->patch, job->error);
}

static prad_status write_map(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    (void)runtime;
    const map_batch *batch = shared;
    return prad_map_write(batch->paths[index], batch->form, batch->columns[index].floats, error);
}

static prad_status write_maps(prad_job *job, const prad_view *view, const prad_scene *scene,
                              const prad_map_list *list) {
    const prad_runtime *runtime = &job->runtime;
    const size_t voxels = scene->region.count;
    const size_t total = list->names.count;
    const size_t fitting = 1 + batch_bytes / sizeof(float) / voxels;
    const size_t most = fitting < total ? fitting : total;
    prad_map_form form;
    map_batch batch = {.form = &form};
    float *values = NULL;
    PRAD_TRY(prad_map_form_create(job->arena, &view->file->volume, &scene->region, &form));
    PRAD_NEW(job->arena, batch.columns, most);
    PRAD_NEW_UNSET(job->arena, values, most * voxels);
    for (size_t first = 0; first < total; first += most) {
        const size_t count = total - first < most ? total - first : most;
        for (size_t index = 0; index < count; index++) {
            batch.columns[index] = (prad_map_column){.feature = list->features[first + index],
                                                     .floats = values + index * voxels};
        }
        batch.paths = list->paths.items + first;
        PRAD_TRY(prad_bank_maps(runtime, list->bank, scene, &scene->region, batch.columns, count,
                                job->error));
        PRAD_TRY(prad_parallel_for(runtime, NULL, count, write_map, &batch, job->error));
        if (runtime->progress != NULL) {
            runtime->progress(runtime->listener, "Writing maps", first + count, total);
        }
    }
    return PRAD_OK;
}

static prad_status open_image(prad_job *job, prad_plan *plan, prad_exam *exam, prad_view *view) {
    prad_source *source = plan->sources;
    /* Maps lie on the image's own grid. */
    source->image->spacing_mm.count = 0;
    PRAD_TRY(prad_view_open_image(job->arena, exam, source, 0, view, job->error));
    PRAD_TRY(find_voxels(job, view));
    PRAD_TRY(prad_image_is_open(source->image) ? learn_settings(job, view) : PRAD_OK);
    const prad_texture_scale scale = {source->image->windows, source->image->grey_range.items[0],
                                      source->image->grey_range.items[1]};
    return prad_bank_create(job->arena, prad_image_families(&plan->extraction, source->image),
                            &scale, &source->bank, job->error);
}

static prad_status maps(prad_job *job) {
    prad_extraction_choice choice;
    prad_cohort cohort = {.table = {.path = job->inputs[0], .row_count = 1}};
    prad_plan plan;
    PRAD_TRY(prad_extraction_choose(job, &choice));
    PRAD_TRY(prad_plan_single_image(job, &choice, "", &cohort, &plan));
    prad_exam exam = {.arena = job->arena, .plan = &plan};
    prad_view view;
    prad_scene scene;
    prad_map_list list;
    PRAD_TRY(open_image(job, &plan, &exam, &view));
    PRAD_TRY(prad_map_list_create(job, &plan, &choice.model.recipe.task, &list));
    PRAD_TRY(set_scene(job, &view, &scene));
    PRAD_TRY(prad_job_tell_notes(job, &view.notes));
    PRAD_TRY(write_maps(job, &view, &scene, &list));
    PRAD_TRY(prad_map_list_write(job, &list));
    return PRAD_TELL(job, RESULT,
                     "Wrote %zu maps of %zu voxels in %s; " PRAD_MAP_TABLE " lists them",
                     list.names.count, scene.region.count, job->options->output);
}

prad_status prad_maps(const char *image, const char *mask, const prad_options *options,
                      prad_outcome *outcome) {
    return prad_job_perform(maps, image, mask, options, outcome);
}
