#include "io/series_join.h"

#include "io/payload.h"

#include <math.h>
#include <string.h>

/* Of the least voxel size. Positions that were rounded to two decimals stay below it. */
static const double ROUNDING_SHARE = 0.05;
/* At a T2 of 100 ms this changes the signal by 1%. */
static const double BEARABLE_ECHO_GAP_MS = 1;
static const double ROUNDING_ECHO_GAP_MS = 0.01;
/* About that of the prostate at 3 T, and the same 1% of the signal as for echoes. */
static const double T1_MS = 1600;
static const double BEARABLE_RECOVERY_RATIO = 1.01;

typedef struct number_range {
    double least;
    double greatest;
} number_range;

/* Passes over NaN. */
static number_range range_of(const prad_numbers *numbers) {
    number_range range = {NAN, NAN};
    for (size_t index = 0; index < numbers->count; index++) {
        range.least = fmin(range.least, numbers->items[index]);
        range.greatest = fmax(range.greatest, numbers->items[index]);
    }
    return range;
}

prad_status prad_series_check_weighting(prad_arena *arena, const char *name,
                                        const prad_volume *series, prad_texts *notes,
                                        prad_error *error) {
    const number_range b_values = range_of(&series->b_values);
    const number_range echoes = range_of(&series->echo_times_ms);
    const double gap = echoes.greatest - echoes.least;
    if (!(b_values.greatest > b_values.least && gap > ROUNDING_ECHO_GAP_MS)) {
        return PRAD_OK;
    }
    if (gap <= BEARABLE_ECHO_GAP_MS) {
        return PRAD_NOTE(arena, notes,
                         "%s: the echo times differ slightly, from %g to %g ms. A diffusion fit "
                         "treats them as equal",
                         name, echoes.least, echoes.greatest);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "%s: the b-values were scanned with different echo times, from %g to %g ms, "
                     "so a fit would mistake T2 decay for diffusion. Use only volumes that share "
                     "one echo time",
                     name, echoes.least, echoes.greatest);
}

static const char *describe_grid(prad_arena *arena, const prad_grid *grid) {
    const prad_affine *affine = &grid->index_to_world;
    return prad_arena_format(
        arena, "%d × %d × %d voxels of %.4g × %.4g × %.4g mm from (%.2f, %.2f, %.2f)",
        grid->size[0], grid->size[1], grid->size[2], prad_grid_spacing_mm(grid, 0),
        prad_grid_spacing_mm(grid, 1), prad_grid_spacing_mm(grid, 2), affine->rows[0][3],
        affine->rows[1][3], affine->rows[2][3]);
}

static prad_status check_grid(const prad_texts *paths, const prad_volume *parts, size_t index,
                              prad_error *error) {
    const prad_grid *first = &parts[0].grid;
    const prad_grid *grid = &parts[index].grid;
    const double finest = prad_geometry_finest_mm(first);
    const double gap = prad_geometry_gap_mm(first, &grid->index_to_world);
    if (memcmp(first->size, grid->size, sizeof grid->size) == 0 && gap <= ROUNDING_SHARE * finest) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    const char *own = describe_grid(&scratch, grid);
    const char *other = describe_grid(&scratch, first);
    PRAD_TRY(prad_arena_status(&scratch));
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "%s: its grid, %s, is not that of %s, %s; like voxels lie up to %.2f mm "
                     "apart. Join only parts that share a grid",
                     paths->items[index], own, paths->items[0], other, gap);
}

static prad_status check_part(const prad_texts *paths, const prad_volume *parts, size_t index,
                              prad_error *error) {
    const prad_volume *part = &parts[index];
    PRAD_TRY(check_grid(paths, parts, index, error));
    if ((part->b_values.count == 0) != (parts[0].b_values.count == 0)) {
        const size_t lacking = part->b_values.count == 0 ? index : 0;
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it has no b-values, whereas %s has. Give them in a .bval file of the "
                         "same name, or leave this part out",
                         paths->items[lacking], paths->items[index - lacking]);
    }
    const prad_numbers *lists[] = {&part->b_values, &part->echo_times_ms};
    for (size_t list = 0; list < PRAD_COUNT_OF(lists); list++) {
        if (lists[list]->count != 0 && lists[list]->count != part->frames) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: it has %zu volumes and %zu %s. Give one for each volume",
                             paths->items[index], part->frames, lists[list]->count,
                             list == 0 ? "b-values" : "echo times");
        }
    }
    return PRAD_OK;
}

/* A longer repetition time lets more of the signal recover, which a fit cannot tell from less
 * decay. */
static prad_status check_recovery(const char *name, const prad_volume *series,
                                  const prad_volume *parts, size_t count, prad_error *error) {
    const number_range b_values = range_of(&series->b_values);
    const number_range echoes = range_of(&series->echo_times_ms);
    number_range times = {NAN, NAN};
    for (const prad_volume *part = parts; part < parts + count; part++) {
        const double time = part->repetition_time_ms > 0 ? part->repetition_time_ms : NAN;
        times = (number_range){fmin(times.least, time), fmax(times.greatest, time)};
    }
    const double ratio = expm1(-times.greatest / T1_MS) / expm1(-times.least / T1_MS);
    const bool decays =
        b_values.greatest > b_values.least || echoes.greatest - echoes.least > BEARABLE_ECHO_GAP_MS;
    if (decays && ratio > BEARABLE_RECOVERY_RATIO) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: the parts were scanned with different repetition times, from %g to "
                         "%g ms, which changes the signal by about %.0f%% and would bias a fit. "
                         "Join only parts that share one",
                         name, times.least, times.greatest, 100 * (ratio - 1));
    }
    return PRAD_OK;
}

