#include "io/map_file.h"

#include "codec/gzip_runs.h"
#include "io/nifti.h"

#include <math.h>
#include <string.h>

enum {
    WORDS_AT_ONCE = 4096
};

/* Numbers from 1 in the region, and 0 elsewhere. */
static prad_status number_voxels(prad_arena *arena, const prad_region *region, uint32_t **numbers) {
    const prad_box whole = prad_grid_box(&region->grid);
    const prad_box *box = &region->box;
    const uint8_t *inside = region->inside;
    uint32_t count = 0;
    PRAD_NEW(arena, *numbers, prad_box_count(&whole));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            uint32_t *row = *numbers + prad_box_offset(&whole, box->start[0], y, z);
            for (int x = 0; x < box->size[0]; x++) {
                row[x] = *inside++ != 0 ? ++count : 0;
            }
        }
    }
    return PRAD_OK;
}

static prad_status find_stretches(prad_arena *arena, const uint32_t *numbers, size_t total,
                                  prad_map_form *form) {
    for (size_t voxel = 0; voxel < total;) {
        PRAD_GROW(arena, form->stretches, form->stretch_count);
        prad_map_stretch *stretch = &form->stretches[form->stretch_count++];
        for (; voxel < total && numbers[voxel] == 0; voxel++) {
            stretch->blank++;
        }
        for (; voxel < total && numbers[voxel] != 0; voxel++) {
            form->order[form->count++] = numbers[voxel] - 1;
            stretch->filled++;
        }
    }
    /* Deflate's longest match takes 13 bits for 258 bytes. */
    form->expected_bytes = 1024 + 4 * form->count + 32 * form->stretch_count + total / 32;
    return PRAD_OK;
}

/* A map that holds its voxels' numbers in place of floats is encoded once, to see where each goes.
 */
prad_status prad_map_form_create(prad_arena *arena, const prad_volume *image,
                                 const prad_region *region, prad_map_form *form) {
    PRAD_SCRATCH(scratch);
    uint32_t *numbers = NULL;
    PRAD_TRY(number_voxels(&scratch, region, &numbers));
    const prad_volume map = {.grid = image->grid,
                             .storage = image->storage,
                             .frames = 1,
                             .type = PRAD_FLOAT32,
                             .voxels = numbers,
                             .slope = 1};
    prad_bytes encoded;
    PRAD_TRY(prad_nifti_encode(&scratch, &map, &encoded));
    const prad_box whole = prad_grid_box(&image->grid);
    const size_t total = prad_box_count(&whole);
    *form = (prad_map_form){.header.size = encoded.size - total * sizeof *numbers};
    PRAD_ASSIGN_OR_RETURN(form->header.data,
                          prad_arena_copy_text(arena, encoded.data, form->header.size));
    PRAD_NEW_UNSET(arena, form->order, region->count);
    return find_stretches(arena, (const uint32_t *)(encoded.data + form->header.size), total, form);
}

void prad_map_spread(const prad_map_form *form, const float *values, float *voxels) {
    const uint32_t *order = form->order;
    for (size_t index = 0; index < form->stretch_count; index++) {
        const prad_map_stretch stretch = form->stretches[index];
        for (size_t voxel = 0; voxel < stretch.blank; voxel++) {
            *voxels++ = NAN;
        }
        for (size_t voxel = 0; voxel < stretch.filled; voxel++) {
            *voxels++ = values[*order++];
        }
    }
}

static const uint32_t not_a_number = 0x7FC00000;

static void add_values(prad_gzip_runs *stream, const float *values, const uint32_t *order,
                       size_t count) {
    uint32_t stored[WORDS_AT_ONCE];
    for (size_t done = 0; done < count; done += WORDS_AT_ONCE) {
        const size_t length = count - done < WORDS_AT_ONCE ? count - done : WORDS_AT_ONCE;
        for (size_t index = 0; index < length; index++) {
            const float value = values[order[done + index]];
            memcpy(&stored[index], &value, sizeof value);
            /* NaN has many forms, and the file is to be the same on every machine. */
            stored[index] = isnan(value) ? not_a_number : stored[index];
        }
        prad_gzip_runs_add(stream, stored, length * sizeof *stored);
    }
}

prad_status prad_map_write(const char *path, const prad_map_form *form, const float *values,
                           prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_gzip_runs stream = prad_gzip_runs_start(&scratch, form->expected_bytes);
    prad_gzip_runs_add(&stream, form->header.data, form->header.size);
    const uint32_t *order = form->order;
    for (size_t index = 0; index < form->stretch_count; index++) {
        const prad_map_stretch stretch = form->stretches[index];
        prad_gzip_runs_repeat(&stream, not_a_number, stretch.blank);
        add_values(&stream, values, order, stretch.filled);
        order += stretch.filled;
    }
    prad_gzip_runs_finish(&stream);
    PRAD_TRY(prad_arena_status(&scratch));
    return prad_file_write(path, stream.packed.bytes, stream.packed.length, error);
}
