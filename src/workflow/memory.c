#include "workflow/memory.h"

#include "io/storage_order.h"

#include <string.h>

const prad_image *prad_job_held_image(const prad_job *job, const char *name) {
    const prad_memory *memory = job->options->memory;
    for (size_t index = 0; name != NULL && memory != NULL && index < memory->image_count; index++) {
        if (strcmp(memory->images[index].name, name) == 0) {
            return &memory->images[index];
        }
    }
    return NULL;
}

prad_status prad_job_read_volume(prad_job *job, const char *name, prad_volume_use use,
                                 prad_volume *volume, prad_texts *notes) {
    const prad_image *held = prad_job_held_image(job, name);
    if (held != NULL) {
        return prad_held_read(job->arena, held, use, volume, notes, job->error);
    }
    prad_texts paths;
    PRAD_TRY(prad_paths_resolve(job->arena, ".", name, &paths));
    return prad_volume_read(job->arena, &paths, use, volume, notes, job->error);
}

prad_status prad_job_open_input(prad_job *job, const char *name, prad_column_kind kind,
                                prad_exam_file **file) {
    if (prad_job_held_image(job, name) == NULL) {
        static const prad_input_recipe no_defaults;
        const prad_plan plan = {.folder = ".", .input = &no_defaults};
        return prad_exam_open(&(prad_exam){.arena = job->arena, .plan = &plan}, name, kind, file,
                              job->error);
    }
    PRAD_NEW(job->arena, *file, 1);
    prad_exam_file *opened = *file;
    opened->path = name;
    opened->kind = kind;
    PRAD_TRY(prad_job_read_volume(job, name,
                                  kind == PRAD_COLUMN_SERIES ? PRAD_USE_SERIES : PRAD_USE_IMAGE,
                                  &opened->volume, &opened->notes));
    return kind == PRAD_COLUMN_MASK
               ? prad_mask_of_labels(job->arena, name, &opened->volume, &opened->mask, job->error)
               : PRAD_OK;
}

prad_status prad_job_open_mask(prad_job *job, const char *name, prad_exam_file **file) {
    const char *segment = job->options->segment;
    PRAD_TRY(prad_job_open_input(job, name, PRAD_COLUMN_MASK, file));
    return segment == NULL
               ? PRAD_OK
               : prad_blame(name, prad_mask_choose(job->arena, segment, &(*file)->mask, job->error),
                            job->error);
}

prad_status prad_job_rooms_for_maps(prad_job *job, const prad_volume *image,
                                    const prad_texts *names, float ***rooms) {
    if (!prad_job_takes_maps(job)) {
        return PRAD_OK;
    }
    /* With no frames there is nothing to copy, and only the grid is turned. */
    const prad_grid stored = prad_volume_to_storage(
        &(prad_volume){.grid = image->grid, .storage = image->storage}, NULL);
    const prad_stated_grid stated = prad_stated_grid_of(&stored, 3);
    prad_image map = prad_held_describe(&stated, PRAD_FLOAT32);
    PRAD_NEW(job->arena, *rooms, names->count);
    for (size_t index = 0; index < names->count; index++) {
        map.name = names->items[index];
        PRAD_ASSIGN_OR_RETURN((*rooms)[index],
                              job->options->memory->room_for_map(job->options->listener, &map));
    }
    return PRAD_OK;
}
