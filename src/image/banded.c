#include "image/banded.h"

#include "image/border.h"

#include <math.h>

/* In sigmas. */
static const double CUTOFF = 6;

static prad_status create(prad_arena *arena, int results, int widest, prad_banded *matrix) {
    double *weights = NULL;
    *matrix = (prad_banded){.count = results};
    PRAD_NEW_UNSET(arena, matrix->rows, (size_t)results);
    PRAD_NEW(arena, weights, (size_t)results * (size_t)widest);
    for (int row = 0; row < results; row++) {
        matrix->rows[row].weights = weights + (ptrdiff_t)row * widest;
    }
    return PRAD_OK;
}

/* Each weight follows from the one before by a ratio, and each ratio by a constant. */
static void fill_gaussian(int sources, double centre, double sigma, double slope_gain, int radius,
                          prad_banded_row *row) {
    const int start = (int)floor(centre + 0.5) - radius;
    int last = 0;
    row->first = sources;
    for (int position = start; position <= start + 2 * radius; position++) {
        const int source = prad_border_position(PRAD_BORDER_MIRROR, position, sources);
        row->first = source < row->first ? source : row->first;
        last = source > last ? source : last;
    }
    row->count = last - row->first + 1;
    const double precision = 1 / (sigma * sigma);
    const double change = exp(-precision);
    double ratio = exp(-(start - centre + 0.5) * precision);
    double weight = 1;
    double total = 0;
    for (int position = start; position <= start + 2 * radius; position++) {
        const int source = prad_border_position(PRAD_BORDER_MIRROR, position, sources);
        row->weights[source - row->first] +=
            slope_gain != 0 ? weight * (position - centre) * precision * slope_gain : weight;
        total += weight;
        weight *= ratio;
        ratio *= change;
    }
    for (int index = 0; index < row->count; index++) {
        row->weights[index] /= total;
    }
}

prad_status prad_banded_gaussian(prad_arena *arena, const prad_banded_shape *shape, double sigma,
                                 bool is_slope, prad_banded *matrix) {
    const int radius = (int)ceil(CUTOFF * sigma);
    PRAD_TRY(create(arena, shape->results, 2 * radius + 1, matrix));
    for (int row = 0; row < shape->results; row++) {
        fill_gaussian(shape->sources, shape->origin + row * shape->step, sigma,
                      is_slope ? shape->step : 0, radius, &matrix->rows[row]);
    }
    return PRAD_OK;
}

static void trim(prad_banded_row *row) {
    double greatest = 0;
    for (int index = 0; index < row->count; index++) {
        greatest = fabs(row->weights[index]) > greatest ? fabs(row->weights[index]) : greatest;
    }
    while (fabs(row->weights[row->count - 1]) < 1e-7 * greatest) {
        row->count--;
    }
    while (fabs(row->weights[0]) < 1e-7 * greatest) {
        *row = (prad_banded_row){row->first + 1, row->count - 1, row->weights + 1};
    }
}

/* Where the sources of a row of `second` begin among those of `first`, and how many they are. */
static prad_banded_row span_of(const prad_banded *first, const prad_banded_row *outer) {
    const prad_banded_row *inner = first->rows + outer->first;
    int start = inner->first;
    int end = 0;
    for (int index = 0; index < outer->count; index++, inner++) {
        start = inner->first < start ? inner->first : start;
        end = inner->first + inner->count > end ? inner->first + inner->count : end;
    }
    return (prad_banded_row){.first = start, .count = end - start};
}

prad_status prad_banded_compose(prad_arena *arena, const prad_banded *first,
                                const prad_banded *second, prad_banded *both) {
    int widest = 0;
    for (int index = 0; index < second->count; index++) {
        const int count = span_of(first, &second->rows[index]).count;
        widest = count > widest ? count : widest;
    }
    PRAD_TRY(create(arena, second->count, widest, both));
    for (int index = 0; index < second->count; index++) {
        const prad_banded_row *outer = &second->rows[index];
        prad_banded_row row = span_of(first, outer);
        row.weights = both->rows[index].weights;
        for (int middle = 0; middle < outer->count; middle++) {
            const prad_banded_row *inner = &first->rows[outer->first + middle];
            double *restrict sums = row.weights + (inner->first - row.first);
            const double weight = outer->weights[middle];
            for (int source = 0; source < inner->count; source++) {
                sums[source] += weight * inner->weights[source];
            }
        }
        trim(&row);
        both->rows[index] = row;
    }
    return PRAD_OK;
}
