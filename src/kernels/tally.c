#include "kernels/tally.h"

#include "kernels/vector.h"

/* Every instruction set keeps the same partial sums, so that all give the same bits. */
#define PARTS (PRAD_MOST_LANES / LANES)

typedef struct lanes {
    vector count;
    vector sum;
    vector squares;
    vector minimum;
    vector maximum;
} lanes;

VECTOR_INLINE void add_block(const double *values, lanes *parts) {
    for (size_t part = 0; part < PARTS; part++) {
        const vector value = vector_load(values + part * LANES);
        const vector_mask is_present = value <= INFINITY;
        const vector present = vector_select(is_present, value, vector_of(0));
        parts[part].count += vector_one_where(is_present);
        parts[part].sum += present;
        parts[part].squares += present * present;
        parts[part].minimum = vector_min(value, parts[part].minimum);
        parts[part].maximum = vector_max(value, parts[part].maximum);
    }
}

static void add(const double *values, size_t count, prad_voxel_tally *tally) {
    lanes parts[PARTS];
    for (size_t part = 0; part < PARTS; part++) {
        parts[part] = (lanes){.minimum = vector_of(INFINITY), .maximum = vector_of(-INFINITY)};
    }
    size_t done = 0;
    for (; done + PRAD_MOST_LANES <= count; done += PRAD_MOST_LANES) {
        add_block(values + done, parts);
    }
    double rest[PRAD_MOST_LANES];
    for (size_t lane = 0; lane < PRAD_MOST_LANES; lane++) {
        rest[lane] = done + lane < count ? values[done + lane] : NAN;
    }
    add_block(rest, parts);
    for (size_t place = 0; place < PRAD_MOST_LANES; place++) {
        const lanes *part = &parts[place / LANES];
        const size_t lane = place % LANES;
        tally->count += part->count[lane];
        tally->sum += part->sum[lane];
        tally->squares += part->squares[lane];
        tally->minimum =
            part->minimum[lane] < tally->minimum ? part->minimum[lane] : tally->minimum;
        tally->maximum =
            part->maximum[lane] > tally->maximum ? part->maximum[lane] : tally->maximum;
    }
}

PRAD_DEFINE_KERNELS(tally) = {.add = add};
