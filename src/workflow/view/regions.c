/* Finding a row's lesion, gland and zone on an image. */
#include "workflow/exam/row_mask.h"

#include "image/resample.h"
#include "io/clinical.h"
#include "num/clamp.h"

#include <math.h>
#include <string.h>

/* A lesion that lies further outside its image than this is on the wrong image. */
static const double lesion_overhang_limit = 0.05;

prad_status prad_view_read_point(const prad_view *view, double coordinates[3], const double **point,
                                 prad_error *error) {
    const prad_column *const *columns = view->exam->plan->point;
    int given = 0;
    int numbers = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (*prad_cell_if_given(columns[axis], view->row) != '\0') {
            coordinates[axis] = columns[axis]->numbers[view->row];
            given++;
            numbers += isfinite(coordinates[axis]) != 0;
        }
    }
    *point = numbers == 3 ? coordinates : NULL;
    if (given > 0 && numbers < 3) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "x, y and z are '%s', '%s' and '%s'. Give three numbers, in LPS mm",
                         prad_cell(columns[0], view->row), prad_cell(columns[1], view->row),
                         prad_cell(columns[2], view->row));
    }
    return PRAD_OK;
}

static bool holds_point(const prad_region *region, const double *point) {
    const prad_affine to_index = prad_affine_invert(&region->grid.index_to_world);
    double index[3];
    prad_affine_apply(&to_index, point, index);
    int voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = (int)lround(prad_clamp(index[axis], -1, region->grid.size[axis]));
    }
    return prad_region_contains(region, voxel[0], voxel[1], voxel[2]);
}

/* Keeps the one segment that holds the point, apart from the gland and its zones. */
static prad_status choose_at_point(prad_row_mask *opened, const double *point, prad_error *error) {
    const prad_mask all = opened->mask;
    size_t holders = 0;
    for (size_t index = 0; index < all.count; index++) {
        PRAD_SCRATCH(scratch);
        const prad_mask one = prad_mask_only(&all, index);
        prad_region region;
        prad_texts unused = {0};
        if (prad_segment_is_anatomy(one.segments)) {
            continue;
        }
        PRAD_TRY(prad_mask_region(&scratch, &one, opened->reference, &region, &unused, error));
        if (holds_point(&region, point)) {
            opened->mask = ++holders == 1 ? one : all;
        }
    }
    return PRAD_OK;
}

static prad_status choose_lesion(prad_view *view, prad_row_mask *opened, const double *point,
                                 prad_error *error) {
    const prad_column *column = view->exam->plan->cohort->mask_label;
    const char *cell = prad_cell_if_given(column, view->row);
    prad_mask *mask = &opened->mask;
    if (strchr(cell, ',') != NULL && isfinite(column->numbers[view->row])) {
        PRAD_ASSIGN_OR_RETURN(cell,
                              prad_arena_format(view->arena, "%.10g", column->numbers[view->row]));
    }
    if (*cell != '\0') {
        return prad_mask_choose(view->arena, cell, mask, error);
    }
    if (point != NULL && mask->count > 1 && !mask->is_chosen) {
        PRAD_TRY(choose_at_point(opened, point, error));
    }
    /* In a label map, a point that lies on no label goes on to pick the nearest piece. */
    const bool is_label_map = mask->form == PRAD_MASK_LABEL_MAP;
    if (mask->count < 2 || mask->is_chosen || (point != NULL && is_label_map)) {
        return PRAD_OK;
    }
    if (is_label_map && view->exam->plan->rows_are_exams) {
        return PRAD_NOTE(view->arena, &view->notes,
                         "the mask holds %zu labels, shown together. For features, say which is "
                         "the lesion in a mask_label column",
                         mask->count);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "the mask holds %zu %s: %s. Say which is this lesion in a mask_label column",
                     mask->count, is_label_map ? "labels" : "segments",
                     prad_mask_describe(view->arena, mask));
}

