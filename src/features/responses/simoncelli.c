/* IBSI's Simoncelli wavelet: a band of the whole image's spectrum. */
#include "features/responses/shared.h"

#include "image/fourier.h"

#include <string.h>

typedef struct simoncelli_settings {
    int level;
    int dimensions;
    prad_border padding;
} simoncelli_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(simoncelli_settings, level, INTEGER), .fallback = "1", .minimum = 1, .maximum = 4,
     .help = "Each further level halves the frequencies"},
    PRAD_DIMENSIONS_SETTING(simoncelli_settings),
    PRAD_PADDING_SETTING(simoncelli_settings, "periodic"),
    {0},
};

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const simoncelli_settings *chosen = settings;
    return PRAD_NOTE(arena, names, "simoncelli-%d-%dD", chosen->level, chosen->dimensions);
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const bool is_flat = ((const simoncelli_settings *)settings)->dimensions == 2;
    return is_flat ? prad_box_along(prad_grid_box(grid), 2, box) : prad_grid_box(grid);
}

typedef struct band {
    const prad_filter_job *job;
    prad_patch period; /* The image with its padding, which the transform repeats. */
    /* By axis: each frequency's square, over that of the band's upper end. IBSI spreads an even
     * number of frequencies evenly from -1 to 1, so a frequency and its negative differ. A real
     * response has the mean of the gains of the two. */
    double *squares[3][2];
    prad_spectrum spectrum;
    prad_gains gains;
    prad_patch response;
} band;

static prad_status list_squares(prad_arena *arena, int length, int level, double *squares[2]) {
    const double centre = (length - 1) / 2.0;
    for (int side = 0; side < 2; side++) {
        PRAD_NEW(arena, squares[side], prad_padded_to_lanes((size_t)length));
        for (int index = 0; index < length && length > 1; index++) {
            const int place = ((side == 0 ? index : length - index) + length / 2) % length;
            const double frequency = (place - centre) / centre * (1 << (level - 1));
            squares[side][index] = frequency * frequency;
        }
    }
    return PRAD_OK;
}

static void set_gains(band *work, int through, double scale) {
    const prad_fourier_kernels *kernels = prad_fourier_kernels_for(work->job->isa);
    const int *size = work->period.box.size;
    memset(work->gains.values, 0, prad_plane_length(work->spectrum.parts) * sizeof(double));
    for (int x = 0; x < size[0]; x++) {
        for (int side = 0; side < 2; side++) {
            kernels->add_simoncelli(work->squares[0][side][x] + work->squares[2][side][through],
                                    work->squares[1][side], scale / 2 / size[0] / size[1],
                                    prad_padded_to_lanes((size_t)size[1]),
                                    work->gains.values + x * work->spectrum.parts->stride);
        }
    }
    prad_gains_narrow(&work->spectrum, 0, &work->gains);
}

/* From a whole plane of the period to the box's part of one, which may take its place. */
static void filter_plane(const band *work, double *const source[2], double *const result[2]) {
    const prad_box *whole = &work->period.box;
    const prad_box *box = &work->job->box;
    prad_spectrum_take(&work->spectrum,
                       &(prad_columns){{source[0], source[1]}, whole->size[0], 0, whole->size[1]});
    prad_spectrum_filter(
        &work->spectrum, &work->gains, box->start[0] - whole->start[0], box->size[0],
        &(prad_columns){
            {result[0], result[1]}, box->size[0], box->start[1] - whole->start[1], box->size[1]});
}

static void filter_slices(band *work) {
    const prad_box *box = &work->job->box;
    set_gains(work, 0, 1);
    for (int z = 0; z < box->size[2]; z++) {
        const ptrdiff_t slice = box->start[2] + z - work->period.box.start[2];
        filter_plane(
            work,
            (double *[]){work->period.values + slice * prad_patch_stride(&work->period, 2), NULL},
            (double *[]){work->response.values + z * prad_patch_stride(&work->response, 2), NULL});
    }
}

