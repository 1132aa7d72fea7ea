#include "kernels/kinetics.h"

#include "kernels/vector.h"

VECTOR_INLINE void replace(double *values, vector_mask condition, vector replacement) {
    vector_store(values, vector_select(condition, replacement, vector_load(values)));
}

static void follow(const double *frame, double time, size_t count,
                   const prad_curve_extremes *curves) {
    const prad_curve_extremes found = *curves;
    const vector now = vector_of(time);
    for (size_t voxel = 0; voxel < count; voxel += LANES) {
        const vector value = vector_load(frame + voxel);
        const vector_mask is_peak = value > vector_load(found.peak + voxel);
        const vector_mask is_trough = is_peak | (value < vector_load(found.trough + voxel));
        replace(found.peak + voxel, is_peak, value);
        replace(found.peak_time + voxel, is_peak, now);
        replace(found.trough + voxel, is_trough, value);
        replace(found.trough_time + voxel, is_trough, now);
        vector_store(found.missing + voxel, vector_load(found.missing + voxel) + value * 0);
    }
}

PRAD_DEFINE_KERNELS(kinetics) = {.follow = follow};