static prad_status lesion_from_mask(prad_view *view, prad_row_mask *opened, const double *point,
                                    prad_error *error) {
    prad_region drawn;
    PRAD_TRY(choose_lesion(view, opened, point, error));
    PRAD_TRY(prad_row_mask_region(view, opened, &drawn, &view->notes, error));
    PRAD_TRY(prad_region_pick_piece(view->arena, point, &drawn, &view->notes, error));
    const double threshold = view->source->image->mask_threshold;
    if (threshold == 0 || prad_grids_match(&view->grid, &view->stored)) {
        return prad_region_place(view->arena, &drawn, &view->grid, lesion_overhang_limit,
                                 &view->lesion, &view->notes, error);
    }
    PRAD_TRY(prad_region_place(view->arena, &drawn, &view->stored, lesion_overhang_limit,
                               &view->drawn, &view->notes, error));
    PRAD_TRY(
        prad_region_interpolate(view->arena, &view->drawn, &view->grid, threshold, &view->lesion));
    return view->lesion.count > 0 || drawn.count == 0
               ? PRAD_OK
               : PRAD_NOTE(view->arena, &view->notes,
                           "the outline's %zu voxels fill no resampled voxel to the mask_threshold",
                           drawn.count);
}

prad_status prad_view_find_lesion(prad_view *view, const double *point, prad_error *error) {
    const prad_plan *plan = view->exam->plan;
    prad_row_mask opened;
    PRAD_TRY(prad_row_mask_open(view, PRAD_MASK_LESION, &opened, error));
    if (opened.path != NULL) {
        return prad_row_mask_blame(view, &opened, lesion_from_mask(view, &opened, point, error),
                                   error);
    }
    if (point == NULL && plan->rows_are_exams) {
        return prad_texts_add(view->arena, &view->notes,
                              "the row has neither a lesion mask nor a point");
    }
    if (point == NULL) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the row has neither a lesion mask nor a point. Fill in one of them");
    }
    if (view->source->image->needs_outline) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the model measures outlines, and the row has only a point. Give a "
                         "lesion_mask, or train on points");
    }
    /* Where a square is to follow, the disc only tells the zone. */
    prad_texts unused = {0};
    prad_texts *notes = plan->extraction.square.pixels > 0 ? &unused : &view->notes;
    if (plan->masks[PRAD_MASK_LESION] != NULL) {
        PRAD_TRY(prad_texts_add(view->arena, notes,
                                "there is no mask, so the region is a disc around the point"));
    }
    const prad_status status =
        prad_region_disc(view->arena, &view->grid, point, plan->extraction.disc_radius_mm,
                         &view->lesion, notes, error);
    return status == PRAD_OK ? status : PRAD_FAIL_AT(error, status, "%s", view->file->path);
}

/* Segments of a gland or zones mask. On a grid that the recipe made, it is no news that they were
 * drawn on another. */
static prad_status place_anatomy(prad_view *view, const prad_row_mask *opened,
                                 const prad_grid *grid, prad_region *placed, prad_texts *notes,
                                 prad_error *error) {
    prad_texts unused = {0};
    const bool is_news =
        !view->exam->plan->is_of_voxels && prad_grids_match(grid, &view->file->volume.grid);
    PRAD_TRY(prad_row_mask_region(view, opened, placed, notes, error));
    return prad_region_place(view->arena, placed, grid, 1, placed, is_news ? notes : &unused,
                             error);
}

prad_status prad_view_gland_on(prad_view *view, const prad_grid *grid, prad_region *gland,
                               prad_error *error) {
    prad_row_mask opened;
    prad_texts notes = {0};
    *gland = (prad_region){0};
    PRAD_TRY(prad_row_mask_open(view, PRAD_MASK_GLAND, &opened, error));
    if (opened.path == NULL) {
        PRAD_TRY(prad_row_mask_open(view, PRAD_MASK_ZONES, &opened, error));
    }
    if (opened.path == NULL) {
        return PRAD_OK;
    }
    prad_status status = prad_mask_choose_gland(view->arena, &opened.mask, error);
    if (status == PRAD_OK) {
        status = place_anatomy(view, &opened, grid, gland, &notes, error);
    }
    PRAD_TRY(prad_row_mask_blame(view, &opened, status, error));
    for (size_t index = 0; index < notes.count; index++) {
        PRAD_TRY(PRAD_NOTE(view->arena, &view->notes, "gland: %s", notes.items[index]));
    }
    return PRAD_OK;
}

