#include "workflow/view/exam_view.h"

#include "workflow/exam/row_mask.h"

#include <math.h>
#include <string.h>

typedef bool segment_choice(const prad_mask *mask, size_t index);

static bool is_peripheral(const prad_mask *mask, size_t index) {
    return prad_mask_zone(mask, index) != NULL && strcmp(prad_mask_zone(mask, index), "PZ") == 0;
}

static bool is_inner(const prad_mask *mask, size_t index) {
    return prad_mask_zone(mask, index) != NULL && !is_peripheral(mask, index);
}

static bool is_cancer(const prad_mask *mask, size_t index) {
    return mask->is_chosen || !prad_segment_is_anatomy(&mask->segments[index]);
}

/* Leaves the chosen segments in `opened`, and places them together. */
static prad_status place_chosen(prad_view *view, prad_row_mask *opened, segment_choice *choice,
                                double overhang_limit, prad_region *region, prad_error *error) {
    const prad_mask all = opened->mask;
    prad_mask *chosen = &opened->mask;
    chosen->count = 0;
    PRAD_NEW(view->arena, chosen->segments, all.count);
    for (size_t index = 0; index < all.count; index++) {
        if (choice(&all, index)) {
            chosen->segments[chosen->count++] = all.segments[index];
        }
    }
    *region = (prad_region){.grid = view->grid};
    if (chosen->count == 0) {
        return PRAD_OK;
    }
    prad_texts unused = {0};
    prad_status status = prad_row_mask_region(view, opened, region, &view->notes, error);
    if (status == PRAD_OK) {
        status = prad_region_place(view->arena, region, &view->grid, overhang_limit, region,
                                   &unused, error);
    }
    return prad_row_mask_blame(view, opened, status, error);
}

/* The voxels of `whole` that are in `part`, or those that are not. */
static prad_status divide(prad_arena *arena, const prad_region *whole, const prad_region *part,
                          bool is_within, prad_region *region) {
    const prad_box *box = &whole->box;
    PRAD_SCRATCH(scratch);
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(box));
    size_t voxel = 0;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++, voxel++) {
                flags[voxel] =
                    whole->inside[voxel] != 0 && prad_region_contains(part, x, y, z) == is_within;
            }
        }
    }
    return prad_region_from_flags(arena, &whole->grid, box, flags, region);
}

prad_status prad_exam_view_find_zones(prad_view *view, prad_exam_view *whole, prad_error *error) {
    prad_row_mask all;
    whole->peripheral = whole->transition = (prad_region){.grid = whole->grid};
    PRAD_TRY(prad_row_zones_open(view, &all, error));
    prad_row_mask opened = all;
    prad_region drawn;
    PRAD_TRY(place_chosen(view, &opened, is_inner, 1, &drawn, error));
    const bool is_transition = drawn.count > 0;
    if (!is_transition) {
        opened = all;
        PRAD_TRY(place_chosen(view, &opened, is_peripheral, 1, &drawn, error));
    }
    if (drawn.count == 0) {
        return all.path == NULL ? PRAD_OK
                                : PRAD_NOTE(view->arena, &view->notes,
                                            "%s has no zone on this image. Label the PZ 1 and the "
                                            "TZ 2, or name them so",
                                            all.path);
    }
    PRAD_TRY(divide(view->arena, &whole->gland, &drawn, is_transition, &whole->transition));
    return divide(view->arena, &whole->gland, &drawn, !is_transition, &whole->peripheral);
}

static prad_status find_cancer(prad_view *view, prad_exam_view *whole, prad_error *error) {
    /* Cancer that lies wholly off the image must not pass for an exam with none. */
    const double overhang_limit = 0.5;
    prad_row_mask opened;
    PRAD_TRY(prad_row_mask_open(view, PRAD_MASK_LESION, &opened, error));
    PRAD_TRY(place_chosen(view, &opened, is_cancer, overhang_limit, &whole->cancer, error));
    whole->has_cancer_mask = opened.path != NULL;
    for (size_t index = 0; index < opened.mask.count; index++) {
        whole->highest_label = fmax(whole->highest_label, opened.mask.segments[index].label);
    }
    return PRAD_OK;
}

prad_status prad_exam_view_cancer_on(const prad_exam_view *whole, const prad_grid *grid,
                                     prad_region *cancer, prad_error *error) {
    prad_view view = whole->views[prad_extraction_reference(&whole->views->exam->plan->extraction)];
    prad_exam_view moved = {0};
    view.grid = *grid;
    view.notes = (prad_texts){0};
    PRAD_TRY(find_cancer(&view, &moved, error));
    *cancer = moved.cancer;
    return PRAD_OK;
}

prad_status prad_exam_view_open(prad_arena *arena, prad_exam *exam, size_t row,
                                prad_exam_view *whole, prad_error *error) {
    const prad_plan *plan = exam->plan;
    const size_t count = plan->extraction.images.count;
    *whole = (prad_exam_view){0};
    PRAD_NEW(arena, whole->views, count);
    for (size_t image = 0; image < count; image++) {
        PRAD_TRY(prad_view_open_image(arena, exam, &plan->sources[image], row, &whole->views[image],
                                      error));
    }
    prad_view *view = &whole->views[prad_extraction_reference(&plan->extraction)];
    whole->grid = view->grid;
    whole->reference = &view->file->volume;
    whole->reference_grid = view->stored;
    PRAD_TRY(prad_view_gland(view, &whole->gland, error));
    if (whole->gland.count == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: no gland lies on this image. Give a gland_mask or zones_mask that "
                         "does",
                         view->file->path);
    }
    PRAD_TRY(prad_exam_view_find_zones(view, whole, error));
    PRAD_TRY(find_cancer(view, whole, error));
    for (prad_view *each = whole->views; each < whole->views + count; each++) {
        each->grid = whole->grid;
        each->lesion = each->outline = whole->cancer;
        each->has_foreign_grid = each != view;
    }
    return PRAD_OK;
}
