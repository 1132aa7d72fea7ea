/* IBSI's Gabor filter. A slanted ellipse is not separable, so planes are filtered by their spectra.
 */
#include "features/responses/shared.h"

#include "image/fourier.h"
#include "kernels/matrix.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ORIENTATIONS = 18,
    CUTOFF = 6 /* In sigmas of the longer axis, where the Gaussian is 2e-8 of its peak. Its spectrum
                  ends at the same height. */
};

typedef struct gabor_settings {
    double sigma_mm;
    double wavelength_mm;
    double ellipticity;
    double angle_deg;
    int orientations;
    bool three_planes;
    prad_border padding;
} gabor_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(gabor_settings, sigma_mm, NUMBER), .fallback = "5", .minimum = 0.01, .maximum = 100,
     .help = "The Gaussian's standard deviation along the wave"},
    {PRAD_FIELD(gabor_settings, wavelength_mm, NUMBER), .fallback = "2", .minimum = 0.01,
     .maximum = 1000, .help = "IBSI's lambda"},
    {PRAD_FIELD(gabor_settings, ellipticity, NUMBER), .fallback = "1", .minimum = 0.1,
     .maximum = 10,
     .help = "IBSI's gamma: how many times narrower the Gaussian is across the wave"},
    {PRAD_FIELD(gabor_settings, angle_deg, NUMBER), .fallback = "0", .minimum = -360,
     .maximum = 360, .help = "The wave's direction, from x towards y"},
    {PRAD_FIELD(gabor_settings, orientations, INTEGER), .fallback = "1", .minimum = 1,
     .maximum = MOST_ORIENTATIONS,
     .help = "The modulus is averaged over this many directions; 8 gives steps of 22.5 degrees"},
    {PRAD_FIELD(gabor_settings, three_planes, FLAG), .fallback = "false",
     .help = "Also average over the axial, coronal and sagittal planes"},
    PRAD_PADDING_SETTING(gabor_settings, "mirror"),
    {0},
};

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const gabor_settings *chosen = settings;
    return PRAD_NOTE(arena, names, "gabor-%smm-%smm-%s-%sdeg-%d-%dD",
                     prad_text_of_number(arena, chosen->sigma_mm),
                     prad_text_of_number(arena, chosen->wavelength_mm),
                     prad_text_of_number(arena, chosen->ellipticity),
                     prad_text_of_number(arena, chosen->angle_deg), chosen->orientations,
                     chosen->three_planes ? 3 : 2);
}

/* False if a radius had to be held to the limit. */
static bool measure(const gabor_settings *chosen, const prad_grid *grid, int radius[3]) {
    const double radius_mm = CUTOFF * chosen->sigma_mm / fmin(chosen->ellipticity, 1);
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        const double voxels =
            axis < 2 || chosen->three_planes ? radius_mm / prad_grid_spacing_mm(grid, axis) : 0;
        radius[axis] = (int)fmin(voxels, PRAD_WIDEST_REACH);
        fits &= voxels <= PRAD_WIDEST_REACH;
    }
    return fits;
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    int radius[3];
    measure(settings, grid, radius);
    return prad_separable_reach(((const gabor_settings *)settings)->padding, grid, box, radius);
}

/* The work on all the planes of one direction. */
typedef struct stack {
    const prad_filter_job *job;
    prad_section section;
    int radius[2];
    prad_spectrum spectrum;
    prad_gains gains[MOST_ORIENTATIONS];
    prad_plane sum;
} stack;

/* The kernel is centred on the first pixel of a periodic plane. Its mirror image there is its
 * conjugate, so its spectrum is real. The gains also hold the divisors of the transform and the
 * mean. */
