/* The two frequency bands into which a Gaussian splits each slice. */
#include "features/naming.h"
#include "features/regrid.h"

#include "image/border.h"
#include "image/gaussian.h"

#include <math.h>

typedef struct band_settings {
    double pixel_mm;
    prad_numbers widths_mm;
} band_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(band_settings, pixel_mm, NUMBER), .fallback = "1", .minimum = 0.1, .maximum = 20,
     .help = "The pixel size that the slices are resampled to"},
    {PRAD_FIELD(band_settings, widths_mm, NUMBERS), .fallback = "1, 2, 3, 4, 5", .minimum = 0.1,
     .maximum = 50, .fewest = 1, .help = "Full widths of the Gaussians at half maximum"},
    {0},
};

typedef struct band_plan {
    prad_regridding how;
    size_t count;
    prad_taps *bells;
} band_plan;

static void reach(const void *plan, const prad_grid *grid, int margin[3]) {
    prad_regrid_reach(&((const band_plan *)plan)->how, grid, margin);
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const double sigmas_in_width = 2.3548;
    const band_settings *chosen = settings;
    band_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    plan->count = chosen->widths_mm.count;
    PRAD_NEW(layout->arena, plan->bells, plan->count);
    int radius = 0;
    for (size_t index = 0; index < plan->count; index++) {
        const double sigma = chosen->widths_mm.items[index] / sigmas_in_width / chosen->pixel_mm;
        PRAD_TRY(prad_gaussian_taps(layout->arena, sigma, 4, &plan->bells[index]));
        radius = plan->bells[index].radius > radius ? plan->bells[index].radius : radius;
    }
    plan->how = (prad_regridding){.spacing_mm = {chosen->pixel_mm, chosen->pixel_mm},
                                  .margin = {radius, radius}};
    const prad_part_outline outline = {.plan = plan,
                                       .output_count = 2 * plan->count,
                                       .reach = reach,
                                       .makes_maps = true,
                                       .is_image = true};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < outline.output_count; output++) {
        PRAD_TRY(PRAD_REGION_FEATURE(
            layout, part, output, "band(%s,%s)",
            prad_text_of_number(layout->arena, chosen->widths_mm.items[output / 2]),
            output % 2 == 0 ? "low" : "high"));
    }
    return PRAD_OK;
}

static prad_status smooth(prad_isa isa, const prad_plane *slices, const prad_taps *bell,
                          const prad_patch *map) {
    const prad_rectangle area = prad_rectangle_of_box(&map->box);
    for (int z = 0; z < map->box.size[2]; z++) {
        PRAD_SCRATCH(scratch);
        prad_plane low = {0};
        PRAD_TRY(prad_convolve(&scratch, isa, &slices[z], bell, bell, &area, &low));
        prad_patch_paste(map, map->box.start[2] + z, &low);
    }
    return PRAD_OK;
}

/* What rounding leaves of flat tissue is no signal. */
static void subtract_from(const prad_plane *slices, const prad_patch *map) {
    const prad_box *box = &map->box;
    double *low = map->values;
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++, low += box->size[0]) {
            const double *row = prad_plane_at(&slices[z], box->start[0], y);
            for (int x = 0; x < box->size[0]; x++) {
                const double high = row[x] - low[x];
                low[x] = fabs(high) <= 1e-14 * fabs(row[x]) ? 0 : high;
            }
        }
    }
}

static prad_status compute_region(const prad_region_job *job) {
    const band_plan *plan = job->plan;
    prad_scene map;
    prad_plane *slices = NULL;
    PRAD_TRY(prad_regrid_for_maps(job, 2 * plan->count, plan->how, &map, &slices));
    for (size_t low = 0; low < 2 * plan->count && map.region.count > 0; low += 2) {
        if (job->wanted[low] || job->wanted[low + 1]) {
            PRAD_TRY(smooth(job->isa, slices, &plan->bells[low / 2], &map.patch));
        }
        if (job->wanted[low]) {
            PRAD_TRY(prad_deliver_map(job, low, &map));
        }
        if (job->wanted[low + 1]) {
            subtract_from(slices, &map.patch);
            PRAD_TRY(prad_deliver_map(job, low + 1, &map));
        }
    }
    return PRAD_OK;
}

const prad_family prad_gaussian_band_family = {
    .component = {.name = "gaussian_band",
                  .help = "Maps of each slice under a Gaussian low-pass, and of the remainder",
                  .settings = setting_table,
                  .size = sizeof(band_settings)},
    .kind = {.family = "FFT band"},
    .stems = {"band"},
    .lay_out = lay_out,
    .compute_region = compute_region,
};
