/* maps: a NIfTI file for each local feature of one image. */
#include "features/map_column.h"
#include "image/resample.h"
#include "io/map_file.h"
#include "workflow/inspection/image_settings.h"
#include "workflow/memory.h"
#include "workflow/output/map_list.h"
#include "workflow/single_image.h"
#include "workflow/view/exam_view.h"

/* The maps that are held at once, but for one more. */
static const size_t batch_bytes = (size_t)128 << 20;

typedef struct mapping {
    prad_exam_file *mask; /* NULL if there is none. */
    prad_view view;       /* Its lesion is the mask. */
    prad_region shown;    /* The mask on the file's own grid. */
    bool is_resampled;    /* The view has another grid. */
    prad_region voxels;   /* Where maps are computed: `shown`, or the view's box under it. */
    prad_scene scene;
    prad_map_list list;
    prad_map_form form;
    size_t first; /* Of the maps that are in the columns. */
    prad_map_column *columns;
    float **rooms; /* For each map, if the caller takes them in memory. */
} mapping;

/* All of the mask's labels or segments together, or the whole image if there is no mask. */
static prad_status place_mask(prad_job *job, const mapping *work, const prad_grid *grid,
                              prad_texts *notes, prad_region *placed) {
    const prad_view *view = &work->view;
    const prad_exam_file *file = work->mask;
    const char *path = job->inputs[1];
    if (file == NULL) {
        const prad_box whole = prad_grid_box(grid);
        return prad_region_of_box(job->arena, grid, &whole, placed);
    }
    prad_region drawn;
    for (size_t index = 0; index < file->notes.count; index++) {
        PRAD_TRY(prad_texts_add(job->arena, notes, file->notes.items[index]));
    }
    prad_status status =
        prad_mask_region(job->arena, &file->mask, &view->file->volume, &drawn, notes, job->error);
    if (status == PRAD_OK) {
        status = prad_region_place(job->arena, &drawn, grid, 1, placed, notes, job->error);
    }
    if (status == PRAD_OK && placed->count == 0) {
        status = PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                           "the mask has no voxel on %s. Give one that does, or none to map the "
                           "whole image",
                           view->file->path);
    }
    return prad_blame(path, status, job->error);
}

/* A model's maps are to be those that it saw, so only a recipe's resampling is left out. */
static prad_status open_image(prad_job *job, prad_exam *exam, mapping *work) {
    const prad_source *source = exam->plan->sources;
    prad_view *view = &work->view;
    PRAD_TRY(prad_view_open_image(job->arena, exam, source, 0, view, job->error));
    const prad_grid *own = &view->file->volume.grid;
    work->is_resampled = !prad_grids_match(&view->grid, own);
    if (work->is_resampled && job->options->model == NULL) {
        source->image->spacing_mm = (prad_numbers){0};
        work->is_resampled = false;
        PRAD_TRY(prad_view_open_image(job->arena, exam, source, 0, view, job->error));
        PRAD_TRY(
            PRAD_TELL(job, NOTE,
                      "Windows and filters are in the image's own pixels, although the recipe "
                      "resamples for its features. For the maps that a model sees, use --model"));
    }
    PRAD_TRY(job->inputs[1] != NULL ? prad_job_open_mask(job, job->inputs[1], &work->mask)
                                    : PRAD_OK);
    PRAD_TRY(place_mask(job, work, own, &view->notes, &work->shown));
    view->lesion = work->voxels = work->shown;
    if (!work->is_resampled) {
        return PRAD_OK;
    }
    const prad_box box =
        prad_resample_reach(&view->grid, &(prad_resampling){0}, own, &work->shown.box);
    PRAD_TRY(prad_region_of_box(job->arena, &view->grid, &box, &work->voxels));
    return place_mask(job, work, &view->grid, &(prad_texts){0}, &view->lesion);
}

static prad_status learn_settings(prad_job *job, const prad_view *view) {
    PRAD_SCRATCH(scratch);
    prad_patch patch;
    prad_numbers values;
    prad_image_measure measure = {0};
    prad_view brief = *view;
    brief.arena = &scratch;
    brief.notes = (prad_texts){0};
    PRAD_TRY(prad_view_patch(&brief, &job->runtime, &view->lesion.box, &patch, job->error));
    PRAD_TRY(prad_region_values(&scratch, &view->lesion, &patch, &values));
    PRAD_TRY(prad_image_settings_measure(&brief, &job->runtime, &values, &measure, job->error));
    return prad_image_settings_learn(job->arena, &view->exam->plan->extraction, &measure, 1,
                                     view->source->image);
}

static prad_status make_bank(prad_job *job, prad_plan *plan, const prad_view *view) {
    const prad_image_recipe *image = plan->sources->image;
    if (prad_image_lacks_grey_range(&plan->extraction, image) ||
        (image->landmarks.count == 0 && image->standardise == PRAD_STANDARDISE_NYUL)) {
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "The grey range or landmarks that the recipe leaves to a cohort were "
                           "learned on this image. To compare maps between images, use --model"));
    }
    PRAD_TRY(prad_image_is_open(&plan->extraction, image) ? learn_settings(job, view) : PRAD_OK);
    return prad_source_make_bank(job, plan, plan->sources);
}