/* What a part does not know is NaN. */
static prad_status append(prad_arena *arena, const prad_numbers *own, size_t frames,
                          prad_numbers *all) {
    for (size_t frame = 0; frame < frames; frame++) {
        PRAD_GROW(arena, all->items, all->count);
        all->items[all->count++] = own->count == frames ? own->items[frame] : NAN;
    }
    return PRAD_OK;
}

static void drop_unless_complete(prad_numbers *numbers, bool must_rise) {
    for (size_t index = 0; index < numbers->count; index++) {
        if (isnan(numbers->items[index]) ||
            (must_rise && index > 0 && numbers->items[index] <= numbers->items[index - 1])) {
            *numbers = (prad_numbers){0};
        }
    }
}

prad_status prad_series_check_size(const char *name, double bytes, prad_error *error) {
    if (bytes > (double)PRAD_IMAGE_BYTE_LIMIT) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: together the parts are past the limit of %zu MiB. Join fewer of them",
                         name, PRAD_IMAGE_BYTE_LIMIT >> 20);
    }
    return PRAD_OK;
}

/* Parts that are stored alike stay so. Others become doubles, which hold them all. */
static prad_status join_voxels(prad_arena *arena, const char *name, const prad_volume *parts,
                               size_t count, prad_volume *series, prad_error *error) {
    bool are_alike = true;
    for (const prad_volume *part = parts; part < parts + count; part++) {
        are_alike &= part->type == parts->type && part->slope == parts->slope &&
                     part->intercept == parts->intercept;
    }
    series->type = are_alike ? parts->type : PRAD_FLOAT64;
    series->slope = are_alike ? parts->slope : 1;
    series->intercept = are_alike ? parts->intercept : 0;
    const prad_box whole = prad_grid_box(&series->grid);
    const size_t frame_bytes = prad_box_count(&whole) * prad_voxel_size(series->type);
    PRAD_TRY(prad_series_check_size(name, (double)series->frames * (double)frame_bytes, error));
    PRAD_ASSIGN_OR_RETURN(series->voxels, prad_arena_unset(arena, series->frames, frame_bytes));
    size_t frame = 0;
    for (const prad_volume *part = parts; part < parts + count; frame += part++->frames) {
        void *target = (char *)series->voxels + frame * frame_bytes;
        if (are_alike) {
            memcpy(target, part->voxels, part->frames * frame_bytes);
        } else {
            prad_volume_values(part, 0, part->frames * prad_box_count(&whole), target);
        }
    }
    return PRAD_OK;
}

static prad_status note_join(prad_arena *arena, const char *name, const prad_volume *series,
                             prad_texts *notes) {
    const number_range echoes = range_of(&series->echo_times_ms);
    prad_text note = {.arena = arena};
    prad_text_add_format(&note, "%s: joined into a series of %zu volumes", name, series->frames);
    if (echoes.greatest > echoes.least) {
        prad_text_add_format(&note, " with echo times of %g to %g ms", echoes.least,
                             echoes.greatest);
    }
    prad_text_add_format(
        &note, ", on the assumption that they share their %srepetition time and receiver gain",
        series->echo_times_ms.count == 0 ? "echo time, " : "");
    PRAD_TRY(prad_arena_status(arena));
    return prad_texts_add(arena, notes, prad_text_get(&note));
}

prad_status prad_series_join(prad_arena *arena, const prad_texts *paths, const prad_volume *parts,
                             prad_volume *series, prad_texts *notes, prad_error *error) {
    *series = (prad_volume){.grid = parts->grid,
                            .storage = parts->storage,
                            .placing = parts->placing,
                            .repetition_time_ms = parts->repetition_time_ms,
                            .scanner = parts->scanner};
    for (size_t index = 0; index < paths->count; index++) {
        const prad_volume *part = &parts[index];
        PRAD_TRY(check_part(paths, parts, index, error));
        PRAD_TRY(append(arena, &part->b_values, part->frames, &series->b_values));
        PRAD_TRY(append(arena, &part->echo_times_ms, part->frames, &series->echo_times_ms));
        PRAD_TRY(append(arena, &part->times_s, part->frames, &series->times_s));
        series->frames += part->frames;
    }
    const char *name = prad_texts_join(arena, paths, 2);
    PRAD_TRY(prad_series_check_weighting(arena, name, series, notes, error));
    PRAD_TRY(check_recovery(name, series, parts, paths->count, error));
    drop_unless_complete(&series->b_values, false);
    drop_unless_complete(&series->echo_times_ms, false);
    drop_unless_complete(&series->times_s, true);
    PRAD_TRY(join_voxels(arena, name, parts, paths->count, series, error));
    return note_join(arena, name, series, notes);
}