/* Through the slices, a negative frequency is its positive one's conjugate and is left out, as are
 * those above the band. */
static prad_status filter_volume(band *work) {
    const prad_filter_job *job = work->job;
    const prad_fourier_kernels *kernels = prad_fourier_kernels_for(job->isa);
    const int depth = work->period.box.size[2];
    const ptrdiff_t area = prad_patch_stride(&work->period, 2);
    prad_columns planes = {.stride = area};
    while (planes.count <= depth / 2 &&
           (work->squares[2][0][planes.count] < 1 || work->squares[2][1][planes.count] < 1)) {
        planes.count++;
    }
    prad_fourier through;
    PRAD_TRY(prad_fourier_create(job->scratch, depth, &through));
    PRAD_NEW_UNSET(job->scratch, planes.parts[0], (size_t)(area * planes.count));
    PRAD_NEW_UNSET(job->scratch, planes.parts[1], (size_t)(area * planes.count));
    kernels->transform(&through, &(prad_columns){{work->period.values, NULL}, area, 0, depth}, NULL,
                       area, &planes);
    for (int index = 0; index < planes.count; index++) {
        double *const plane[] = {planes.parts[0] + index * area, planes.parts[1] + index * area};
        set_gains(work, index, (2 * index % depth == 0 ? 1.0 : 2.0) / depth);
        filter_plane(work, plane, plane);
    }
    const prad_columns swapped = prad_columns_swapped(planes);
    const prad_columns result = {{NULL, work->response.values},
                                 prad_patch_stride(&work->response, 2),
                                 job->box.start[2] - work->period.box.start[2],
                                 job->box.size[2]};
    kernels->transform(&through, &swapped, NULL, result.stride, &result);
    return PRAD_OK;
}

static prad_status find_period(const prad_filter_job *job, prad_patch *period) {
    const simoncelli_settings *chosen = job->settings;
    prad_box box = reach(chosen, &job->image->grid, &job->box);
    const bool is_periodic = chosen->padding == PRAD_BORDER_PERIODIC;
    for (int axis = 0; axis < chosen->dimensions && !is_periodic; axis++) {
        const int length = prad_fourier_fast_length(box.size[axis] + (8 << chosen->level));
        box.start[axis] = (box.size[axis] - length) / 2;
        box.size[axis] = length;
    }
    *period = *job->image;
    return is_periodic ? PRAD_OK
                       : prad_patch_pad(job->scratch, job->image, chosen->padding, &box, period);
}

static prad_status apply(const prad_filter_job *job) {
    const simoncelli_settings *chosen = job->settings;
    band work = {.job = job};
    PRAD_TRY(find_period(job, &work.period));
    const int *size = work.period.box.size;
    for (int axis = 0; axis < 3; axis++) {
        PRAD_TRY(list_squares(job->scratch, axis < chosen->dimensions ? size[axis] : 1,
                              chosen->level, work.squares[axis]));
    }
    PRAD_TRY(prad_spectrum_create(job->scratch, job->isa, size[0], size[1], &work.spectrum));
    PRAD_NEW_UNSET(job->scratch, work.gains.values, prad_plane_length(work.spectrum.parts));
    PRAD_TRY(prad_patch_create(job->scratch, &job->image->grid, &job->box, &work.response));
    if (chosen->dimensions == 2) {
        filter_slices(&work);
    } else {
        PRAD_TRY(filter_volume(&work));
    }
    return job->deliver(job, 0, &work.response);
}

const prad_filter prad_simoncelli_filter = {
    .component = {.name = "simoncelli",
                  .help = "Simoncelli's isotropic wavelet, as IBSI defines it",
                  .settings = setting_table,
                  .size = sizeof(simoncelli_settings)},
    .name = name,
    .reach = reach,
    .apply = apply,
};
