#include "image/objects.h"

#include "image/components.h"

#include <math.h>

/* About the piece's first pixel, in whole numbers, so that a symmetry is exact. */
typedef struct object_sums {
    int origin[2];
    double count, x, y, xx, xy, yy;
    double values;
    double straight_steps;
    double diagonal_steps;
} object_sums;

/* Flags the pixels that have a side outside the region, in the box and one pixel around it. */
static prad_status find_rim(prad_arena *arena, const prad_region *slice, const prad_pieces *pieces,
                            prad_region *rim) {
    const prad_box *box = &slice->box;
    *rim = (prad_region){.box = {{box->start[0] - 1, box->start[1] - 1, box->start[2]},
                                 {box->size[0] + 2, box->size[1] + 2, 1}}};
    PRAD_NEW(arena, rim->inside, prad_box_count(&rim->box));
    for (size_t index = 0; index < pieces->run_count; index++) {
        const int *first = pieces->runs[index].first;
        const int last = pieces->runs[index].length - 1;
        uint8_t *flags = rim->inside + prad_box_offset(&rim->box, first[0], first[1], first[2]);
        for (int x = 0; x <= last; x++) {
            flags[x] = x == 0 || x == last ||
                       !prad_region_contains(slice, first[0] + x, first[1] - 1, first[2]) ||
                       !prad_region_contains(slice, first[0] + x, first[1] + 1, first[2]);
        }
    }
    return PRAD_OK;
}

/* Benkrid and Crookes: a pixel's share of the outline follows from its neighbours on the rim. */
static void add_rim_pixel(const uint8_t *at, ptrdiff_t stride, object_sums *sums) {
    const int sides = at[-1] + at[1] + at[-stride] + at[stride];
    const int corners = at[-stride - 1] + at[-stride + 1] + at[stride - 1] + at[stride + 1];
    if ((sides == 2 || sides == 3) && corners <= 2) {
        sums->straight_steps += 1;
    } else if ((sides == 0 && corners == 2) || (sides == 1 && corners == 3)) {
        sums->diagonal_steps += 1;
    } else if (sides == 1 && (corners == 1 || corners == 2)) {
        sums->straight_steps += 0.5;
        sums->diagonal_steps += 0.5;
    }
}

static void add_run(const prad_piece_run *run, const prad_region *rim, const prad_patch *patch,
                    object_sums *sums) {
    const int *first = run->first;
    if (sums->count == 0) {
        *sums = (object_sums){.origin = {first[0], first[1]}};
    }
    const uint8_t *flags = rim->inside + prad_box_offset(&rim->box, first[0], first[1], first[2]);
    const double *values = prad_patch_row(patch, first[0], first[1], first[2]);
    const double y = first[1] - sums->origin[1];
    for (int index = 0; index < run->length; index++) {
        const double x = first[0] + index - sums->origin[0];
        sums->count += 1;
        sums->x += x;
        sums->y += y;
        sums->xx += x * x;
        sums->xy += x * y;
        sums->yy += y * y;
        sums->values += values[index];
        if (flags[index] != 0) {
            add_rim_pixel(flags + index, rim->box.size[0], sums);
        }
    }
}

static prad_object describe(const object_sums *sums) {
    const double count = sums->count;
    /* The covariances, times the count squared. */
    const double xx = count * sums->xx - sums->x * sums->x;
    const double xy = count * sums->xy - sums->x * sums->y;
    const double yy = count * sums->yy - sums->y * sums->y;
    const double gap = hypot(xx - yy, 2 * xy);
    const double major = (xx + yy + gap) / 2;
    const double minor = major > 0 ? fmax(xx * yy - xy * xy, 0) / major : 0;
    return (prad_object){
        .area = count,
        .centre = {sums->origin[0] + sums->x / count, sums->origin[1] + sums->y / count},
        .eccentricity = major > 0 ? sqrt(gap / major) : 0,
        .major_axis = 4 * sqrt(major) / count,
        .minor_axis = 4 * sqrt(minor) / count,
        .orientation = gap > 0 ? atan2(2 * xy + 0.0, yy - xx) / 2 : -M_PI_4,
        .perimeter = sums->straight_steps + M_SQRT2 * sums->diagonal_steps,
        .mean_value = sums->values / count,
    };
}

prad_status prad_objects_find(prad_arena *arena, const prad_region *slice, const prad_patch *patch,
                              prad_objects *objects) {
    PRAD_SCRATCH(scratch);
    prad_pieces pieces;
    prad_region rim;
    object_sums *sums = NULL;
    PRAD_TRY(prad_pieces_find(&scratch, slice, &pieces));
    PRAD_TRY(find_rim(&scratch, slice, &pieces, &rim));
    PRAD_NEW(&scratch, sums, pieces.count);
    for (size_t index = 0; index < pieces.run_count; index++) {
        add_run(&pieces.runs[index], &rim, patch, &sums[pieces.runs[index].piece]);
    }
    objects->count = pieces.count;
    PRAD_NEW(arena, objects->items, pieces.count);
    for (size_t piece = 0; piece < pieces.count; piece++) {
        objects->items[piece] = describe(&sums[piece]);
    }
    return PRAD_OK;
}
