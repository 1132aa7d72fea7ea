#include "kernels/matrix.h"

#include "kernels/lane_sum.h"

/* Tiles are as large as the registers allow. Their shape never changes the order of a sum. */
enum {
    DOT_LINES = LANES == 8 ? 2 : 1,
    SUM_LINES = 4,
    SUM_VECTORS = LANES == 8 ? 4 : 2,
    SOURCES_IN_CACHE = 128
};

static size_t least(size_t first, size_t second) {
    return first < second ? first : second;
}

static double dot(const double *first, const double *second, size_t length) {
    vector sums[PARTS] = {0};
    for (size_t start = 0; start < length; start += PRAD_MOST_LANES) {
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const size_t at = start + part * LANES;
            sums[part] += vector_load(first + at) * vector_load(second + at);
        }
    }
    return vector_total(sums);
}

/* The products of `lines` lines of `few` with LANES others, of which `wanted` are stored. */
VECTOR_INLINE void dot_tile(const prad_matrix *few, size_t first, size_t lines,
                            const double *const others[LANES], size_t wanted, double *products,
                            size_t stride) {
    vector sums[DOT_LINES][PRAD_MOST_LANES];
    UNROLLED for (size_t line = 0; line < lines; line++) {
        UNROLLED for (size_t sum = 0; sum < PRAD_MOST_LANES; sum++) {
            sums[line][sum] = vector_of(0);
        }
    }
    for (size_t start = 0; start < few->length; start += PRAD_MOST_LANES) {
        UNROLLED for (size_t sum = 0; sum < PRAD_MOST_LANES; sum++) {
            const size_t at = start + sum % PARTS * LANES;
            const vector other = vector_load_once(others[sum / PARTS] + at);
            UNROLLED for (size_t line = 0; line < lines; line++) {
                sums[line][sum] += other * vector_load(prad_matrix_line(few, first + line) + at);
            }
        }
    }
    UNROLLED for (size_t line = 0; line < lines; line++) {
        const vector totals = vector_totals(sums[line]);
        double *stored = products + (first + line) * stride;
        if (wanted == LANES) {
            vector_store(stored, totals);
        } else {
            memcpy(stored, &totals, wanted * sizeof *stored);
        }
    }
}

static void dots(const prad_matrix *few, const prad_matrix *many, double *products, size_t stride) {
    for (size_t start = 0; start < many->count; start += LANES) {
        const size_t wanted = least(LANES, many->count - start);
        const double *others[LANES];
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            others[lane] = prad_matrix_line(many, start + least(lane, wanted - 1));
        }
        size_t line = 0;
        for (; line + DOT_LINES <= few->count; line += DOT_LINES) {
            dot_tile(few, line, DOT_LINES, others, wanted, products + start, stride);
        }
        if (line < few->count) {
            dot_tile(few, line, 1, others, wanted, products + start, stride);
        }
    }
}

VECTOR_INLINE void combine_tile(const prad_matrix *sources, const prad_multipliers *multipliers,
                                const prad_matrix *sums, size_t first, size_t lines, size_t start,
                                size_t vectors) {
    vector tile[SUM_LINES][SUM_VECTORS];
    UNROLLED for (size_t line = 0; line < lines; line++) {
        UNROLLED for (size_t part = 0; part < vectors; part++) {
            tile[line][part] = vector_of(0);
        }
    }
    for (size_t source = 0; source < sources->count; source++) {
        const double *values = prad_matrix_line(sources, source) + start;
        const double *factors = multipliers->values + source * multipliers->per_source;
        vector loaded[SUM_VECTORS];
        UNROLLED for (size_t part = 0; part < vectors; part++) {
            loaded[part] = vector_load_once(values + part * LANES);
        }
        UNROLLED for (size_t line = 0; line < lines; line++) {
            const double factor = factors[(first + line) * multipliers->per_sum];
            UNROLLED for (size_t part = 0; part < vectors; part++) {
                tile[line][part] += factor * loaded[part];
            }
        }
    }
    const double scale = multipliers->scale;
    UNROLLED for (size_t line = 0; line < lines; line++) {
        double *sum = prad_matrix_line(sums, first + line) + start;
        UNROLLED for (size_t part = 0; part < vectors; part++) {
            double *at = sum + part * LANES;
            vector_store(at, vector_load(at) + scale * tile[line][part]);
        }
    }
}

