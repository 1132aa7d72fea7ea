#include "io/storage_order.h"

#include <math.h>
#include <string.h>

/* A copy of a constant size is one instruction, so the loops are compiled once per voxel size. */
#define SIZED_INLINE static inline __attribute__((always_inline))
#define CALL_WITH_SIZE(function, size, ...)                                                        \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                      \
     : (size) == 8 ? function(8, __VA_ARGS__)                                                      \
                   : function((size), __VA_ARGS__))

/* In each run of `length` items, swaps the first with the last, and so on inwards. */
SIZED_INLINE void reverse_runs(size_t size, char *data, size_t length, size_t runs) {
    for (size_t run = 0; run < runs; run++, data += length * size) {
        for (size_t item = 0; item < length / 2; item++) {
            char *restrict front = data + item * size;
            char *restrict back = data + (length - 1 - item) * size;
            for (size_t byte = 0; byte < size; byte++) {
                const char kept = front[byte];
                front[byte] = back[byte];
                back[byte] = kept;
            }
        }
    }
}

SIZED_INLINE void reverse_bytes(size_t size, char *items, size_t count) {
    reverse_runs(1, items, size, count);
}

void prad_swap_bytes(void *items, size_t count, size_t size) {
    CALL_WITH_SIZE(reverse_bytes, size, items, count);
}

static size_t voxel_count(const prad_volume *volume) {
    const prad_box whole = prad_grid_box(&volume->grid);
    return prad_box_count(&whole) * volume->frames;
}

/* Reverses the axes that `storage` names, in a volume whose axes are in storage order. */
static void reverse_axes(prad_volume *volume) {
    size_t step = prad_voxel_size(volume->type);
    size_t runs = voxel_count(volume);
    for (int axis = 0; axis < 3; axis++) {
        const size_t length = (size_t)volume->grid.size[axis];
        runs /= length;
        if (volume->storage.reversed[axis]) {
            CALL_WITH_SIZE(reverse_runs, step, volume->voxels, length, runs);
            for (int row = 0; row < 3; row++) {
                double *entries = volume->grid.index_to_world.rows[row];
                entries[3] += entries[axis] * (double)(length - 1);
                entries[axis] = -entries[axis];
            }
        }
        step *= length;
    }
}

SIZED_INLINE void gather_frame(size_t size, char *restrict target, const char *restrict source,
                               const int lengths[3], const size_t steps[3]) {
    for (size_t z = 0; z < (size_t)lengths[2]; z++) {
        for (size_t y = 0; y < (size_t)lengths[1]; y++) {
            const char *row = source + (z * steps[2] + y * steps[1]) * size;
            for (size_t x = 0; x < (size_t)lengths[0]; x++, target += size) {
                memcpy(target, row + x * steps[0] * size, size);
            }
        }
    }
}

/* Moves the voxels to `target`, with the volume's axis source_axis[i] as axis i. */
static void permute_axes(prad_volume *volume, const int source_axis[3], char *target) {
    const prad_grid old = volume->grid;
    const size_t old_steps[3] = {1, (size_t)old.size[0], (size_t)old.size[0] * (size_t)old.size[1]};
    size_t steps[3];
    for (int axis = 0; axis < 3; axis++) {
        steps[axis] = old_steps[source_axis[axis]];
        volume->grid.size[axis] = old.size[source_axis[axis]];
        for (int row = 0; row < 3; row++) {
            volume->grid.index_to_world.rows[row][axis] =
                old.index_to_world.rows[row][source_axis[axis]];
        }
    }
    const size_t size = prad_voxel_size(volume->type);
    const size_t frame_size = old_steps[2] * (size_t)old.size[2] * size;
    for (size_t frame = 0; frame < volume->frames; frame++) {
        CALL_WITH_SIZE(gather_frame, size, target + frame * frame_size,
                       (const char *)volume->voxels + frame * frame_size, volume->grid.size, steps);
    }
    volume->voxels = target;
}

