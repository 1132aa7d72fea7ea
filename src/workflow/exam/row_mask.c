#include "workflow/exam/row_mask.h"

#include "image/resample.h"
#include "io/mask_match.h"

#include <math.h>
#include <string.h>

prad_status prad_view_open_file(prad_view *view, const char *cell, prad_column_kind kind,
                                prad_exam_file **file, prad_error *error) {
    PRAD_TRY(prad_exam_open(view->exam, cell, kind, file, error));
    for (size_t index = 0; index < (*file)->notes.count; index++) {
        PRAD_TRY(prad_texts_add(view->arena, &view->notes, (*file)->notes.items[index]));
    }
    return PRAD_OK;
}

/* Whether a pixel, counted as the files store them, is the same place in both. */
static bool share_pixels(const prad_volume *first, const prad_volume *second) {
    bool same = first->numbering == second->numbering;
    for (int axis = 0; axis < 3; axis++) {
        same &= first->grid.size[axis] == second->grid.size[axis] &&
                first->storage.shift[axis] == second->storage.shift[axis] &&
                first->storage.reversed[axis] == second->storage.reversed[axis];
        for (int term = 0; term < 4; term++) {
            same &= fabs(first->grid.index_to_world.rows[axis][term] -
                         second->grid.index_to_world.rows[axis][term]) < 1e-3;
        }
    }
    return same;
}

/* Shapes in a column for all images could have been drawn on any of the row's. */
static prad_status require_one_grid(prad_view *view, const prad_exam_file *shapes,
                                    const prad_column *column, prad_error *error) {
    const prad_cohort *cohort = view->exam->plan->cohort;
    for (const prad_role *role = cohort->roles; role < cohort->roles + cohort->table.column_count;
         role++) {
        const char *cell = prad_cell_if_given(role->column, view->row);
        if ((role->kind != PRAD_COLUMN_IMAGE && role->kind != PRAD_COLUMN_SERIES) ||
            *cell == '\0') {
            continue;
        }
        prad_exam_file *other = NULL;
        PRAD_TRY(prad_exam_open(view->exam, cell, role->kind, &other, error));
        if (!share_pixels(&other->volume, &view->file->volume)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: ImageJ shapes are in the pixels of one image, and those of %s "
                             "and %s differ. Say which they were drawn on by heading their column "
                             "as in %s_%s",
                             shapes->path, view->source->role->name, role->name, role->name,
                             prad_cohort_named(cohort, column->name)->name);
        }
    }
    return PRAD_OK;
}

static prad_status find_reference(prad_view *view, prad_mask_kind kind,
                                  const prad_exam_file *shapes, const prad_volume **reference,
                                  prad_error *error) {
    const prad_plan *plan = view->exam->plan;
    const prad_column *column = prad_plan_mask_column(plan, view->source, kind, view->row);
    if (column == plan->masks[kind]) {
        return require_one_grid(view, shapes, column, error);
    }
    const prad_role *image = prad_plan_mask_image(plan, column, kind);
    const char *cell = prad_cell_if_given(image != NULL ? image->column : NULL, view->row);
    if (image == NULL || *cell == '\0') {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: ImageJ shapes need the image that they were drawn on, and the row "
                         "has none for column '%s'. Add that image",
                         shapes->path, column->name);
    }
    prad_exam_file *file = NULL;
    PRAD_TRY(prad_exam_open(view->exam, cell, image->kind, &file, error));
    *reference = &file->volume;
    return PRAD_OK;
}

prad_status prad_row_mask_open(prad_view *view, prad_mask_kind kind, prad_row_mask *opened,
                               prad_error *error) {
    const char *cell = prad_plan_mask(view->exam->plan, view->source, kind, view->row);
    *opened = (prad_row_mask){0};
    if (*cell == '\0') {
        return PRAD_OK;
    }
    prad_exam_file *file = NULL;
    PRAD_TRY(prad_view_open_file(view, cell, PRAD_COLUMN_MASK, &file, error));
    *opened =
        (prad_row_mask){file->path, file->mask, &view->file->volume,
                        *prad_cell_if_given(view->source->own_masks[kind], view->row) != '\0'};
    /* A shared mask lies on the T2w image, which a registered image need not share a frame with. */
    if (!opened->is_own && view->source->image->registration != PRAD_REGISTER_NONE) {
        opened->mask.placing.frame = 0;
    }
    if (file->mask.form == PRAD_MASK_SHAPES) {
        PRAD_TRY(find_reference(view, kind, file, &opened->reference, error));
        const prad_plan *plan = view->exam->plan;
        opened->is_own =
            opened->reference == &view->file->volume &&
            prad_plan_mask_column(plan, view->source, kind, view->row) != plan->masks[kind];
    }
    return PRAD_OK;
}

prad_status prad_row_zones_open(prad_view *view, prad_row_mask *opened, prad_error *error) {
    PRAD_TRY(prad_row_mask_open(view, PRAD_MASK_ZONES, opened, error));
    return prad_row_mask_blame(
        view, opened, prad_mask_check_zones(&opened->mask, opened->reference, error), error);
}

prad_status prad_row_mask_region(const prad_view *view, const prad_row_mask *opened,
                                 prad_region *region, prad_texts *notes, prad_error *error) {
    PRAD_TRY(prad_mask_region(view->arena, &opened->mask, opened->reference, region, notes, error));
    region->grid = prad_grid_moved(&region->grid, opened->is_own ? &view->to_anatomy : NULL);
    return PRAD_OK;
}

prad_status prad_row_mask_blame(const prad_view *view, const prad_row_mask *opened,
                                prad_status status, prad_error *error) {
    return status == PRAD_OK
               ? status
               : PRAD_FAIL_AT(error, status, "%s on %s", opened->path, view->file->path);
}
