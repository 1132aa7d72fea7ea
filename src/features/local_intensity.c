/* IBSI's intensity peaks: the mean of the image in a sphere of 1 cm³ around a voxel. A sphere is a
 * stack of rows, and the sum of a row is the difference of two running sums. */
#include "features/catalogue.h"

#include "kernels/row_spans.h"

#include <math.h>

enum {
    LOCAL_PEAK,
    GLOBAL_PEAK,
    OUTPUTS
};

static const prad_catalogued catalogue[] = {
    {"loc_peak_loc", .output = LOCAL_PEAK}, {"loc_peak_glob", .output = GLOBAL_PEAK}, {0}};

static const double radius_mm = 6.203504908994001;

static void reach(const void *plan, const prad_grid *grid, int margin[3]) {
    (void)plan;
    for (int axis = 0; axis < 3; axis++) {
        margin[axis] =
            (int)fmin(radius_mm / prad_grid_spacing_mm(grid, axis), grid->size[axis] - 1);
    }
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    (void)settings;
    return prad_catalogue_lay_out(layout,
                                  &(prad_part_outline){.output_count = OUTPUTS, .reach = reach},
                                  catalogue, &(prad_texts){0});
}

typedef struct spheres {
    int margin[3];
    prad_box box; /* May overrun the image. */
    double *sums; /* Of the finite voxels before each in its row. So are the next. */
    double *counts;
    bool has_gaps;
    prad_row_span *rows;
    size_t row_count;
    double voxel_count;
} spheres;

static prad_status list_rows(prad_arena *arena, const prad_grid *grid, spheres *work) {
    const int *margin = work->margin;
    const int *size = work->box.size;
    PRAD_NEW(arena, work->rows, (2 * (size_t)margin[1] + 1) * (2 * (size_t)margin[2] + 1));
    for (int z = -margin[2]; z <= margin[2]; z++) {
        for (int y = -margin[1]; y <= margin[1]; y++) {
            const double off_mm =
                hypot(y * prad_grid_spacing_mm(grid, 1), z * prad_grid_spacing_mm(grid, 2));
            if (off_mm <= radius_mm) {
                const double half_mm = sqrt((radius_mm - off_mm) * (radius_mm + off_mm));
                const int half = (int)fmin(half_mm / prad_grid_spacing_mm(grid, 0), margin[0]);
                const ptrdiff_t middle = ((ptrdiff_t)z * size[1] + y) * size[0];
                work->rows[work->row_count++] = (prad_row_span){middle - half, middle + half + 1};
                work->voxel_count += 2 * half + 1;
            }
        }
    }
    return PRAD_OK;
}

static void sum_row(const prad_patch *patch, int y, int z, spheres *work) {
    const prad_box *box = &work->box;
    const size_t first = prad_box_offset(box, box->start[0], y, z);
    for (size_t step = 1; step < (size_t)box->size[0]; step++) {
        const int x = box->start[0] + (int)step - 1;
        const double value = prad_box_contains(&patch->box, x, y, z)
                                 ? patch->values[prad_box_offset(&patch->box, x, y, z)]
                                 : NAN;
        const bool is_present = isfinite(value);
        work->sums[first + step] = work->sums[first + step - 1] + (is_present ? value : 0);
        work->counts[first + step] = work->counts[first + step - 1] + is_present;
        work->has_gaps |= !is_present;
    }
}

static prad_status prepare(const prad_region_job *job, spheres *work) {
    prad_box *box = &work->box;
    *work = (spheres){.box = job->region->box};
    reach(NULL, &job->patch->grid, work->margin);
    for (int axis = 0; axis < 3; axis++) {
        /* No voxel of the image lies further from one of the region. */
        const int before = box->start[axis] + box->size[axis] - 1;
        const int after = job->patch->grid.size[axis] - 1 - box->start[axis];
        work->margin[axis] = (int)fmin(work->margin[axis], fmax(before, after));
        box->start[axis] -= work->margin[axis];
        box->size[axis] += 2 * work->margin[axis] + (axis == 0);
    }
    PRAD_NEW(job->scratch, work->sums, prad_box_count(box) + PRAD_MOST_LANES);
    PRAD_NEW(job->scratch, work->counts, prad_box_count(box) + PRAD_MOST_LANES);
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            sum_row(&job->scene->patch, y, z, work);
        }
    }
    return list_rows(job->scratch, &job->patch->grid, work);
}

typedef struct peaks {
    double brightest;
    double *sums; /* Room for a run of voxels, as is the next. */
    double *counts;
} peaks;

static void visit_run(const prad_region_job *job, const spheres *work, const int at[3],
                      size_t length, peaks *found) {
    const prad_row_spans_kernels *kernels = prad_row_spans_kernels_for(job->isa);
    const size_t first = prad_box_offset(&work->box, at[0], at[1], at[2]);
    const double *own = prad_patch_row(job->patch, at[0], at[1], at[2]);
    kernels->sum(work->sums + first, work->rows, work->row_count, length, found->sums);
    if (work->has_gaps) {
        kernels->sum(work->counts + first, work->rows, work->row_count, length, found->counts);
    }
    double *values = job->values;
    for (size_t x = 0; x < length; x++) {
        const double mean =
            found->sums[x] / (work->has_gaps ? found->counts[x] : work->voxel_count);
        if (own[x] > found->brightest ||
            (own[x] == found->brightest && mean > values[LOCAL_PEAK])) {
            found->brightest = own[x];
            values[LOCAL_PEAK] = mean;
        }
        values[GLOBAL_PEAK] = mean > values[GLOBAL_PEAK] ? mean : values[GLOBAL_PEAK];
    }
}

static prad_status compute_region(const prad_region_job *job) {
    const prad_box *box = &job->region->box;
    spheres work;
    peaks found = {.brightest = -INFINITY};
    PRAD_TRY(prepare(job, &work));
    PRAD_NEW(job->scratch, found.sums, prad_padded_to_lanes((size_t)box->size[0]));
    PRAD_NEW(job->scratch, found.counts, prad_padded_to_lanes((size_t)box->size[0]));
    job->values[GLOBAL_PEAK] = -INFINITY;
    for (prad_region_run run = {0}; prad_region_next_run(job->region, &run);) {
        const int at[3] = {box->start[0] + run.x, box->start[1] + run.y, box->start[2] + run.z};
        visit_run(job, &work, at, (size_t)run.length, &found);
    }
    return PRAD_OK;
}

const prad_family prad_local_intensity_family = {
    .component = {.name = "local_intensity", .help = "IBSI's local and global intensity peaks"},
    .kind = {.family = "Local intensity"},
    .catalogues = {catalogue},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
