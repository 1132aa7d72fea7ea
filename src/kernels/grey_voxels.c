#include "kernels/grey_voxels.h"

#include "kernels/lane_sum.h"

/* As many voxels as a vector holds of the 32-bit results. */
#define VOXELS (2 * LANES)

typedef uint16_t levels __attribute__((vector_size(VOXELS * sizeof(uint16_t))));
typedef uint32_t numbers __attribute__((vector_size(VOXELS * sizeof(uint32_t))));

VECTOR_INLINE levels levels_at(const uint16_t *first) {
    levels loaded;
    memcpy(&loaded, first, sizeof loaded);
    return loaded;
}

VECTOR_INLINE numbers widened(levels narrow) {
    return __builtin_convertvector(narrow, numbers);
}

VECTOR_INLINE void store_numbers(uint32_t *first, numbers stored) {
    memcpy(first, &stored, sizeof stored);
}

/* Visits the voxels a vector at a time, with `here` in the crop and `voxel` in the list. The last
 * vector of a stretch overhangs it, and what it writes there the next stretch overwrites. */
#define EACH_VECTOR(voxels, here, voxel)                                                           \
    for (size_t stretch = 0, done = 0; stretch < (voxels)->stretch_count;                          \
         done += (voxels)->stretches[stretch++].length)                                            \
        for (size_t here = (voxels)->stretches[stretch].start, (voxel) = done,                     \
                    end = done + (voxels)->stretches[stretch].length;                              \
             (voxel) < end; (here) += VOXELS, (voxel) += VOXELS)

static void pair(const prad_voxel_list *voxels, ptrdiff_t offset, bool is_sorted, uint16_t *rows,
                 uint32_t *columns) {
    const uint16_t *crop = voxels->crop;
    const uint16_t may_swap = is_sorted ? UINT16_MAX : 0;
    EACH_VECTOR(voxels, here, voxel) {
        const levels own = levels_at(crop + here);
        const levels other = levels_at(crop + here + offset);
        const levels swap = (own ^ other) & (levels)(other < own) & may_swap;
        const levels row = own ^ swap;
        memcpy(rows + voxel, &row, sizeof row);
        store_numbers(columns + voxel, widened(other ^ swap));
    }
}

static void end_runs_in_rows(const prad_voxel_list *voxels, uint32_t *columns) {
    for (size_t stretch = 0; stretch < voxels->stretch_count; stretch++) {
        const uint16_t *level = voxels->crop + voxels->stretches[stretch].start;
        uint32_t length = 0;
        for (const uint16_t *end = level + voxels->stretches[stretch].length; level < end;
             level++) {
            const uint32_t goes_on = -(uint32_t)(level[0] == level[1]);
            *columns++ = ++length & ~goes_on;
            length &= goes_on;
        }
    }
}

/* Any other direction comes from an earlier row, so a row's voxels do not wait for each other. */
static void end_runs(const prad_voxel_list *voxels, ptrdiff_t offset, uint16_t *lengths,
                     uint32_t *columns) {
    if (offset == 1) {
        end_runs_in_rows(voxels, columns);
        return;
    }
    const uint16_t *crop = voxels->crop;
    EACH_VECTOR(voxels, here, voxel) {
        const levels own = levels_at(crop + here);
        const levels continues = (levels)(own == levels_at(crop + here - offset));
        const levels length = (levels_at(lengths + here - offset) & continues) + 1;
        memcpy(lengths + here, &length, sizeof length);
        store_numbers(columns + voxel,
                      widened(length & (levels)(own != levels_at(crop + here + offset))));
    }
}

static void link_equals(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                        uint32_t *links) {
    const uint16_t *crop = voxels->crop;
    EACH_VECTOR(voxels, here, voxel) {
        const levels own = levels_at(crop + here);
        levels bits = {0};
        for (size_t index = count; index-- > 0;) {
            bits += bits - (levels)(own == levels_at(crop + here + offsets[index]));
        }
        store_numbers(links + voxel, widened(bits));
    }
}

