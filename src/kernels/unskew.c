#include "kernels/unskew.h"

#include "kernels/vector.h"

VECTOR_INLINE vector vector_asinh(vector x) {
    const vector size = vector_log(vector_abs(x) + vector_sqrt(x * x + 1));
    return vector_select(x < 0, -size, size);
}

VECTOR_INLINE vector unskew(const prad_unskewing *map, vector values) {
    const double farthest = 1e100;
    const double at_centre = 2.0947125472611012;     /* asinh(4) */
    const double to_unit_slope = 1.0307764064044151; /* sqrt(17) / 4 */
    vector moved = (0.5 * values - 0.5 * map->centre) * (2 / map->spread);
    moved = vector_min(vector_max(moved, vector_of(-farthest)), vector_of(farthest));
    if (map->bend != 0) {
        moved = (vector_asinh(4 + 4 * map->bend * moved) - at_centre) * (to_unit_slope / map->bend);
    }
    const vector drawn = moved / vector_sqrt(1 + moved * moved * (1.0 / 16));
    return vector_select(vector_abs(values) >= 0, drawn, values);
}

static void apply(const prad_unskewing *map, double *values, size_t count) {
    const prad_unskewing own = *map;
    const size_t whole = count / LANES * LANES;
    for (size_t at = 0; at < whole; at += LANES) {
        vector_store(values + at, unskew(&own, vector_load(values + at)));
    }
    if (whole < count) {
        double rest[LANES] = {0};
        memcpy(rest, values + whole, (count - whole) * sizeof *rest);
        vector_store(rest, unskew(&own, vector_load(rest)));
        memcpy(values + whole, rest, (count - whole) * sizeof *rest);
    }
}

PRAD_DEFINE_KERNELS(unskew) = {apply};
