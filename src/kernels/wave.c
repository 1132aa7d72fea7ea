#include "kernels/wave.h"

#include "kernels/vector.h"

enum {
    AT_ONCE = 4 /* Independent sums, so that no addition waits for the one before. */
};

/* Vectors whose responses are yet to be computed, and which of their lanes go where. */
typedef struct batch {
    const prad_taps *taps;
    ptrdiff_t step;
    double *const *results;
    bool has_odd;
    int count;
    struct {
        const double *centre;
        size_t place;
        int first_lane;
        int lanes;
    } items[AT_ONCE];
} batch;

static batch start_batch(const prad_taps taps[2], ptrdiff_t step, double *const results[2]) {
    batch work = {.taps = taps, .step = step, .results = results};
    for (int tap = 0; tap < taps->radius; tap++) {
        work.has_odd |= taps[1].weights[tap] != 0;
    }
    return work;
}

VECTOR_INLINE void store_lanes(double *values, vector all, int first, int count) {
    if (count == (int)LANES) {
        vector_store(values, all);
        return;
    }
    for (int lane = 0; lane < (int)LANES; lane++) {
        if (lane >= first && lane < first + count) {
            values[lane - first] = all[lane];
        }
    }
}

VECTOR_INLINE void respond(const batch *work, bool has_odd) {
    const int radius = work->taps->radius;
    const double *even_weights = work->taps[0].weights + radius;
    const double *odd_weights = work->taps[1].weights + radius;
    const double *centres[AT_ONCE];
    vector even[AT_ONCE];
    vector odd[AT_ONCE];
    for (int item = 0; item < AT_ONCE; item++) {
        centres[item] = work->items[item < work->count ? item : 0].centre;
        even[item] = even_weights[0] * vector_load(centres[item]);
        odd[item] = vector_of(0);
    }
    for (int tap = 1; tap <= radius; tap++) {
        for (int item = 0; item < AT_ONCE; item++) {
            const vector before = vector_load_once(centres[item] - tap * work->step);
            const vector after = vector_load_once(centres[item] + tap * work->step);
            even[item] += even_weights[tap] * (before + after);
            odd[item] = has_odd ? odd[item] + odd_weights[tap] * (before - after) : odd[item];
        }
    }
    for (int item = 0; item < AT_ONCE && item < work->count; item++) {
        const size_t place = work->items[item].place;
        const int first = work->items[item].first_lane;
        store_lanes(work->results[0] + place, even[item], first, work->items[item].lanes);
        store_lanes(work->results[1] + place, odd[item], first, work->items[item].lanes);
    }
}

static void flush(batch *work) {
    if (work->count > 0 && work->has_odd) {
        respond(work, true);
    } else if (work->count > 0) {
        respond(work, false);
    }
    work->count = 0;
}

VECTOR_INLINE void add(batch *work, const double *centre, size_t place, int first_lane, int lanes) {
    work->items[work->count].centre = centre;
    work->items[work->count].place = place;
    work->items[work->count].first_lane = first_lane;
    work->items[work->count].lanes = lanes;
    if (++work->count == AT_ONCE) {
        flush(work);
    }
}

static void across(const prad_plane *source, const prad_taps taps[2], const prad_plane results[2]) {
    const prad_rectangle area = results->area;
    double *const values[] = {results[0].values, results[1].values};
    batch work = start_batch(taps, 1, values);
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x += (int)LANES) {
            add(&work, prad_plane_at(source, area.x + x, area.y + y),
                (size_t)(y * results->stride + x), 0, (int)LANES);
        }
    }
    flush(&work);
}

/* Strip by strip, so that the rows under a tall kernel stay in the cache. */
static void down(const prad_plane *source, const prad_taps taps[2], const prad_windows *pixels,
                 double *const results[2]) {
    batch work = start_batch(taps, source->stride, results);
    for (int x = source->area.x; x < source->area.x + source->area.width; x += (int)LANES) {
        size_t place = 0;
        for (size_t index = 0; index < pixels->run_count; index++) {
            const prad_pixel_run run = pixels->runs[index];
            const int first = run.x > x ? run.x : x;
            const int end =
                run.x + run.length < x + (int)LANES ? run.x + run.length : x + (int)LANES;
            if (first < end) {
                add(&work, prad_plane_at(source, x, run.y), place + (size_t)(first - run.x),
                    first - x, end - first);
            }
            place += (size_t)run.length;
        }
    }
    flush(&work);
}

static void modulus(double *const first[2], double factor, double *const second[2], size_t count,
                    double *moduli) {
    for (size_t index = 0; index < count; index += LANES) {
        const vector real = vector_load(first[0] + index) + factor * vector_load(second[1] + index);
        const vector imaginary =
            vector_load(first[1] + index) - factor * vector_load(second[0] + index);
        vector_store(moduli + index, vector_sqrt(real * real + imaginary * imaginary));
    }
}

PRAD_DEFINE_KERNELS(wave) = {.across = across, .down = down, .modulus = modulus};
