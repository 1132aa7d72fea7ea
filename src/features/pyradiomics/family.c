/* PyRadiomics' features under one of its parameter files, as a family for recipes. */
#include "features/family.h"
#include "features/map_column.h"
#include "features/pyradiomics/case.h"

#include "image/resample.h"

#include <math.h>
#include <string.h>

typedef struct family_plan {
    prad_pyradiomics_parameters parameters;
    const prad_bank *bank;
    size_t shapes; /* They come first, and have no maps. */
} family_plan;

static prad_status check(const void *settings, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_pyradiomics_parameters parameters;
    PRAD_TRY(prad_pyradiomics_read(&scratch, settings, &(prad_texts){0}, &parameters, error));
    return parameters.settings.label == 1 && parameters.settings.label_channel == 0
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE,
                           "in a recipe the cohort chooses the lesion. Remove label and "
                           "label_channel, and give a mask_label column");
}

static prad_box reach(const void *shared, const prad_grid *grid, const prad_box *box) {
    const prad_pyradiomics_parameters *parameters = &((const family_plan *)shared)->parameters;
    const int radius = parameters->voxel.radius;
    const bool is_local =
        parameters->types.count == 1 && strcmp(parameters->types.items->filter, "original") == 0 &&
        !parameters->settings.normalises && !prad_pyradiomics_resamples(parameters);
    return is_local ? prad_box_widen(box, (int[]){radius, radius, radius}, grid)
                    : prad_grid_box(grid);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    family_plan *plan = NULL;
    prad_texts names;
    bool *has_map = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    PRAD_TRY(prad_pyradiomics_read(layout->arena, settings, &(prad_texts){0}, &plan->parameters,
                                   layout->error));
    PRAD_TRY(prad_pyradiomics_bank(layout->arena, &plan->parameters, &(prad_pyradiomics_request){0},
                                   &plan->bank, &names, &(prad_texts){0}, layout->error));
    PRAD_NEW(layout->arena, has_map, names.count);
    const prad_part_outline outline = {.plan = plan,
                                       .output_count = names.count,
                                       .inner = plan->bank,
                                       .inner_reach = reach,
                                       .has_map = has_map};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < names.count; output++) {
        has_map[output] = strstr(names.items[output], "original_shape") != names.items[output];
        plan->shapes += !has_map[output];
        PRAD_TRY(prad_layout_feature(layout, part, output, (prad_support){0}, names.items[output]));
    }
    return PRAD_OK;
}

/* The patch's grid and box, with their axes as a file stores them. */
static prad_grid as_stored(const prad_patch *patch, prad_storage_order storage, prad_box *box) {
    prad_grid grid;
    prad_affine to_own = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int own = (axis + storage.shift[axis]) % 3;
        const int start = patch->box.start[own];
        const bool is_reversed = storage.reversed[axis];
        grid.size[axis] = patch->grid.size[own];
        box->size[axis] = patch->box.size[own];
        box->start[axis] = is_reversed ? grid.size[axis] - start - box->size[axis] : start;
        to_own.rows[own][axis] = is_reversed ? -1 : 1;
        to_own.rows[own][3] = is_reversed ? grid.size[axis] - 1 : 0;
    }
    grid.index_to_world = prad_affine_compose(&patch->grid.index_to_world, &to_own);
    return grid;
}

