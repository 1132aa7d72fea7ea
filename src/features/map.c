/* The driver of local families over any voxels: many features' values at each, slice by slice. */
#include "features/map_column.h"
#include "features/sites.h"
#include "features/stage.h"

#include "base/sort.h"
#include "kernels/dispatch.h"

#include <math.h>

typedef struct mapping {
    prad_stage stage;
    const prad_region *voxels;
    size_t *row_starts; /* By row of the voxels' box: how many voxels come before it. */
    const prad_map_column *columns;
    size_t *order; /* Of the columns, by part. */
    /* Where each part's columns start in that order; one more item holds their end. */
    PRAD_LIST_OF(size_t) groups;
    bool *is_needed;      /* By support. */
    prad_demand *demands; /* By support. */
} mapping;

/* A support's windows in one slice, and the place in a column of each run's first value. */
typedef struct placed_windows {
    prad_windows windows;
    size_t *places;
} placed_windows;

typedef struct mapped_slice {
    const mapping *work;
    prad_stage_slice planes;
    size_t first; /* The slice's part of a column. */
    size_t end;
    placed_windows *supports;
    PRAD_LIST_OF(size_t) missing; /* The places of the voxels that are not finite. */
} mapped_slice;

static size_t row_number(const prad_box *box, int y, int z) {
    return (size_t)(z - box->start[2]) * (size_t)box->size[1] + (size_t)(y - box->start[1]);
}

static size_t count_set(const uint8_t *flags, int count) {
    unsigned set = 0;
    for (int index = 0; index < count; index++) {
        set += flags[index];
    }
    return set;
}

static prad_status place_windows(prad_arena *arena, const mapping *work, int z, int side,
                                 placed_windows *placed) {
    const prad_box *box = &work->voxels->box;
    PRAD_TRY(prad_windows_of_slice(arena, work->voxels, z, side, &placed->windows));
    PRAD_NEW_UNSET(arena, placed->places, placed->windows.run_count);
    const prad_pixel_run *runs = placed->windows.runs;
    for (size_t index = 0; index < placed->windows.run_count; index++) {
        const prad_pixel_run run = runs[index];
        if (index > 0 && runs[index - 1].y == run.y) {
            placed->places[index] = placed->places[index - 1] + (size_t)runs[index - 1].length;
        } else {
            const uint8_t *row =
                work->voxels->inside + prad_box_offset(box, box->start[0], run.y, z);
            placed->places[index] =
                work->row_starts[row_number(box, run.y, z)] + count_set(row, run.x - box->start[0]);
        }
    }
    return PRAD_OK;
}

static prad_status find_missing(prad_arena *arena, int z, mapped_slice *slice) {
    const prad_patch *patch = slice->work->stage.original;
    const prad_box *box = &slice->work->voxels->box;
    /* Filling makes a copy, unless it finds nothing to fill. */
    if (patch->values == slice->work->stage.scene.patch.values) {
        return PRAD_OK;
    }
    size_t place = slice->first;
    for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
        const double *row = prad_patch_row(patch, box->start[0], y, z);
        const uint8_t *inside =
            slice->work->voxels->inside + prad_box_offset(box, box->start[0], y, z);
        for (int x = 0; x < box->size[0]; place += inside[x++]) {
            if (inside[x] != 0 && !isfinite(row[x])) {
                PRAD_GROW(arena, slice->missing.items, slice->missing.count);
                slice->missing.items[slice->missing.count++] = place;
            }
        }
    }
    return PRAD_OK;
}

static void fill_column(const mapped_slice *slice, const placed_windows *placed,
                        const double *values, const prad_map_column *column) {
    size_t done = slice->first;
    if (placed->windows.count == slice->end - slice->first) {
        prad_column_store(column, done, values, placed->windows.count);
        done = slice->end;
    }
    for (size_t index = 0; index < placed->windows.run_count && done < slice->end; index++) {
        const size_t length = (size_t)placed->windows.runs[index].length;
        prad_column_clear(column, done, placed->places[index]);
        prad_column_store(column, placed->places[index], values, length);
        values += length;
        done = placed->places[index] + length;
    }
    prad_column_clear(column, done, slice->end);
    for (size_t index = 0; index < slice->missing.count; index++) {
        prad_column_clear(column, slice->missing.items[index], slice->missing.items[index] + 1);
    }
}

static const prad_feature *feature_of(const mapping *work, size_t column) {
    return &work->stage.bank->features[work->columns[column].feature];
}

static prad_status map_part(void *shared, size_t group, const prad_runtime *runtime,
                            prad_error *error) {
    PRAD_SCRATCH(scratch);
    const mapped_slice *slice = shared;
    const mapping *work = slice->work;
    const prad_bank *bank = work->stage.bank;
    const size_t *first = work->order + work->groups.items[group];
    const size_t *end = work->order + work->groups.items[group + 1];
    const prad_bank_part *part = &bank->parts.items[feature_of(work, *first)->part];
    double ***values = NULL;
    prad_window_request *requests = NULL;
    size_t count = 0;
    PRAD_NEW(&scratch, values, bank->supports.count);
    PRAD_NEW(&scratch, requests, bank->supports.count);
    for (const size_t *column = first; column < end; column++) {
        const prad_feature *feature = feature_of(work, *column);
        const prad_windows *windows = &slice->supports[feature->support].windows;
        if (values[feature->support] == NULL) {
            PRAD_NEW(&scratch, values[feature->support], part->outline.output_count);
            requests[count] = (prad_window_request){*windows, values[feature->support]};
            count += windows->count > 0;
        }
        if (values[feature->support][feature->output] == NULL) {
            PRAD_NEW_UNSET(&scratch, values[feature->support][feature->output],
                           prad_padded_to_lanes(windows->count) + PRAD_MOST_LANES);
        }
    }
    if (count > 0) {
        PRAD_TRY(prad_stage_compute(&work->stage, &slice->planes, part, runtime->isa, requests,
                                    count, error));
    }
    for (const size_t *column = first; column < end; column++) {
        const prad_feature *feature = feature_of(work, *column);
        fill_column(slice, &slice->supports[feature->support],
                    values[feature->support][feature->output], &work->columns[*column]);
    }
    return PRAD_OK;
}