static prad_status find_gains(prad_arena *arena, const stack *work, double angle,
                              prad_gains *gains) {
    PRAD_SCRATCH(scratch);
    const gabor_settings *chosen = work->job->settings;
    const int width = work->spectrum.across.length;
    const int height = work->spectrum.down.length;
    const double step_x = prad_grid_spacing_mm(&work->job->image->grid, work->section.axes[0]);
    const double step_y = prad_grid_spacing_mm(&work->job->image->grid, work->section.axes[1]);
    const double cosine = cos(angle);
    const double sine = sin(angle);
    const double share =
        1.0 / width / height / chosen->orientations / (chosen->three_planes ? 3 : 1);
    prad_columns kernel = {.stride = width, .count = height};
    PRAD_NEW(&scratch, kernel.parts[0], (size_t)width * (size_t)height);
    PRAD_NEW(&scratch, kernel.parts[1], (size_t)width * (size_t)height);
    for (int y = -work->radius[1]; y <= work->radius[1]; y++) {
        for (int x = -work->radius[0]; x <= work->radius[0]; x++) {
            const double along = x * step_x * cosine + y * step_y * sine;
            const double across = chosen->ellipticity * (y * step_y * cosine - x * step_x * sine);
            const double bell = share * exp(-(along * along + across * across) /
                                            (2 * chosen->sigma_mm * chosen->sigma_mm));
            const ptrdiff_t place = (y + height) % height * kernel.stride + (x + width) % width;
            kernel.parts[0][place] = bell * cos(2 * M_PI * along / chosen->wavelength_mm);
            kernel.parts[1][place] = bell * sin(2 * M_PI * along / chosen->wavelength_mm);
        }
    }
    prad_spectrum_take(&work->spectrum, &kernel);
    const size_t length = prad_plane_length(work->spectrum.parts);
    PRAD_NEW_UNSET(arena, gains->values, length);
    memcpy(gains->values, work->spectrum.parts->values, length * sizeof *gains->values);
    const double peak = prad_matrix_kernels_for(work->job->isa)->largest(gains->values, length);
    prad_gains_narrow(&work->spectrum, peak * exp(-CUTOFF * CUTOFF / 2.0), gains);
    return PRAD_OK;
}

static void filter_plane(const stack *work, const prad_plane *image, const prad_patch *response) {
    const prad_filter_job *job = work->job;
    const gabor_settings *chosen = job->settings;
    const prad_rectangle area = work->sum.area;
    const prad_columns sums = {{work->sum.values}, work->sum.stride, work->radius[1], area.height};
    const size_t length = prad_plane_length(&work->sum);
    memset(work->sum.values, 0, length * sizeof *work->sum.values);
    prad_section_cut(job->image, chosen->padding, &work->section, image);
    prad_spectrum_take(
        &work->spectrum,
        &(prad_columns){{image->values, NULL}, image->stride, 0, image->area.height});
    for (int turn = 0; turn < chosen->orientations; turn++) {
        prad_spectrum_add_moduli(&work->spectrum, &work->gains[turn], work->radius[0], area.width,
                                 &sums);
    }
    prad_section_add(&work->sum, &work->section, response);
}

static prad_status filter_stack(const prad_filter_job *job, prad_section section,
                                const int radius[3], const prad_patch *response) {
    PRAD_SCRATCH(scratch);
    const gabor_settings *chosen = job->settings;
    stack work = {job, section, .radius = {radius[section.axes[0]], radius[section.axes[1]]}};
    const prad_rectangle area = prad_section_area(&section, &job->box);
    const prad_rectangle read = prad_rectangle_widen(&area, work.radius[0], work.radius[1]);
    prad_rectangle periodic = read;
    periodic.width = prad_fourier_fast_length(read.width);
    periodic.height = prad_fourier_fast_length(read.height);
    prad_plane image;
    PRAD_TRY(
        prad_spectrum_create(&scratch, job->isa, periodic.width, periodic.height, &work.spectrum));
    PRAD_TRY(prad_plane_of_zeros(&scratch, &periodic, &image));
    PRAD_TRY(prad_plane_create(&scratch, &area, &work.sum));
    image.area = read;
    for (int turn = 0; turn < chosen->orientations; turn++) {
        const double angle = M_PI * (chosen->angle_deg / 180 + (double)turn / chosen->orientations);
        PRAD_TRY(find_gains(&scratch, &work, angle, &work.gains[turn]));
    }
    for (int index = 0; index < job->box.size[section.axes[2]]; index++) {
        work.section.position = job->box.start[section.axes[2]] + index;
        filter_plane(&work, &image, response);
    }
    return PRAD_OK;
}

static prad_status apply(const prad_filter_job *job) {
    static const prad_section sections[] = {
        {.axes = {0, 1, 2}}, {.axes = {0, 2, 1}}, {.axes = {1, 2, 0}}};
    const gabor_settings *chosen = job->settings;
    int radius[3];
    if (!measure(chosen, &job->image->grid, radius)) {
        *job->reason = prad_too_wide;
        return PRAD_OK;
    }
    prad_patch response = {.grid = job->image->grid, .box = job->box};
    PRAD_NEW(job->scratch, response.values, prad_box_count(&job->box));
    for (int plane = 0; plane < (chosen->three_planes ? 3 : 1); plane++) {
        PRAD_TRY(filter_stack(job, sections[plane], radius, &response));
    }
    return job->deliver(job, 0, &response);
}

const prad_filter prad_gabor_filter = {
    .component = {.name = "gabor",
                  .help = "The modulus of a Gabor filter, as IBSI defines it",
                  .settings = setting_table,
                  .size = sizeof(gabor_settings)},
    .name = name,
    .reach = reach,
    .apply = apply,
};