/* A stretch at a time, so that the source stays in the cache while every frame takes its share. */
SIZED_INLINE void deal_runs(size_t size, char *restrict target, const char *restrict source,
                            size_t runs, size_t frames) {
    const size_t stretch = 512;
    for (size_t first = 0; first < runs; first += stretch) {
        const size_t end = first + stretch < runs ? first + stretch : runs;
        for (size_t frame = 0; frame < frames; frame++) {
            for (size_t run = first; run < end; run++) {
                memcpy(target + (frame * runs + run) * size, source + (run * frames + frame) * size,
                       size);
            }
        }
    }
}

prad_status prad_volume_separate_frames(prad_arena *arena, prad_volume *volume, int axes_after) {
    size_t runs = 1;
    for (int axis = 3 - axes_after; axis < 3; axis++) {
        runs *= (size_t)volume->grid.size[axis];
    }
    if (runs == 1 || volume->frames == 1) {
        return PRAD_OK;
    }
    const size_t bytes = voxel_count(volume) * prad_voxel_size(volume->type);
    const size_t run_size = bytes / runs / volume->frames;
    char *target = NULL;
    PRAD_NEW_UNSET(arena, target, bytes);
    CALL_WITH_SIZE(deal_runs, run_size, target, volume->voxels, runs, volume->frames);
    volume->voxels = target;
    return PRAD_OK;
}

/* The cosine between a stored axis and a direction of the patient. The directions are turned by a
 * hair, so that neither rounding nor the storage order decides for slices at exactly 45 degrees. */
static double cosine(const prad_grid *grid, int axis, int direction) {
    static const double directions[3][3] = {{1, 1e-3, 3e-4}, {-1e-3, 1, 6e-4}, {-3e-4, -6e-4, 1}};
    double product = 0;
    for (int row = 0; row < 3; row++) {
        product += grid->index_to_world.rows[row][axis] * directions[direction][row];
    }
    return product / prad_grid_spacing_mm(grid, axis);
}

/* The stored axes that run nearest to left, posterior and superior. */
static const int *nearest_axes(const prad_grid *grid) {
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int *best = orders[0];
    double best_agreement = 0;
    for (size_t order = 0; order < PRAD_COUNT_OF(orders); order++) {
        double agreement = 0;
        for (int direction = 0; direction < 3; direction++) {
            agreement += fabs(cosine(grid, orders[order][direction], direction));
        }
        if (agreement > best_agreement) {
            best_agreement = agreement;
            best = orders[order];
        }
    }
    return best;
}

bool prad_grid_has_reversed_axis(const prad_grid *grid) {
    const int *stored_axis = nearest_axes(grid);
    return cosine(grid, stored_axis[0], 0) < 0 || cosine(grid, stored_axis[1], 1) < 0 ||
           cosine(grid, stored_axis[2], 2) < 0;
}

prad_status prad_volume_to_lps(prad_arena *arena, prad_volume *volume) {
    volume->placing.stored = volume->grid;
    const int *stored_axis = nearest_axes(&volume->grid);
    for (int direction = 0; direction < 3; direction++) {
        const int axis = stored_axis[direction];
        volume->storage.shift[axis] = (direction - axis + 3) % 3;
        volume->storage.reversed[axis] = cosine(&volume->grid, axis, direction) < 0;
    }
    reverse_axes(volume);
    if (stored_axis[0] != 0 || stored_axis[1] != 1) {
        char *target = NULL;
        PRAD_NEW_UNSET(arena, target, voxel_count(volume) * prad_voxel_size(volume->type));
        permute_axes(volume, stored_axis, target);
    }
    return PRAD_OK;
}

prad_grid prad_volume_to_storage(const prad_volume *volume, void *stored) {
    const int *shift = volume->storage.shift;
    const int grid_axis[3] = {shift[0] % 3, (1 + shift[1]) % 3, (2 + shift[2]) % 3};
    prad_volume copy = *volume;
    permute_axes(&copy, grid_axis, stored);
    reverse_axes(&copy);
    return copy.grid;
}