static prad_status set_scene(prad_job *job, mapping *work) {
    prad_view *view = &work->view;
    prad_scene *scene = &work->scene;
    const prad_bank *bank = view->source->bank;
    *scene = prad_view_scene(view);
    if (prad_bank_uses_gland(bank) &&
        (job->options->gland != NULL || job->options->zones != NULL)) {
        prad_exam_view whole = {.grid = view->grid};
        PRAD_TRY(prad_view_gland(view, &whole.gland, job->error));
        PRAD_TRY(prad_exam_view_find_zones(view, &whole, job->error));
        scene->gland = whole.gland;
        scene->peripheral = whole.peripheral;
        scene->transition = whole.transition;
    } else if (prad_bank_uses_gland(bank) && job->inputs[1] != NULL) {
        scene->gland = view->lesion;
        PRAD_TRY(PRAD_TELL(job, NOTE,
                           "Maps that depend on the gland take the mask for it. If the mask is a "
                           "lesion, add --gland"));
    }
    const prad_box scope = prad_bank_scope(bank, &scene->region, &scene->gland);
    const prad_box both = prad_box_around(&scope, &work->voxels.box);
    const prad_box reach = prad_bank_reach(bank, &view->grid, &both);
    return prad_view_patch(view, &job->runtime, &reach, &scene->patch, job->error);
}

static prad_status write_map(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    (void)runtime;
    PRAD_SCRATCH(scratch);
    const mapping *work = shared;
    prad_map_column shown = {.floats = work->columns[index].floats};
    if (work->is_resampled) {
        const prad_patch map = {work->voxels.grid, work->voxels.box, work->columns[index].doubles};
        PRAD_NEW_UNSET(&scratch, shown.floats, work->shown.count);
        PRAD_TRY(prad_column_interpolate(&shown, &map, &work->shown));
    }
    const size_t map = work->first + index;
    if (work->rooms != NULL) {
        prad_map_spread(&work->form, shown.floats, work->rooms[map]);
    }
    return map < work->list.paths.count
               ? prad_map_write(work->list.paths.items[map], &work->form, shown.floats, error)
               : PRAD_OK;
}

static prad_status make_columns(prad_arena *arena, mapping *work, size_t *count) {
    const size_t voxels = work->voxels.count;
    const size_t fitting =
        1 + batch_bytes / voxels / (work->is_resampled ? sizeof(double) : sizeof(float));
    *count = fitting < work->list.names.count ? fitting : work->list.names.count;
    prad_map_column all = {0};
    PRAD_NEW(arena, work->columns, *count);
    PRAD_NEW_UNSET(arena, all.doubles, work->is_resampled ? *count * voxels : 0);
    PRAD_NEW_UNSET(arena, all.floats, work->is_resampled ? 0 : *count * voxels);
    for (size_t index = 0; index < *count; index++) {
        work->columns[index].doubles = work->is_resampled ? all.doubles + index * voxels : NULL;
        work->columns[index].floats = work->is_resampled ? NULL : all.floats + index * voxels;
    }
    return PRAD_OK;
}

static void tell_progress(const prad_runtime *runtime, size_t done, size_t total) {
    if (runtime->progress != NULL) {
        runtime->progress(runtime->listener, "Writing maps", done, total);
    }
}

static prad_status write_maps(prad_job *job, mapping *work) {
    const prad_runtime *runtime = &job->runtime;
    const size_t total = work->list.names.count;
    size_t most = 0;
    PRAD_TRY(prad_map_form_create(job->arena, &work->view.file->volume, &work->shown, &work->form));
    PRAD_TRY(
        prad_job_rooms_for_maps(job, &work->view.file->volume, &work->list.names, &work->rooms));
    PRAD_TRY(make_columns(job->arena, work, &most));
    for (; work->first < total; work->first += most) {
        const size_t count = total - work->first < most ? total - work->first : most;
        for (size_t index = 0; index < count; index++) {
            work->columns[index].feature = work->list.features[work->first + index];
        }
        tell_progress(runtime, work->first, total);
        PRAD_TRY(prad_bank_maps(runtime, work->list.bank, &work->scene, &work->voxels,
                                work->columns, count, job->error));
        PRAD_TRY(prad_parallel_for(runtime, NULL, count, write_map, work, job->error));
    }
    tell_progress(runtime, total, total);
    return PRAD_OK;
}

static prad_status maps(prad_job *job) {
    prad_extraction_choice choice;
    prad_cohort cohort = {.table = {.path = job->inputs[0], .row_count = 1}};
    prad_plan plan;
    PRAD_TRY(prad_extraction_choose(job, &choice));
    if (choice.model.recipe.maps.count > 0 && job->options->model == NULL) {
        choice.model.recipe.extraction.families = choice.model.recipe.maps;
        choice.model.recipe.extraction.where_given = (prad_families_where_given){0};
    }
    /* One image has nothing to be registered to. */
    for (size_t index = 0; index < choice.extraction->images.count; index++) {
        choice.extraction->images.items[index].registration = PRAD_REGISTER_NONE;
    }
    PRAD_TRY(prad_plan_single_image(job, &choice, NULL, &cohort, &plan));
    prad_exam exam = {.arena = job->arena, .plan = &plan};
    mapping work = {0};
    PRAD_TRY(open_image(job, &exam, &work));
    PRAD_TRY(make_bank(job, &plan, &work.view));
    PRAD_TRY(prad_map_list_create(job, &plan, &work.list));
    PRAD_TRY(set_scene(job, &work));
    PRAD_TRY(prad_job_tell_notes(job, &work.view.notes));
    PRAD_TRY(write_maps(job, &work));
    if (!prad_job_writes_maps(job)) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_map_list_write(job, &work.list));
    return PRAD_TELL(job, RESULT,
                     "Wrote %zu map%s of %zu voxels in %s; " PRAD_MAP_TABLE " is the list",
                     work.list.names.count, prad_plural(work.list.names.count), work.shown.count,
                     job->options->output);
}

prad_status prad_maps(const char *image, const char *mask, const prad_options *options,
                      prad_outcome *outcome) {
    return prad_job_perform(maps, image, mask, options, outcome);
}