VECTOR_INLINE void combine_strip(const prad_matrix *sources, const prad_multipliers *multipliers,
                                 const prad_matrix *sums, size_t start, size_t vectors) {
    size_t line = 0;
    for (; line + SUM_LINES <= sums->count; line += SUM_LINES) {
        combine_tile(sources, multipliers, sums, line, SUM_LINES, start, vectors);
    }
    if (line + 2 <= sums->count) {
        combine_tile(sources, multipliers, sums, line, 2, start, vectors);
        line += 2;
    }
    if (line < sums->count) {
        combine_tile(sources, multipliers, sums, line, 1, start, vectors);
    }
}

static void combine(const prad_matrix *sources, const prad_multipliers *multipliers,
                    const prad_matrix *sums) {
    for (size_t first = 0; first < sources->count; first += SOURCES_IN_CACHE) {
        const prad_matrix some =
            prad_matrix_lines(sources, first, least(SOURCES_IN_CACHE, sources->count - first));
        prad_multipliers theirs = *multipliers;
        theirs.values += first * theirs.per_source;
        size_t start = 0;
        for (; start + SUM_VECTORS * LANES <= sums->length; start += SUM_VECTORS * LANES) {
            combine_strip(&some, &theirs, sums, start, SUM_VECTORS);
        }
        if (start + 2 * LANES <= sums->length) {
            combine_strip(&some, &theirs, sums, start, 2);
            start += 2 * LANES;
        }
        if (start < sums->length) {
            combine_strip(&some, &theirs, sums, start, 1);
        }
    }
}

static void blend(double *sum, double keep, const double *source, double multiplier,
                  size_t length) {
    for (size_t at = 0; at < length; at += LANES) {
        vector_store(sum + at,
                     keep * vector_load(sum + at) + multiplier * vector_load(source + at));
    }
}

static double largest(const double *values, size_t length) {
    vector sizes = vector_of(0);
    for (size_t at = 0; at < length; at += LANES) {
        sizes = vector_max(vector_abs(vector_load(values + at)), sizes);
    }
    double size = 0;
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        size = sizes[lane] > size ? sizes[lane] : size;
    }
    return size;
}

static void multiply(const double *first, const double *second, size_t length, double *product) {
    for (size_t at = 0; at < length; at += LANES) {
        vector_store(product + at, vector_load(first + at) * vector_load(second + at));
    }
}

static void roots(const double *squares, size_t length, double *result) {
    for (size_t at = 0; at < length; at += LANES) {
        vector_store(result + at, vector_sqrt(vector_load(squares + at)));
    }
}

static void exchange(const prad_matrix *matrix, size_t pivot, size_t place) {
    const prad_matrix all = *matrix;
    double *pivot_line = prad_matrix_line(&all, pivot);
    const double reciprocal = 1 / pivot_line[place];
    blend(pivot_line, -reciprocal, pivot_line, 0, all.length);
    for (size_t index = 0; index < all.count; index++) {
        if (index == pivot) {
            continue;
        }
        double *line = prad_matrix_line(&all, index);
        const double multiplier = line[place];
        for (size_t at = 0; at < all.length; at += LANES) {
            vector_store(line + at,
                         vector_load(line + at) + multiplier * vector_load(pivot_line + at));
        }
        line[place] = multiplier * reciprocal;
    }
    pivot_line[place] = reciprocal;
}

PRAD_DEFINE_KERNELS(matrix) = {dot, dots, combine, blend, largest, multiply, roots, exchange};
