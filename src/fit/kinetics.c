#include "fit/kinetics.h"

#include "kernels/kinetics.h"
#include "num/quotient.h"

#include <math.h>

const char *const prad_kinetic_names[PRAD_KINETIC_MAPS] = {
    "time_to_peak",        "enhancement_ratio", "initial_enhancement",
    "maximum_enhancement", "uptake_rate",       "washout_rate"};

/* So many voxels stay in the first-level cache while the frames pass. */
enum {
    RUN = 512
};

typedef struct mapping {
    const prad_volume *series;
    size_t arrival;
    prad_patch *maps;
} mapping;

typedef struct run_of_curves {
    double frame[RUN];
    double before[RUN]; /* The sum of the frames before the arrival. */
    double first[RUN];
    double peak[RUN];
    double peak_time[RUN];
    double trough[RUN];
    double trough_time[RUN];
    double missing[RUN];
} run_of_curves;

static void follow_curves(const mapping *work, prad_isa isa, size_t start, size_t count,
                          run_of_curves *run) {
    const prad_volume *series = work->series;
    const prad_box whole = prad_grid_box(&series->grid);
    const prad_curve_extremes extremes = {run->peak, run->peak_time, run->trough, run->trough_time,
                                          run->missing};
    for (size_t voxel = 0; voxel < count; voxel++) {
        run->before[voxel] = run->missing[voxel] = 0;
        run->peak[voxel] = -INFINITY;
    }
    for (size_t frame = 0; frame < series->frames; frame++) {
        double *values = frame == work->arrival ? run->first : run->frame;
        prad_volume_values(series, frame * prad_box_count(&whole) + start, count, values);
        if (frame >= work->arrival) {
            prad_kinetics_kernels_for(isa)->follow(values, series->times_s.items[frame], count,
                                                   &extremes);
            continue;
        }
        for (size_t voxel = 0; voxel < count; voxel++) {
            run->before[voxel] += values[voxel];
        }
    }
}

static void describe_curves(const mapping *work, const run_of_curves *run, size_t start,
                            size_t count) {
    const double start_time = work->series->times_s.items[work->arrival - 1];
    for (size_t voxel = 0; voxel < count; voxel++) {
        const double peak = run->peak[voxel];
        const double baseline = run->before[voxel] / (double)work->arrival;
        const double rise_time = run->peak_time[voxel] - start_time;
        const double values[PRAD_KINETIC_MAPS] = {
            [PRAD_TIME_TO_PEAK] = rise_time,
            [PRAD_ENHANCEMENT_RATIO] = prad_quotient_or_zero(run->first[voxel], peak),
            [PRAD_INITIAL_ENHANCEMENT] = run->first[voxel],
            [PRAD_MAXIMUM_ENHANCEMENT] = peak,
            [PRAD_UPTAKE_RATE] = (peak - baseline) / rise_time,
            [PRAD_WASHOUT_RATE] = prad_quotient_or_zero(
                peak - run->trough[voxel], run->trough_time[voxel] - run->peak_time[voxel])};
        const bool is_missing = isnan(run->missing[voxel] + baseline);
        for (int map = 0; map < PRAD_KINETIC_MAPS; map++) {
            work->maps[map].values[start + voxel] = is_missing ? NAN : values[map];
        }
    }
}

static prad_status map_slice(void *shared, size_t slice, const prad_runtime *runtime,
                             __attribute__((unused)) prad_error *error) {
    const mapping *work = shared;
    const prad_box *box = &work->maps[0].box;
    const prad_box whole = prad_grid_box(&work->series->grid);
    const int z = box->start[2] + (int)slice;
    /* Whole rows follow one another in the series, and so make one long row. */
    const int rows_joined = box->size[0] == whole.size[0] ? box->size[1] : 1;
    const size_t length = (size_t)box->size[0] * (size_t)rows_joined;
    PRAD_SCRATCH(scratch);
    run_of_curves *run = NULL;
    PRAD_NEW(&scratch, run, 1);
    for (int y = box->start[1]; y < box->start[1] + box->size[1]; y += rows_joined) {
        for (size_t done = 0; done < length; done += RUN) {
            const size_t count = length - done < RUN ? length - done : RUN;
            follow_curves(work, runtime->isa, prad_box_offset(&whole, box->start[0], y, z) + done,
                          count, run);
            describe_curves(work, run, prad_box_offset(box, box->start[0], y, z) + done, count);
        }
    }
    return PRAD_OK;
}

prad_status prad_kinetics_map(prad_arena *arena, const prad_runtime *runtime,
                              const prad_volume *series, size_t arrival, const prad_box *box,
                              prad_patch maps[PRAD_KINETIC_MAPS], prad_error *error) {
    for (int map = 0; map < PRAD_KINETIC_MAPS; map++) {
        PRAD_TRY(prad_patch_create(arena, &series->grid, box, &maps[map]));
    }
    return prad_parallel_for(runtime, NULL, (size_t)box->size[2], map_slice,
                             &(mapping){series, arrival, maps}, error);
}
