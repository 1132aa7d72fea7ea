/* Outlines in several pieces: noting them, and picking one by a point. */
#include "image/outline.h"

#include "data/distance.h"
#include "image/components.h"
#include "num/order.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NAMED = 6
};

/* A point is marked by eye, and often on another sequence than the mask was drawn on. */
static const double REACH_MM = 5;

/* The number of voxels in each piece, rising. */
static prad_status measure_pieces(prad_arena *arena, const prad_pieces *all, prad_numbers *sizes) {
    PRAD_NEW(arena, sizes->items, all->count);
    sizes->count = all->count;
    for (size_t index = 0; index < all->run_count; index++) {
        sizes->items[all->runs[index].piece] += all->runs[index].length;
    }
    prad_sort(sizes->items, sizes->count);
    return PRAD_OK;
}

static prad_status note_pieces(prad_arena *arena, const prad_numbers *sizes, const char *outcome,
                               prad_texts *notes) {
    if (sizes->count < 2) {
        return PRAD_OK;
    }
    prad_text note = {.arena = arena};
    prad_text_add_format(&note, "the outline has %zu separate pieces, of ", sizes->count);
    for (size_t index = 0; index < sizes->count && index < MOST_NAMED; index++) {
        prad_text_add_format(&note, "%s%.0f",
                             index == 0                 ? ""
                             : index + 1 < sizes->count ? ", "
                                                        : " and ",
                             sizes->items[sizes->count - 1 - index]);
    }
    prad_text_add_format(&note, "%s voxels. %s", sizes->count > MOST_NAMED ? " and fewer" : "",
                         outcome);
    PRAD_TRY(prad_arena_status(arena));
    return prad_texts_add(arena, notes, prad_text_get(&note));
}

/* The run nearest to a point, and the distance to the surface of its voxels. */
static size_t nearest_run(const prad_pieces *all, const prad_grid *grid, const double point_mm[3],
                          double *distance_mm) {
    const prad_affine world_to_index = prad_affine_invert(&grid->index_to_world);
    double point[3];
    prad_affine_apply(&world_to_index, point_mm, point);
    size_t nearest = 0;
    *distance_mm = INFINITY;
    for (size_t index = 0; index < all->run_count; index++) {
        const prad_piece_run *each = &all->runs[index];
        double closest[3];
        for (int axis = 0; axis < 3; axis++) {
            const double low = each->first[axis] - 0.5;
            closest[axis] = fmin(fmax(point[axis], low), low + (axis == 0 ? each->length : 1));
        }
        double closest_mm[3];
        prad_affine_apply(&grid->index_to_world, closest, closest_mm);
        const double distance = prad_distance(closest_mm, point_mm);
        if (distance < *distance_mm) {
            *distance_mm = distance;
            nearest = index;
        }
    }
    return nearest;
}

static prad_status keep_piece(prad_arena *arena, const prad_pieces *all, size_t piece,
                              prad_region *region) {
    PRAD_SCRATCH(scratch);
    const prad_region whole = *region;
    uint8_t *flags = NULL;
    PRAD_NEW(&scratch, flags, prad_box_count(&whole.box));
    for (size_t index = 0; index < all->run_count; index++) {
        const int *first = all->runs[index].first;
        if (all->runs[index].piece == piece) {
            memset(flags + prad_box_offset(&whole.box, first[0], first[1], first[2]), 1,
                   (size_t)all->runs[index].length);
        }
    }
    return prad_region_from_flags(arena, &whole.grid, &whole.box, flags, region);
}

prad_status prad_region_pick_piece(prad_arena *arena, const double *point_mm, prad_region *region,
                                   prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_pieces all;
    prad_numbers sizes = {0};
    PRAD_TRY(prad_pieces_find(&scratch, region, &all));
    if (all.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(measure_pieces(&scratch, &all, &sizes));
    if (point_mm == NULL) {
        return note_pieces(arena, &sizes, "All are used", notes);
    }
    double distance_mm = 0;
    const size_t nearest = nearest_run(&all, &region->grid, point_mm, &distance_mm);
    if (distance_mm > REACH_MM) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the point (%g, %g, %g) is %.1f mm from the nearest piece of the mask, "
                         "past the limit of %g mm. Check that it is in LPS millimetres; from RAS, "
                         "change the signs of x and y",
                         point_mm[0], point_mm[1], point_mm[2], distance_mm, REACH_MM);
    }
    PRAD_TRY(keep_piece(arena, &all, all.runs[nearest].piece, region));
    const char *outcome = NULL;
    PRAD_ASSIGN_OR_RETURN(
        outcome, prad_arena_format(&scratch, "The point picks that of %zu", region->count));
    return note_pieces(arena, &sizes, outcome, notes);
}
