#include "image/spline.h"

#include "image/border.h"

#include <math.h>
#include <string.h>

/* sqrt(3) - 2. */
static const double pole = -0.2679491924311227;

/* The index within `length` voxels that are mirrored at the outer ones. */
static int mirrored(int index, int length) {
    return prad_border_position(PRAD_BORDER_REFLECT, index, length);
}

static inline void add_scaled(double *restrict sums, const double *restrict values, double factor,
                              size_t count) {
    for (size_t index = 0; index < count; index++) {
        sums[index] += factor * values[index];
    }
}

/* Unser's two recursions, down `length` rows of `width` values. `start` is room for a row. */
static void prefilter(double *values, int length, size_t width, double *start) {
    memset(start, 0, width * sizeof *start);
    double power = 1;
    for (int step = 0; step <= PRAD_SPLINE_REACH; step++) {
        add_scaled(start, values + (size_t)mirrored(step, length) * width, power, width);
        power *= pole;
    }
    memcpy(values, start, width * sizeof *start);
    const size_t count = (size_t)length * width;
    for (size_t index = width; index < count; index++) {
        values[index] += pole * values[index - width];
    }
    for (size_t index = count - width; index < count; index++) {
        values[index] =
            6 * pole / (pole * pole - 1) * (values[index] + pole * values[index - width]);
    }
    for (size_t index = count - width; index-- > 0;) {
        values[index] = pole * (values[index + width] - 6 * values[index]);
    }
}

prad_status prad_spline_create(prad_arena *arena, const prad_patch *source,
                               const bool is_between[3], prad_spline *spline) {
    const int *size = source->box.size;
    const size_t count = prad_box_count(&source->box);
    *spline = (prad_spline){.coefficients = *source};
    PRAD_NEW_UNSET(arena, spline->coefficients.values, count);
    PRAD_NEW_UNSET(arena, spline->row, (size_t)size[0] * (size_t)size[1]);
    double *values = memcpy(spline->coefficients.values, source->values, count * sizeof *values);
    size_t width = 1;
    for (int axis = 0; axis < 3; width *= (size_t)size[axis++]) {
        spline->is_between[axis] = is_between[axis] && size[axis] > 1;
        for (size_t first = 0; spline->is_between[axis] && first < count;
             first += width * (size_t)size[axis]) {
            prefilter(values + first, size[axis], width, spline->row);
        }
    }
    return PRAD_OK;
}

/* The coefficients that a point draws on along one axis, as places in the patch. */
typedef struct taps {
    int count;
    int places[4];
    double weights[4];
} taps;

static inline taps taps_at(const prad_spline *spline, const prad_line *line, size_t point,
                           int axis) {
    const int start = spline->coefficients.box.start[axis];
    const int length = spline->coefficients.box.size[axis];
    const double wanted =
        line->start[axis] + (line->first + (double)point) * line->step[axis] - start;
    const double at = wanted < -0.5 ? -0.5 : wanted > length - 0.5 ? length - 0.5 : wanted;
    const int below = (int)(at + 1) - 1;
    if (!spline->is_between[axis]) {
        return (taps){1, {below > 0 ? below : 0}, {1}};
    }
    const double past = at - below;
    const double rest = 1 - past;
    taps found = {
        4, .weights = {rest * rest * rest * (1.0 / 6), 2.0 / 3 - past * past * (1 - past / 2),
                       2.0 / 3 - rest * rest * (1 - rest / 2), past * past * past * (1.0 / 6)}};
    for (int tap = 0; tap < 4; tap++) {
        found.places[tap] = mirrored(below - 1 + tap, length);
    }
    return found;
}

/* Interpolates across rows and slices, for `count` columns from `first`, into the spline's row. */
static void blend_rows(const prad_spline *spline, const prad_line *line, size_t point, int first,
                       int count) {
    const int *size = spline->coefficients.box.size;
    const taps rows = taps_at(spline, line, point, 1);
    const taps slices = taps_at(spline, line, point, 2);
    memset(spline->row + first, 0, (size_t)count * sizeof *spline->row);
    for (int z = 0; z < slices.count; z++) {
        for (int y = 0; y < rows.count; y++) {
            const ptrdiff_t row = (ptrdiff_t)slices.places[z] * size[1] + rows.places[y];
            add_scaled(spline->row + first, spline->coefficients.values + row * size[0] + first,
                       slices.weights[z] * rows.weights[y], (size_t)count);
        }
    }
}

void prad_spline_sample(const prad_spline *spline, const prad_line *line, double *values) {
    const bool stays_in_row = line->step[1] == 0 && line->step[2] == 0;
    if (stays_in_row) {
        blend_rows(spline, line, 0, 0, spline->coefficients.box.size[0]);
    }
    for (size_t point = 0; point < line->count; point++) {
        const taps columns = taps_at(spline, line, point, 0);
        if (!stays_in_row) {
            int first = columns.places[0];
            int last = first;
            for (int tap = 1; tap < columns.count; tap++) {
                first = columns.places[tap] < first ? columns.places[tap] : first;
                last = columns.places[tap] > last ? columns.places[tap] : last;
            }
            blend_rows(spline, line, point, first, last - first + 1);
        }
        double sum = 0;
        for (int tap = 0; tap < columns.count; tap++) {
            sum += columns.weights[tap] * spline->row[columns.places[tap]];
        }
        values[point] = isnan(values[point]) ? NAN : sum;
    }
}
