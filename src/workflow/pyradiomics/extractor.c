#include "workflow/pyradiomics/stages.h"

#include "codec/python.h"
#include "codec/yaml.h"
#include "io/mask_match.h"
#include "io/storage_order.h"

#include <string.h>

/* Maps are made in batches of about this size. */
static const size_t batch_bytes = (size_t)64 << 20;

prad_status prad_extractor_parameters(prad_arena *arena, const char *text, size_t length,
                                      const prad_texts *changes,
                                      prad_pyradiomics_parameters *parameters, prad_error *error) {
    static const prad_component sections = {.settings = prad_pyradiomics_file_table,
                                            .size = sizeof(prad_pyradiomics_file)};
    prad_pyradiomics_file file;
    if (text != NULL) {
        /* JSON is YAML too, and this reader keeps 3.0 apart from 3. */
        prad_value *document = NULL;
        PRAD_TRY(prad_yaml_parse(arena, text, length, &document, error));
        PRAD_TRY(prad_settings_read(arena, &sections, document, &file, error));
    }
    return prad_pyradiomics_read(arena, text != NULL ? &file : NULL, changes, parameters, error);
}

static prad_status as_stored(prad_arena *arena, const prad_volume *volume, prad_volume *stored) {
    bool is_turned = false;
    for (int axis = 0; axis < 3; axis++) {
        is_turned |= volume->storage.shift[axis] != 0 || volume->storage.reversed[axis];
    }
    *stored = *volume;
    if (is_turned) {
        const prad_box whole = prad_grid_box(&volume->grid);
        PRAD_ASSIGN_OR_RETURN(stored->voxels,
                              prad_arena_unset(arena, prad_box_count(&whole) * volume->frames,
                                               prad_voxel_size(volume->type)));
        stored->grid = prad_volume_to_storage(volume, stored->voxels);
        stored->storage = (prad_storage_order){0};
    }
    if (stored->stated.dimensions == 0) {
        stored->stated = prad_stated_grid_of(&stored->grid, 3);
    }
    return PRAD_OK;
}

typedef struct execution {
    prad_arena *arena; /* The result's. */
    const prad_runtime *runtime;
    const prad_extractor_request *request;
    prad_pyradiomics_case work;
    const prad_bank *bank;
    prad_texts names;
    prad_scene scene;
    prad_map_column *columns;
    prad_error *error;
} execution;

static prad_status add_value(const execution *run, size_t feature, prad_value *value,
                             prad_value *values) {
    const char *name = run->names.items[feature];
    PRAD_ASSIGN_OR_RETURN(name, prad_arena_copy_text(run->arena, name, strlen(name)));
    return prad_value_add(run->arena, values, name, value) != NULL ? PRAD_OK : PRAD_ERROR_MEMORY;
}

static prad_status add_features(execution *run, prad_value *values) {
    prad_arena *scratch = run->work.arena;
    double *numbers = NULL;
    const char **reasons = NULL;
    PRAD_NEW(scratch, numbers, run->names.count);
    PRAD_NEW(scratch, reasons, run->names.count);
    PRAD_TRY(prad_bank_extract(run->runtime, run->bank, &run->scene, NULL, numbers, reasons,
                               run->error));
    for (size_t index = 0; index < run->names.count; index++) {
        PRAD_TRY(add_value(run, index, prad_python_float(run->arena, numbers[index]), values));
    }
    return prad_note_undefined(scratch, &run->names, reasons, &run->work.notes);
}

static prad_status hand_over(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    (void)runtime;
    const execution *run = shared;
    const prad_box box = prad_pyradiomics_map_box(&run->work);
    const prad_stated_grid grid = prad_stated_grid_crop(&run->work.grid, &box);
    const prad_map_column *column = &run->columns[index];
    const prad_extractor_map map = {
        run->names.items[column->feature], &grid, box, &run->work.kept, column->doubles,
        run->work.parameters->voxel.blank};
    return run->request->take_map(run->request->listener, &map, error);
}

static prad_status add_maps(execution *run, prad_value *values) {
    const prad_region *region = &run->work.kept;
    const size_t total = run->names.count;
    const size_t fitting = 1 + batch_bytes / sizeof(double) / region->count;
    const size_t most = fitting < total ? fitting : total;
    double *room = NULL;
    prad_runtime takers = *run->runtime;
    takers.threads = run->request->takes_in_turn ? 1 : takers.threads;
    PRAD_NEW(run->work.arena, run->columns, most);
    PRAD_NEW_UNSET(run->work.arena, room, most * region->count);
    for (size_t first = 0; first < total; first += most) {
        const size_t count = total - first < most ? total - first : most;
        for (size_t index = 0; index < count; index++) {
            run->columns[index] =
                (prad_map_column){first + index, room + index * region->count, NULL};
            PRAD_TRY(add_value(run, first + index, prad_value_new(run->arena, PRAD_VALUE_NOTHING),
                               values));
        }
        PRAD_TRY(prad_bank_maps(run->runtime, run->bank, &run->scene, region, run->columns, count,
                                run->error));
        PRAD_TRY(prad_parallel_for(&takers, NULL, count, hand_over, run, run->error));
    }
    return PRAD_OK;
}

static prad_status execute(execution *run, prad_value *values) {
    const prad_extractor_request *request = run->request;
    prad_pyradiomics_case *work = &run->work;
    const bool wants_maps = request->take_map != NULL;
    const char *mask_hash = NULL;
    prad_volume mask;
    PRAD_TRY(
        prad_mask_check_headers(&request->mask->placing, &request->image->placing, run->error));
    PRAD_TRY(as_stored(work->arena, request->image, &work->image));
    PRAD_TRY(as_stored(work->arena, request->mask, &mask));
    PRAD_TRY(prad_extractor_read_mask(request, &mask, work, &mask_hash, run->error));
    PRAD_TRY(prad_pyradiomics_prepare(work, run->error));
    PRAD_TRY(prad_pyradiomics_check_size(work, run->error));
    if (work->parameters->settings.has_diagnostics) {
        PRAD_TRY(prad_extractor_diagnose(run->arena, request, work, mask_hash, values));
    }
    const prad_pyradiomics_request wanted = {wants_maps, &work->grid, &work->kept.box};
    PRAD_TRY(prad_pyradiomics_bank(work->arena, work->parameters, &wanted, &run->bank, &run->names,
                                   &work->notes, run->error));
    PRAD_TRY(prad_pyradiomics_scene(work, run->bank, wants_maps, &run->scene));
    return wants_maps ? add_maps(run, values) : add_features(run, values);
}

prad_status prad_extractor_execute(prad_arena *arena, const prad_runtime *runtime,
                                   const prad_extractor_request *request, prad_value *values,
                                   prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    execution run = {arena, runtime, request,
                     .work = {&scratch, request->parameters, runtime->isa,
                              .type = prad_pyradiomics_type(request->image)},
                     .error = error};
    const prad_status status = execute(&run, values);
    for (size_t index = 0; index < run.work.notes.count; index++) {
        PRAD_TRY(PRAD_NOTE(arena, notes, "%s", run.work.notes.items[index]));
    }
    return status;
}
