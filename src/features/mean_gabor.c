/* The real response to Gabor filters one octave wide, averaged over directions. */
#include "features/naming.h"

#include "image/gabor.h"

#include <math.h>

enum {
    MOST_DIRECTIONS = 16
};

typedef struct mean_gabor_settings {
    prad_numbers wavelengths;
    prad_integers directions;
} mean_gabor_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(mean_gabor_settings, wavelengths, NUMBERS), .fallback = "2, 3, 5, 8, 12",
     .minimum = 2, .maximum = 56, .fewest = 1, .help = "In pixels"},
    {PRAD_FIELD(mean_gabor_settings, directions, INTEGERS), .fallback = "2, 4, 8", .minimum = 1,
     .maximum = MOST_DIRECTIONS, .fewest = 1,
     .help = "How many directions share 180 degrees equally"},
    {0},
};

/* A direction and its mirror image add up to 2 cos(ax) cos(by), which is separable. */
typedef struct mean_gabor_plan {
    int count;
    prad_gabor_taps across[MOST_DIRECTIONS / 2 + 1];
    prad_gabor_taps down[MOST_DIRECTIONS / 2 + 1];
} mean_gabor_plan;

static prad_status create_plan(prad_arena *arena, double wavelength, int directions,
                               mean_gabor_plan *plan) {
    const double sigma = 3 * sqrt(M_LN2 / 2) / M_PI * wavelength;
    plan->count = directions / 2 + 1;
    for (int index = 0; index < plan->count; index++) {
        const double angle = M_PI * index / directions;
        const int radius = (int)ceil(3 * sigma * fmax(cos(angle), sin(angle)));
        const double copies = index == 0 || 2 * index == directions ? 1 : 2;
        PRAD_TRY(prad_gabor_taps_create(arena, sigma, 1 / wavelength, cos(angle), radius,
                                        copies / directions, &plan->across[index]));
        PRAD_TRY(prad_gabor_taps_create(arena, sigma, 1 / wavelength, sin(angle), radius, 1,
                                        &plan->down[index]));
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const mean_gabor_settings *chosen = settings;
    for (size_t index = 0; index < chosen->wavelengths.count * chosen->directions.count; index++) {
        const double wavelength = chosen->wavelengths.items[index / chosen->directions.count];
        const int directions = chosen->directions.items[index % chosen->directions.count];
        mean_gabor_plan *plan = NULL;
        PRAD_NEW(layout->arena, plan, 1);
        PRAD_TRY(create_plan(layout->arena, wavelength, directions, plan));
        PRAD_TRY(prad_layout_map(layout, plan, plan->across[0].cosine.radius,
                                 prad_arena_format(layout->arena, "mean-gabor(%s,%d)",
                                                   prad_text_of_number(layout->arena, wavelength),
                                                   directions)));
    }
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const mean_gabor_plan *plan = job->plan;
    prad_plane sum = {0};
    for (int index = 0; index < plan->count; index++) {
        PRAD_TRY(prad_convolve(job->scratch, job->isa, job->image, &plan->across[index].cosine,
                               &plan->down[index].cosine, &job->cover, &sum));
    }
    prad_slice_job_sample(job, 0, &sum);
    return PRAD_OK;
}

const prad_family prad_mean_gabor_family = {
    .component = {.name = "mean_gabor",
                  .help = "Maps of the real Gabor response, averaged over directions",
                  .settings = setting_table,
                  .size = sizeof(mean_gabor_settings)},
    .kind = {.family = "Gabor"},
    .stems = {"mean-gabor"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