static prad_status map_slice(void *shared, size_t index, const prad_runtime *runtime,
                             prad_error *error) {
    PRAD_SCRATCH(scratch);
    const mapping *work = shared;
    const prad_bank *bank = work->stage.bank;
    const size_t rows = (size_t)work->voxels->box.size[1];
    const int z = work->voxels->box.start[2] + (int)index;
    mapped_slice slice = {.work = work,
                          .first = work->row_starts[index * rows],
                          .end = work->row_starts[(index + 1) * rows]};
    prad_rectangle area = {0};
    bool is_confined = false;
    PRAD_NEW(&scratch, slice.supports, bank->supports.count);
    for (size_t support = 0; support < bank->supports.count; support++) {
        placed_windows *placed = &slice.supports[support];
        if (work->is_needed[support]) {
            PRAD_TRY(place_windows(&scratch, work, z, bank->supports.items[support].side, placed));
        }
        if (placed->windows.count > 0) {
            const int margin = work->demands[support].margin;
            const prad_rectangle read =
                prad_rectangle_widen(&placed->windows.cover, margin, margin);
            area = prad_rectangle_join(&area, &read);
            is_confined |= work->demands[support].is_confined;
        }
    }
    if (area.width > 0) {
        PRAD_TRY(prad_stage_cut(&scratch, &work->stage, z, &area, is_confined, &slice.planes));
    }
    PRAD_TRY(find_missing(&scratch, z, &slice));
    return prad_parallel_for(runtime, NULL, work->groups.count, map_part, &slice, error);
}

static bool is_local(const mapping *work, size_t column) {
    return work->stage.bank->parts.items[feature_of(work, column)->part].family->compute_slice !=
           NULL;
}

/* Those of local families come first. */
static int compare_parts(const void *shared, size_t first, size_t second) {
    const size_t one = is_local(shared, first) ? feature_of(shared, first)->part : SIZE_MAX;
    const size_t other = is_local(shared, second) ? feature_of(shared, second)->part : SIZE_MAX;
    return (one > other) - (one < other);
}

static prad_status group_columns(prad_arena *arena, size_t count, mapping *work) {
    const prad_bank *bank = work->stage.bank;
    PRAD_TRY(prad_sort_positions(arena, count, compare_parts, work, &work->order));
    PRAD_NEW(arena, work->groups.items, count + 1);
    PRAD_NEW(arena, work->is_needed, bank->supports.count);
    PRAD_NEW(arena, work->demands, bank->supports.count);
    size_t index = 0;
    for (; index < count && is_local(work, work->order[index]); index++) {
        const prad_feature *feature = feature_of(work, work->order[index]);
        work->is_needed[feature->support] = true;
        prad_demand_add(&work->demands[feature->support], &bank->parts.items[feature->part]);
        if (index == 0 || compare_parts(work, work->order[index - 1], work->order[index]) != 0) {
            work->groups.items[work->groups.count++] = index;
        }
    }
    work->groups.items[work->groups.count] = index;
    return PRAD_OK;
}

static prad_status count_rows(prad_arena *arena, mapping *work) {
    const int *size = work->voxels->box.size;
    const size_t rows = (size_t)size[1] * (size_t)size[2];
    PRAD_NEW(arena, work->row_starts, rows + 1);
    for (size_t row = 0; row < rows; row++) {
        work->row_starts[row + 1] =
            work->row_starts[row] +
            count_set(work->voxels->inside + row * (size_t)size[0], size[0]);
    }
    return PRAD_OK;
}

prad_status prad_bank_maps(const prad_runtime *runtime, const prad_bank *bank,
                           const prad_scene *scene, const prad_region *voxels,
                           const prad_map_column *columns, size_t count, prad_error *error) {
    for (size_t index = 0; index < count; index++) {
        if (!prad_bank_has_map(bank, columns[index].feature)) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "'%s' describes a whole region, so it has no map. Choose a feature of "
                             "windows or filters",
                             bank->names.items[columns[index].feature]);
        }
    }
    if (voxels->count == 0) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    mapping work = {.voxels = voxels, .columns = columns};
    PRAD_TRY(prad_stage_set(&scratch, bank, scene, &voxels->box, &work.stage, error));
    PRAD_TRY(group_columns(&scratch, count, &work));
    PRAD_TRY(count_rows(&scratch, &work));
    if (work.groups.items[work.groups.count] < count) {
        PRAD_TRY(prad_stage_map_images(runtime, &work.stage, voxels, columns, count, error));
    }
    return prad_parallel_for(runtime, NULL, (size_t)voxels->box.size[2], map_slice, &work, error);
}
