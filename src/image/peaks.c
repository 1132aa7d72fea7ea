#include "image/peaks.h"

#include "num/order.h"

typedef struct climb {
    const prad_patch *map;
    size_t *owner; /* Of each voxel: the climb that took it, from 1; or 0. */
    size_t number;
    size_t *taken; /* The voxels of all climbs, in the order of taking. */
    size_t count;
} climb;

static void take(climb *state, size_t offset) {
    state->owner[offset] = state->number;
    state->taken[state->count++] = offset;
}

/* Takes all that is connected to the peak and reaches `least`. False if it meets an earlier climb.
 */
static bool spread(climb *state, size_t peak, double least) {
    const prad_box *box = &state->map->box;
    bool is_apart = true;
    size_t next = state->count;
    state->number++;
    for (take(state, peak); next < state->count; next++) {
        int from[3];
        prad_box_voxel(box, state->taken[next], from);
        for (int way = 0; way < 27; way++) {
            const int x = from[0] + way % 3 - 1;
            const int y = from[1] + way / 3 % 3 - 1;
            const int z = from[2] + way / 9 - 1;
            if (!prad_box_contains(box, x, y, z)) {
                continue;
            }
            const size_t offset = prad_box_offset(box, x, y, z);
            const double value = state->map->values[offset];
            if (state->owner[offset] != 0) {
                is_apart &= state->owner[offset] == state->number;
            } else if (value > 0 && value >= least) {
                take(state, offset);
            }
        }
    }
    return is_apart;
}

/* The offsets of the positive voxels, from the highest down. */
static prad_status order_by_height(prad_arena *arena, const prad_patch *map, size_t **order,
                                   size_t *count) {
    const size_t voxels = prad_box_count(&map->box);
    size_t *offsets = NULL;
    double *depths = NULL;
    PRAD_NEW_UNSET(arena, offsets, voxels);
    PRAD_NEW_UNSET(arena, depths, voxels);
    *count = 0;
    for (size_t offset = 0; offset < voxels; offset++) {
        offsets[*count] = offset;
        depths[*count] = -map->values[offset];
        *count += map->values[offset] > 0;
    }
    PRAD_NEW(arena, *order, *count);
    PRAD_TRY(prad_sort_order(depths, *count, *order));
    for (size_t index = 0; index < *count; index++) {
        (*order)[index] = offsets[(*order)[index]];
    }
    return PRAD_OK;
}

prad_status prad_find_hills(prad_arena *arena, const prad_patch *map, double share,
                            prad_hills *hills) {
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    size_t count = 0;
    climb state = {.map = map};
    *hills = (prad_hills){0};
    PRAD_TRY(order_by_height(&scratch, map, &order, &count));
    PRAD_NEW(&scratch, state.owner, prad_box_count(&map->box));
    PRAD_NEW(arena, state.taken, count);
    for (const size_t *peak = order; peak < order + count; peak++) {
        const size_t first = state.count;
        const double height = map->values[*peak];
        if (state.owner[*peak] == 0 && spread(&state, *peak, share * height)) {
            PRAD_GROW(arena, hills->items, hills->count);
            prad_hill *hill = &hills->items[hills->count++];
            *hill = (prad_hill){
                .height = height, .count = state.count - first, .offsets = state.taken + first};
            prad_box_voxel(&map->box, *peak, hill->peak);
        }
    }
    return PRAD_OK;
}
