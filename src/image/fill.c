#include "image/fill.h"

#include "image/padding.h"

#include <math.h>
#include <stdint.h>

typedef struct slice_search {
    const double *values; /* The box's first pixel, in rows that are `stride` apart. */
    ptrdiff_t stride;
    int width;
    int height;
    int radius;
    int *gaps; /* Rows from each pixel to the nearest finite one of its column, or radius + 1. */
} slice_search;

static const double *row_of(const prad_patch *patch, const prad_box *box, int y, int z) {
    return prad_patch_row(patch, box->start[0], box->start[1] + y, box->start[2] + z);
}

static bool is_complete(const prad_patch *patch, const prad_box *box) {
    int64_t missing = 0;
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            const double *row = row_of(patch, box, y, z);
            for (int x = 0; x < box->size[0]; x++) {
                missing |= !isfinite(row[x]);
            }
        }
    }
    return missing == 0;
}

static void measure_columns(const slice_search *slice) {
    const ptrdiff_t width = slice->width;
    for (int y = 0; y < slice->height; y++) {
        int *gaps = slice->gaps + y * width;
        for (int x = 0; x < width; x++) {
            const int above =
                y > 0 && gaps[x - width] < slice->radius ? gaps[x - width] : slice->radius;
            gaps[x] = isfinite(slice->values[y * slice->stride + x]) ? 0 : above + 1;
        }
    }
    for (ptrdiff_t pixel = (slice->height - 1) * width; pixel-- > 0;) {
        const int below = slice->gaps[pixel + width] + 1;
        slice->gaps[pixel] = below < slice->gaps[pixel] ? below : slice->gaps[pixel];
    }
}

/* The finite pixels that are nearest so far. */
typedef struct nearest {
    int squared_distance;
    double least;
    double greatest;
} nearest;

static void search_column(const slice_search *slice, int column, int y, int across,
                          nearest *found) {
    if (column < 0 || column >= slice->width) {
        return;
    }
    const int gap = slice->gaps[(ptrdiff_t)y * slice->width + column];
    const int squared_distance = across * across + gap * gap;
    if (squared_distance > found->squared_distance) {
        return;
    }
    if (squared_distance < found->squared_distance) {
        *found = (nearest){squared_distance, NAN, NAN};
    }
    const int rows[] = {y - gap, y + gap};
    for (size_t side = 0; side < 2; side++) {
        const bool exists = rows[side] >= 0 && rows[side] < slice->height;
        const double value = exists ? slice->values[rows[side] * slice->stride + column] : NAN;
        if (isfinite(value)) {
            found->least = fmin(found->least, value);
            found->greatest = fmax(found->greatest, value);
        }
    }
}

/* Unlike a mean, the middle of the range does not depend on order, and keeps flat tissue flat. */
static double fill_value(const slice_search *slice, int x, int y) {
    nearest found = {slice->radius * slice->radius, NAN, NAN};
    for (int across = 0; across * across <= found.squared_distance; across++) {
        search_column(slice, x - across, y, across, &found);
        search_column(slice, x + across, y, across, &found);
    }
    return found.least / 2 + found.greatest / 2;
}

prad_status prad_patch_fill(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                            int radius, prad_patch *filled) {
    *filled = *patch;
    if (is_complete(patch, box)) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    slice_search slice = {.stride = patch->box.size[0],
                          .width = box->size[0],
                          .height = box->size[1],
                          .radius = radius};
    PRAD_NEW(&scratch, slice.gaps, (size_t)slice.width * (size_t)slice.height);
    filled->box = *box;
    PRAD_NEW_UNSET(arena, filled->values, prad_box_count(box));
    double *next = filled->values;
    for (int z = 0; z < box->size[2]; z++) {
        slice.values = row_of(patch, box, 0, z);
        measure_columns(&slice);
        for (int y = 0; y < slice.height; y++) {
            const double *row = row_of(patch, box, y, z);
            for (int x = 0; x < slice.width; x++) {
                *next++ = isfinite(row[x]) ? row[x] : fill_value(&slice, x, y);
            }
        }
    }
    return PRAD_OK;
}

/* Each half of a gap takes the value at its end. */
static void close_line(double *line, ptrdiff_t step, int length) {
    int last = -1;
    for (int next = 0; next <= length; next++) {
        if (next < length && !isfinite(line[next * step])) {
            continue;
        }
        for (int gap = last + 1; gap < next && (last >= 0 || next < length); gap++) {
            const bool looks_back = next == length || (last >= 0 && gap - last <= next - gap);
            line[gap * step] = line[(looks_back ? last : next) * step];
        }
        last = next;
    }
}

prad_status prad_patch_fill_all(prad_arena *arena, const prad_patch *patch, const prad_box *box,
                                prad_patch *filled) {
    const int radius = 16;
    PRAD_TRY(prad_patch_fill(arena, patch, box, radius, filled));
    const ptrdiff_t count = (ptrdiff_t)prad_box_count(box);
    for (int axis = 2; axis >= 0 && filled->values != patch->values; axis--) {
        const ptrdiff_t step = prad_patch_stride(filled, axis);
        for (ptrdiff_t block = 0; block < count; block += step * box->size[axis]) {
            for (ptrdiff_t line = block; line < block + step; line++) {
                close_line(filled->values + line, step, box->size[axis]);
            }
        }
    }
    return PRAD_OK;
}

void prad_patch_copy_missing(const prad_patch *source, const prad_patch *patch) {
    const prad_box *box = &patch->box;
    double *values = patch->values;
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++, values += box->size[0]) {
            const double *row = row_of(source, box, y, z);
            for (int x = 0; x < box->size[0]; x++) {
                values[x] = isfinite(row[x]) ? values[x] : NAN;
            }
        }
    }
}