/* The scene's patch as a whole image, in the order in which its file stores it. */
static prad_status open_case(const prad_region_job *job, prad_pyradiomics_case *work) {
    const prad_scene *scene = job->scene;
    const prad_volume *file = scene->file;
    prad_box box;
    const prad_grid grid =
        as_stored(&scene->patch, file != NULL ? file->storage : (prad_storage_order){0}, &box);
    const bool is_stated = file != NULL && file->stated.dimensions == 3 &&
                           prad_grids_match(&file->grid, &scene->patch.grid);
    const prad_stated_grid whole = is_stated ? file->stated : prad_stated_grid_of(&grid, 3);
    prad_patch patch = scene->patch;
    PRAD_TRY(
        prad_patch_resample(job->scratch, &scene->patch,
                            &(prad_resampling){PRAD_INTERPOLATE_NEAREST, .isa = job->runtime->isa},
                            &grid, &box, &patch));
    *work = (prad_pyradiomics_case){.arena = job->scratch,
                                    .parameters = &((const family_plan *)job->plan)->parameters,
                                    .isa = job->runtime->isa,
                                    .image = {.grid = prad_grid_crop(&grid, &box),
                                              .stated = prad_stated_grid_crop(&whole, &box),
                                              .frames = 1,
                                              .type = PRAD_FLOAT64,
                                              .voxels = patch.values,
                                              .slope = 1},
                                    .type = scene->has_stored_values ? prad_pyradiomics_type(file)
                                                                     : PRAD_FLOAT64};
    work->mask_grid = work->image.stated;
    PRAD_TRY(
        prad_region_resample(job->scratch, &scene->region, NULL, &work->image.grid, &work->mask));
    work->mask.grid = prad_stated_grid_placed(&work->mask_grid);
    return prad_pyradiomics_prepare(work, job->error);
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_bank *bank = ((const family_plan *)job->plan)->bank;
    prad_pyradiomics_case work;
    prad_scene scene;
    PRAD_TRY(open_case(job, &work));
    if (prad_pyradiomics_check_size(&work, &(prad_error){0}) != PRAD_OK) {
        for (size_t output = 0; output < prad_bank_names(bank)->count; output++) {
            job->values[output] = NAN;
            job->reasons[output] = "the lesion is smaller than PyRadiomics' parameters allow";
        }
        return PRAD_OK;
    }
    PRAD_TRY(prad_pyradiomics_scene(&work, bank, false, &scene));
    return prad_bank_extract(job->runtime, bank, &scene, job->wanted, job->values, job->reasons,
                             job->error);
}

static prad_status hand_over(const prad_pyradiomics_case *work, const prad_map_column *own,
                             size_t count, const prad_region *voxels,
                             const prad_map_column *columns) {
    const prad_grid given = prad_stated_grid_placed(&work->image.stated);
    prad_patch map = {prad_stated_grid_placed(&work->grid), prad_pyradiomics_map_box(work), NULL};
    const prad_affine to_given = prad_grid_index_map(&map.grid, &given);
    map.grid.index_to_world = prad_affine_compose(&work->image.grid.index_to_world, &to_given);
    PRAD_NEW_UNSET(work->arena, map.values, prad_box_count(&map.box));
    for (size_t index = 0; index < count; index++) {
        prad_region_spread(&work->kept, own[index].doubles, NAN, &map.box, map.values);
        PRAD_TRY(prad_column_interpolate(&columns[index], &map, voxels));
    }
    return PRAD_OK;
}

static prad_status compute_maps(const prad_region_job *job, const prad_region *voxels,
                                const prad_map_column *columns, size_t count) {
    const family_plan *plan = job->plan;
    prad_pyradiomics_case work;
    const prad_bank *bank = NULL;
    prad_texts names;
    prad_scene scene;
    prad_map_column *own = NULL;
    PRAD_TRY(job->scene->region.count > 0 ? open_case(job, &work) : PRAD_OK);
    if (job->scene->region.count == 0 || work.kept.count == 0) {
        for (size_t index = 0; index < count; index++) {
            prad_column_clear(&columns[index], 0, voxels->count);
        }
        return PRAD_OK;
    }
    PRAD_TRY(prad_pyradiomics_bank(job->scratch, &plan->parameters,
                                   &(prad_pyradiomics_request){.wants_maps = true}, &bank, &names,
                                   &work.notes, job->error));
    PRAD_TRY(prad_pyradiomics_scene(&work, bank, true, &scene));
    PRAD_NEW(job->scratch, own, count);
    for (size_t index = 0; index < count; index++) {
        own[index].feature = columns[index].feature - plan->shapes;
        PRAD_NEW_UNSET(job->scratch, own[index].doubles, work.kept.count);
    }
    PRAD_TRY(prad_bank_maps(job->runtime, bank, &scene, &work.kept, own, count, job->error));
    return hand_over(&work, own, count, voxels, columns);
}

const prad_family prad_pyradiomics_family = {
    .component = {.name = "pyradiomics",
                  .help = "PyRadiomics' features and maps, under one of its parameter files",
                  .settings = prad_pyradiomics_file_table,
                  .size = sizeof(prad_pyradiomics_file),
                  .check = check},
    .kind = {.family = "PyRadiomics' classes"},
    .lay_out = lay_out,
    .compute_region = compute_region,
    .compute_maps = compute_maps,
};