static prad_status find_zone(prad_view *view, const prad_row_mask *opened, const char **zone,
                             size_t *segment, prad_error *error) {
    const prad_mask *mask = &opened->mask;
    size_t zones = 0;
    size_t most = 0;
    for (size_t index = 0; index < mask->count; index++) {
        const char *name = prad_mask_zone(mask, index);
        if (name == NULL) {
            continue;
        }
        prad_row_mask one = *opened;
        one.mask = prad_mask_only(mask, index);
        prad_region region;
        prad_texts unused = {0};
        PRAD_TRY(place_anatomy(view, &one, &view->outline.grid, &region, &unused, error));
        const size_t shared = prad_regions_overlap(&view->outline, &region);
        *zone = shared > most ? name : *zone;
        *segment = shared > most ? index : *segment;
        most = shared > most ? shared : most;
        zones++;
    }
    if (zones == 0 && mask->form != PRAD_MASK_LABEL_MAP) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "none of %s is named as a zone. Name the zones PZ and TZ, or give this "
                         "file as gland_mask",
                         prad_mask_describe(view->arena, mask));
    }
    /* Where one zone alone was outlined, the rest of the lesion lies in some other. */
    *zone = zones == 1 && 2 * most <= view->outline.count ? "" : *zone;
    return PRAD_OK;
}

/* Leaves that zone alone in the mask. */
static prad_status open_zone(prad_view *view, prad_row_mask *opened, const char **zone,
                             prad_error *error) {
    size_t segment = 0;
    *zone = "";
    PRAD_TRY(prad_row_zones_open(view, opened, error));
    if (opened->path == NULL) {
        return PRAD_OK;
    }
    PRAD_TRY(
        prad_row_mask_blame(view, opened, find_zone(view, opened, zone, &segment, error), error));
    opened->mask = **zone != '\0' ? prad_mask_only(&opened->mask, segment) : opened->mask;
    return PRAD_OK;
}

prad_status prad_view_zone(prad_view *view, const char **zone, prad_error *error) {
    prad_row_mask opened;
    return open_zone(view, &opened, zone, error);
}

prad_status prad_view_zone_region(prad_view *view, prad_region *zone, prad_error *error) {
    prad_row_mask opened;
    const char *name = NULL;
    prad_texts unused = {0};
    *zone = (prad_region){0};
    PRAD_TRY(open_zone(view, &opened, &name, error));
    return *name != '\0' ? place_anatomy(view, &opened, &view->grid, zone, &unused, error)
                         : PRAD_OK;
}

prad_status prad_row_needs_image(prad_exam *exam, const prad_source *source, size_t row,
                                 bool *is_needed) {
    const prad_plan *plan = exam->plan;
    const prad_texts *zones = &source->needed_zones;
    const char *zone =
        prad_zone_parse(prad_cell_if_given(prad_cohort_column(plan->cohort, "zone"), row));
    for (size_t image = 0;
         zones->count > 0 && zone == NULL && image < plan->extraction.images.count; image++) {
        PRAD_SCRATCH(scratch);
        prad_view view;
        prad_error ignored;
        const char *found = "";
        prad_status status =
            prad_view_open(&scratch, exam, &plan->sources[image], row, &view, &ignored);
        status = status == PRAD_OK ? prad_view_zone(&view, &found, &ignored) : status;
        PRAD_TRY(status == PRAD_ERROR_MEMORY ? status : PRAD_OK);
        zone = status == PRAD_OK ? prad_zone_parse(found) : NULL;
    }
    *is_needed = zones->count == 0 || zone == NULL || prad_texts_has(zones, zone);
    return PRAD_OK;
}