static void depend(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                   uint16_t tolerance, uint32_t *columns) {
    const uint16_t *crop = voxels->crop;
    EACH_VECTOR(voxels, here, voxel) {
        /* The lowest level that counts is at least 1, and anything below it wraps around. */
        const levels own = levels_at(crop + here);
        const levels lowest = ((own - tolerance - 1) & (levels)(own > tolerance)) + 1;
        const levels width = own + tolerance - lowest;
        levels found = {0};
        for (size_t index = 0; index < count; index++) {
            found -= (levels)(levels_at(crop + here + offsets[index]) - lowest <= width);
            found -= (levels)(levels_at(crop + here - offsets[index]) - lowest <= width);
        }
        store_numbers(columns + voxel, widened(found + 1));
    }
}

static void surround(const prad_voxel_list *voxels, const ptrdiff_t *offsets, size_t count,
                     uint32_t *counts, uint32_t *totals) {
    const uint16_t *crop = voxels->crop;
    EACH_VECTOR(voxels, here, voxel) {
        levels found = {0};
        numbers total = {0};
        for (size_t index = 0; index < count; index++) {
            const levels ahead = levels_at(crop + here + offsets[index]);
            const levels behind = levels_at(crop + here - offsets[index]);
            found -= (levels)(ahead != 0) + (levels)(behind != 0);
            total += widened(ahead + behind);
        }
        store_numbers(counts + voxel, widened(found));
        store_numbers(totals + voxel, total);
    }
}

static void last_cell(const uint16_t *rows, const uint32_t *columns, size_t count,
                      uint32_t last[2]) {
    uint16_t row = 0;
    uint32_t column = 0;
    for (size_t index = 0; index < count; index++) {
        row = rows[index] > row ? rows[index] : row;
        column = columns[index] > column ? columns[index] : column;
    }
    last[0] = row;
    last[1] = column;
}

/* Neighbours often share a cell and would wait for each other, so four parts take turns. */
static void count_cells(const uint16_t *rows, const uint32_t *columns, size_t count, uint32_t width,
                        uint32_t *table) {
    enum {
        TURNS = 4,
        BLOCK = 64
    };
    const size_t part = count / TURNS / BLOCK * BLOCK;
    for (size_t first = 0; first < part; first += BLOCK) {
        uint32_t places[TURNS][BLOCK];
        for (size_t turn = 0; turn < TURNS; turn++) {
            const size_t start = first + turn * part;
            for (size_t index = 0; index < BLOCK; index++) {
                places[turn][index] = rows[start + index] * width + columns[start + index];
            }
        }
        for (size_t index = 0; index < BLOCK; index++) {
            for (size_t turn = 0; turn < TURNS; turn++) {
                table[places[turn][index]]++;
            }
        }
    }
    for (size_t index = TURNS * part; index < count; index++) {
        table[rows[index] * width + columns[index]]++;
    }
}

static double entropy(const double *weights, size_t count, double total) {
    static const double places[PRAD_MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    vector parts[PARTS] = {0};
    for (size_t first = 0; first < count; first += PRAD_MOST_LANES) {
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const vector share = vector_load(weights + first + part * LANES) / total;
            const vector_mask counts =
                (vector_load(places + part * LANES) < (double)(count - first)) & (share > 1e-300);
            const vector held = vector_select(counts, share, vector_of(1));
            parts[part] -= held * vector_log(held);
        }
    }
    return vector_total(parts) * 1.4426950408889634;
}

PRAD_DEFINE_KERNELS(grey_voxels) = {
    .pair = pair,
    .end_runs = end_runs,
    .link = link_equals,
    .depend = depend,
    .surround = surround,
    .last_cell = last_cell,
    .count = count_cells,
    .entropy = entropy,
};
