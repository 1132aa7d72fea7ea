#include "workflow/phantom/scan.h"

#include <math.h>

enum {
    FIELD_OF_VIEW_MM = 72,
    SLICES = 8,
    SLICE_MM = 4,
    DIFFUSION_ECHO_TIME_MS = 50,
    NOISE_DRAWS = 4096,
};

double prad_phantom_spin_echo(const prad_tissue *tissue, double echo_time_ms) {
    return (tissue->water + tissue->fat) * exp(-echo_time_ms / tissue->t2_ms);
}

double prad_phantom_diffusion(const prad_tissue *tissue, double b_value) {
    /* Past this the kurtosis model would have the signal rise again. */
    const double turning = 3 / tissue->kurtosis;
    const double decay = fmin(b_value * tissue->diffusivity, turning);
    return tissue->water * exp(-DIFFUSION_ECHO_TIME_MS / tissue->t2_ms - decay +
                               decay * decay * tissue->kurtosis / 6);
}

/* Denser tissue takes the contrast up sooner, and loses it sooner. */
double prad_phantom_enhancement(const prad_tissue *tissue, double time_s) {
    const double density = 1.6e-3 / tissue->diffusivity;
    const double progress = fmax(time_s, 0) * density * density / 50;
    const double uptake = tissue->water * fmin(tissue->t2_ms / 90, 1);
    return 0.25 * tissue->water + 0.5 * tissue->fat +
           0.5 * uptake * (1 - exp(-progress)) / (1 + progress / 30);
}

prad_status prad_phantom_sample(prad_arena *arena, const prad_anatomy *anatomy, double pixel_mm,
                                prad_phantom_field *field) {
    const int side = (int)lround(FIELD_OF_VIEW_MM / pixel_mm);
    const double corner = -pixel_mm * (side - 1) / 2;
    field->grid = (prad_grid){
        .size = {side, side, SLICES},
        .index_to_world = {{{pixel_mm, 0, 0, corner},
                            {0, pixel_mm, 0, corner},
                            {0, 0, SLICE_MM, -SLICE_MM * (SLICES - 1) / 2.0}}},
    };
    const prad_box box = prad_grid_box(&field->grid);
    field->count = prad_box_count(&box);
    PRAD_NEW_UNSET(arena, field->points, field->count);
    for (int z = 0; z < SLICES; z++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                double world_mm[3];
                prad_affine_apply(&field->grid.index_to_world, (double[]){x, y, z}, world_mm);
                field->points[prad_box_offset(&box, x, y, z)] = prad_anatomy_at(anatomy, world_mm);
            }
        }
    }
    return PRAD_OK;
}

static prad_status make_volume(prad_arena *arena, const prad_phantom_field *field, size_t frames,
                               prad_voxel_type type, prad_volume *volume) {
    *volume = (prad_volume){.grid = field->grid, .frames = frames, .type = type, .slope = 1};
    PRAD_ASSIGN_OR_RETURN(volume->voxels,
                          prad_arena_unset(arena, frames * field->count, prad_voxel_size(type)));
    return PRAD_OK;
}

/* Rician noise: the magnitude of a signal with Gaussian noise in its two channels. Picking from a
 * stock of draws is several times faster than a new draw for each. */
prad_status prad_phantom_scan(prad_arena *arena, const prad_phantom_field *field,
                              const prad_acquisition *acquisition, prad_random *random,
                              prad_volume *volume) {
    PRAD_TRY(make_volume(arena, field, acquisition->frames, PRAD_INT16, volume));
    double *stock = NULL;
    PRAD_NEW_UNSET(arena, stock, NOISE_DRAWS);
    for (size_t index = 0; index < NOISE_DRAWS; index += 2) {
        stock[index] = acquisition->noise * prad_random_normal(random);
        stock[index + 1] = -stock[index];
    }
    const size_t side = (size_t)field->grid.size[0];
    int16_t *voxel = volume->voxels;
    for (size_t frame = 0; frame < acquisition->frames; frame++) {
        for (size_t index = 0; index < field->count; index++) {
            const uint64_t bits = prad_random_bits(random);
            const size_t line = index / side % side;
            const double behind = 2 * (double)line / (double)side - 1;
            const double real = (1 + acquisition->coil_bias * behind) *
                                    acquisition->signal(&field->points[index].tissue,
                                                        acquisition->settings[frame]) +
                                stock[bits % NOISE_DRAWS];
            const double imaginary = stock[(bits >> 32) % NOISE_DRAWS];
            *voxel++ =
                (int16_t)lrint(acquisition->gain * sqrt(real * real + imaginary * imaginary));
        }
    }
    return PRAD_OK;
}

prad_status prad_phantom_outline(prad_arena *arena, const prad_phantom_field *field,
                                 prad_phantom_masks *masks) {
    PRAD_TRY(make_volume(arena, field, 1, PRAD_UINT8, &masks->gland));
    PRAD_TRY(make_volume(arena, field, 1, PRAD_UINT8, &masks->zones));
    PRAD_TRY(make_volume(arena, field, 1, PRAD_UINT8, &masks->lesions));
    for (size_t index = 0; index < field->count; index++) {
        const prad_phantom_point *point = &field->points[index];
        ((uint8_t *)masks->gland.voxels)[index] = point->zone != PRAD_PHANTOM_OUTSIDE;
        ((uint8_t *)masks->zones.voxels)[index] = (uint8_t)point->zone;
        ((uint8_t *)masks->lesions.voxels)[index] = (uint8_t)point->lesion;
    }
    return PRAD_OK;
}
