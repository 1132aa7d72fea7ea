/* PyRadiomics' image of local binary patterns, which are scikit-image's. */
#include "features/responses/shared.h"

#include "image/ring.h"

#include <math.h>
#include <stdint.h>

typedef enum lbp_method {
    UNIFORM,
    PLAIN,
    LEAST_ROTATION,
    ORIENTED_UNIFORM,
} lbp_method;

typedef struct lbp_settings {
    double radius;
    int samples;
    lbp_method method;
    int axes;
} lbp_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(lbp_settings, radius, NUMBER), .fallback = "1", .minimum = 0.1, .maximum = 50,
     .help = "Of the ring, in voxels"},
    {PRAD_FIELD(lbp_settings, samples, INTEGER), .fallback = "8", .minimum = 1, .maximum = 31,
     .help = "On the ring"},
    {PRAD_FIELD(lbp_settings, method, CHOICE), .fallback = "uniform",
     .choices = (const char *const[]){"uniform", "default", "ror", "nri_uniform", NULL},
     .help = "How a pattern is numbered, as in scikit-image"},
    {PRAD_FIELD(lbp_settings, axes, CHOICE), .fallback = "xy",
     .choices = (const char *const[]){"xy", "xz", "yz", NULL}, .help = "The plane of the ring"},
    {0},
};

/* As PyRadiomics lays each plane down. */
static const prad_section sections[] = {
    {.axes = {0, 1, 2}}, {.axes = {0, 2, 1}}, {.axes = {2, 1, 0}}};

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const lbp_settings *chosen = settings;
    const int radius = (int)ceil(chosen->radius);
    int margin[] = {radius, radius, radius};
    margin[sections[chosen->axes].axes[2]] = 0;
    return prad_box_widen(box, margin, grid);
}

static uint32_t rotated(uint32_t pattern, int samples) {
    return pattern >> 1 | (pattern & 1) << (samples - 1);
}

static double number_of(const lbp_settings *chosen, uint32_t pattern) {
    const int samples = chosen->samples;
    if (chosen->method == LEAST_ROTATION) {
        uint32_t least = pattern;
        for (int turn = 1; turn < samples; turn++) {
            pattern = rotated(pattern, samples);
            least = pattern < least ? pattern : least;
        }
        return least;
    }
    const int ones = __builtin_popcount(pattern);
    const uint32_t before_run = rotated(pattern, samples) & ~pattern;
    if (before_run == 0 || (before_run & (before_run - 1)) != 0) {
        return ones == 0 ? 0 : samples * (samples - 1) + 1 + (ones < samples);
    }
    return 1 + (ones - 1) * samples + (samples - 1 - __builtin_ctz(before_run));
}

static void find_codes(const prad_filter_job *job, const prad_ring_point *ring,
                       const prad_plane *image, const prad_plane *codes) {
    const lbp_settings *chosen = job->settings;
    const prad_filter_kernels *kernels = prad_filter_kernels_for(job->isa);
    (chosen->method == UNIFORM ? kernels->ring_codes
                               : kernels->ring_patterns)(image, ring, chosen->samples, codes);
    for (size_t index = 0; chosen->method > PLAIN && index < prad_plane_length(codes); index++) {
        codes->values[index] = number_of(chosen, (uint32_t)codes->values[index]);
    }
}

static prad_status apply(const prad_filter_job *job) {
    const lbp_settings *chosen = job->settings;
    prad_section section = sections[chosen->axes];
    const int radius = (int)ceil(chosen->radius);
    const prad_rectangle area = prad_section_area(&section, &job->box);
    const prad_rectangle read = prad_rectangle_widen(&area, radius, radius);
    prad_ring_point ring[PRAD_MOST_RING_POINTS];
    prad_ring_place(chosen->radius, chosen->samples, ring);
    prad_plane image;
    prad_plane codes;
    prad_patch response = {.grid = job->image->grid, .box = job->box};
    PRAD_TRY(prad_plane_of_zeros(job->scratch, &read, &image));
    PRAD_TRY(prad_plane_of_zeros(job->scratch, &area, &codes));
    PRAD_NEW(job->scratch, response.values, prad_box_count(&job->box));
    for (int index = 0; index < job->box.size[section.axes[2]]; index++) {
        section.position = job->box.start[section.axes[2]] + index;
        prad_section_cut(job->image, PRAD_BORDER_ZERO, &section, &image);
        find_codes(job, ring, &image, &codes);
        prad_section_add(&codes, &section, &response);
    }
    return job->deliver(job, 0, &response);
}

const prad_filter prad_lbp_filter = {
    .component = {.name = "lbp",
                  .help = "Local binary patterns in a plane, as PyRadiomics makes them",
                  .settings = setting_table,
                  .size = sizeof(lbp_settings)},
    .stem = "lbp-2D",
    .reach = reach,
    .apply = apply,
};
