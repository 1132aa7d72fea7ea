/* Settling the grid on which features see an image. */
#include "image/extent.h"
#include "image/resample.h"
#include "num/clamp.h"
#include "workflow/exam/row_mask.h"
#include "workflow/view/correction.h"

#include <math.h>

/* Two gigabytes as doubles. */
static const double most_resampled_voxels = 1 << 28;

prad_status prad_view_open_image(prad_arena *arena, prad_exam *exam, const prad_source *source,
                                 size_t row, prad_view *view, prad_error *error) {
    *view = (prad_view){
        .arena = arena, .exam = exam, .source = source, .row = row, .to_anatomy = PRAD_IDENTITY};
    const char *cell = prad_cell_if_given(source->role->column, row);
    if (*cell == '\0') {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "column '%s' names no file. Fill it in, or leave %s out with --images",
                         source->role->column->name, source->image->name);
    }
    PRAD_TRY(prad_view_open_file(view, cell, source->role->kind, &view->file, error));
    view->grid = view->stored = view->file->volume.grid;
    PRAD_TRY(prad_view_align(view, error));
    const prad_numbers *spacing = &source->image->spacing_mm;
    view->grid =
        spacing->count > 0 ? prad_grid_at_spacing(&view->stored, spacing->items) : view->stored;
    view->lesion.grid = view->outline.grid = view->grid;
    const int *size = view->grid.size;
    if (spacing->count > 0 && (double)size[0] * size[1] * size[2] > most_resampled_voxels) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: resampled, it would have %d by %d by %d voxels, past the limit of "
                         "%.0f. Check its voxel size, or choose a larger spacing_mm",
                         view->file->path, size[0], size[1], size[2], most_resampled_voxels);
    }
    return PRAD_OK;
}

/* One slice with pixels of the square's size, one of them on `centre`. It covers the image too, so
 * that windows and pictures see what lies around the square. */
static prad_grid grid_around(const prad_grid *stored, const prad_square *square,
                             const double centre[3], prad_box *box) {
    prad_affine to_stored = PRAD_IDENTITY;
    prad_grid grid = {.size[2] = 1};
    *box = (prad_box){.size = {square->pixels, square->pixels, 1}};
    for (int axis = 0; axis < 2; axis++) {
        const double step = square->pixel_mm / prad_grid_spacing_mm(stored, axis);
        const double half = (square->pixels - 1) / 2.0;
        const double most = PRAD_SQUARE_LIMIT;
        const double before = prad_clamp(floor(centre[axis] / step - half), 0, most);
        const double after =
            prad_clamp(floor((stored->size[axis] - 1 - centre[axis]) / step - half), 0, most);
        box->start[axis] = (int)before;
        grid.size[axis] = (int)(before + after) + square->pixels;
        to_stored.rows[axis][axis] = step;
        to_stored.rows[axis][3] = centre[axis] - (before + half) * step;
    }
    const double slice = floor(centre[2] + 0.5 + prad_rounding_in_voxels(stored, 2));
    to_stored.rows[2][3] = prad_clamp(slice, 0, stored->size[2] - 1);
    grid.index_to_world = prad_affine_compose(&stored->index_to_world, &to_stored);
    return grid;
}

static prad_status take_square(prad_view *view, const double *point_mm) {
    double centre_mm[3];
    double centre[3];
    prad_region_centre(&view->outline, centre);
    prad_affine_apply(&view->outline.grid.index_to_world, centre, centre_mm);
    const prad_affine to_index = prad_affine_invert(&view->stored.index_to_world);
    prad_affine_apply(&to_index, point_mm != NULL ? point_mm : centre_mm, centre);
    prad_box box;
    view->grid = grid_around(&view->stored, &view->exam->plan->extraction.square, centre, &box);
    PRAD_TRY(prad_region_of_box(view->arena, &view->grid, &box, &view->lesion));
    const prad_affine to_stored = prad_grid_index_map(&view->grid, &view->stored);
    const prad_extent reach = prad_extent_of_box(&to_stored, &box, 0);
    bool overruns = false;
    for (int axis = 0; axis < 2; axis++) {
        overruns |= reach.low[axis] < -0.5 || reach.high[axis] > view->stored.size[axis] - 0.5;
    }
    return overruns ? prad_texts_add(view->arena, &view->notes,
                                     "the square overruns the image, whose edge pixels fill it")
                    : PRAD_OK;
}

prad_status prad_view_open(prad_arena *arena, prad_exam *exam, const prad_source *source,
                           size_t row, prad_view *view, prad_error *error) {
    double coordinates[3];
    const double *point = NULL;
    PRAD_TRY(prad_view_open_image(arena, exam, source, row, view, error));
    PRAD_TRY(prad_view_read_point(view, coordinates, &point, error));
    PRAD_TRY(prad_view_find_lesion(view, point, error));
    view->outline = view->lesion;
    return exam->plan->extraction.square.pixels > 0 && view->outline.count > 0
               ? take_square(view, point)
               : PRAD_OK;
}
