/* The driver of maps for region families whose parts make images on grids of their own. */
#include "features/map_column.h"
#include "features/stage.h"

typedef struct image_mapping {
    const prad_stage *stage;
    const prad_region *voxels;
    prad_region finite;
    const prad_map_column *columns;
    size_t count;
} image_mapping;

typedef struct image_taker {
    prad_map_taker taker;
    const image_mapping *work;
    size_t part;
} image_taker;

static void clear_missing(const image_mapping *work, const prad_map_column *column) {
    const prad_box *box = &work->voxels->box;
    const uint8_t *inside = work->voxels->inside;
    size_t place = 0;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++, place += *inside++) {
                if (*inside != 0 && !prad_region_contains(&work->finite, x, y, z)) {
                    prad_column_clear(column, place, place + 1);
                }
            }
        }
    }
}

static prad_status take_image(const prad_map_taker *taker, size_t output, const prad_patch *map) {
    const image_taker *own = (const image_taker *)taker;
    const image_mapping *work = own->work;
    for (size_t index = 0; index < work->count && prad_box_count(&map->box) > 0; index++) {
        const prad_feature *feature = &work->stage->bank->features[work->columns[index].feature];
        if (feature->part == own->part && feature->output == output) {
            PRAD_TRY(prad_column_interpolate(&work->columns[index], map, work->voxels));
            if (work->finite.count < work->voxels->count) {
                clear_missing(work, &work->columns[index]);
            }
        }
    }
    return PRAD_OK;
}

static prad_status map_inner(const image_mapping *work, size_t number, const prad_runtime *runtime,
                             prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_bank *bank = work->stage->bank;
    const prad_bank_part *part = &bank->parts.items[number];
    prad_map_column *own = NULL;
    size_t count = 0;
    PRAD_NEW(&scratch, own, work->count);
    for (size_t index = 0; index < work->count; index++) {
        const prad_feature *feature = &bank->features[work->columns[index].feature];
        own[count] = work->columns[index];
        own[count].feature = feature->output;
        count += feature->part == number;
    }
    const prad_region_job job = {.scratch = &scratch,
                                 .plan = part->outline.plan,
                                 .patch = &work->stage->scene.patch,
                                 .scene = work->stage->given,
                                 .runtime = runtime,
                                 .error = error};
    return count > 0 ? part->family->compute_maps(&job, work->voxels, own, count) : PRAD_OK;
}

static prad_status map_part(void *shared, size_t number, const prad_runtime *runtime,
                            prad_error *error) {
    PRAD_SCRATCH(scratch);
    const image_mapping *work = shared;
    const prad_bank *bank = work->stage->bank;
    const prad_bank_part *part = &bank->parts.items[number];
    if (part->outline.inner != NULL) {
        return map_inner(work, number, runtime, error);
    }
    const image_taker taker = {{.take_image = take_image}, work, number};
    bool *wanted = NULL;
    bool wants_any = false;
    PRAD_NEW(&scratch, wanted, 2 * part->outline.output_count);
    for (size_t index = 0; index < work->count && part->outline.is_image; index++) {
        const prad_feature *feature = &bank->features[work->columns[index].feature];
        if (feature->part == number) {
            wanted[feature->output] = wants_any = true;
            prad_column_clear(&work->columns[index], 0, work->voxels->count);
        }
    }
    if (!wants_any || work->finite.count == 0) {
        return PRAD_OK;
    }
    prad_region_job job = {.scratch = &scratch,
                           .isa = runtime->isa,
                           .region = &work->finite,
                           .gland = &(prad_region){.count = 0},
                           .wanted = wanted,
                           .wanted_in_gland = wanted + part->outline.output_count,
                           .taker = &taker.taker,
                           .error = error};
    return prad_stage_compute_region(work->stage, part, &job);
}

prad_status prad_stage_map_images(const prad_runtime *runtime, const prad_stage *stage,
                                  const prad_region *voxels, const prad_map_column *columns,
                                  size_t count, prad_error *error) {
    PRAD_SCRATCH(scratch);
    image_mapping work = {.stage = stage, .voxels = voxels, .columns = columns, .count = count};
    PRAD_TRY(prad_region_finite(&scratch, voxels, stage->original, &work.finite));
    return prad_parallel_for(runtime, NULL, stage->bank->parts.count, map_part, &work, error);
}
