#include "workflow/phantom/anatomy.h"

#include "num/clamp.h"

#include <math.h>

/* Tissues mix over this distance on each side of a border, as they do within a voxel. */
static const double border_mm = 0.6;

static const prad_tissue fat = {0.14, 0.80, 115, 1.3e-3, 0.7};
static const prad_tissue muscle = {0.62, 0.04, 42, 1.4e-3, 0.8};
static const prad_tissue fibrous = {0.66, 0, 55, 1.45e-3, 0.8};
static const prad_tissue fluid = {0.95, 0, 220, 2.5e-3, 0.35};
static const prad_tissue rectal_content = {0.22, 0, 50, 1.2e-3, 0.7};

/* Smooth noise with a standard deviation near 1. Each `layer` is another pattern. */
static double texture(const prad_anatomy *anatomy, const double point[3], double grain_mm,
                      int layer) {
    /* Oblique axes keep the lattice from showing as a grid in the slices. */
    const double oblique[3] = {0.8 * point[0] + 0.48 * point[1] + 0.36 * point[2],
                               -0.6 * point[0] + 0.64 * point[1] + 0.48 * point[2],
                               -0.6 * point[1] + 0.8 * point[2]};
    unsigned cells[3][2];
    double weights[3][2];
    for (int axis = 0; axis < 3; axis++) {
        const double place = oblique[axis] * (1 / grain_mm) + 1024 + 7.3 * layer;
        const unsigned cell = (unsigned)place;
        const double rest = place - cell;
        cells[axis][0] = cell % PRAD_PHANTOM_LATTICE;
        cells[axis][1] = (cell + 1) % PRAD_PHANTOM_LATTICE;
        weights[axis][1] = rest * rest * (3 - 2 * rest);
        weights[axis][0] = 1 - weights[axis][1];
    }
    double sum = 0;
    for (int z = 0; z < 2; z++) {
        for (int y = 0; y < 2; y++) {
            const float *row = anatomy->lattice[cells[2][z]][cells[1][y]];
            sum += weights[2][z] * weights[1][y] *
                   (weights[0][0] * row[cells[0][0]] + weights[0][1] * row[cells[0][1]]);
        }
    }
    return 2.7 * sum;
}

static double depth_in(const prad_ellipsoid *shape, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double part = (point[axis] - shape->centre[axis]) / shape->radii[axis];
        square += part * part;
    }
    return (1 - sqrt(square)) * (shape->radii[0] + shape->radii[1]) / 2;
}

/* Lays `top` over `tissue` where the depth is positive. */
static void cover(prad_tissue *tissue, const prad_tissue *top, double depth_mm) {
    if (depth_mm <= -border_mm) {
        return;
    }
    const double share = depth_mm >= border_mm ? 1 : 0.5 + depth_mm / (2 * border_mm);
    tissue->water += share * (top->water - tissue->water);
    tissue->fat += share * (top->fat - tissue->fat);
    tissue->t2_ms += share * (top->t2_ms - tissue->t2_ms);
    tissue->diffusivity += share * (top->diffusivity - tissue->diffusivity);
    tissue->kurtosis += share * (top->kurtosis - tissue->kurtosis);
}

/* Looser tissue has a longer T2 and freer, more Gaussian diffusion. */
static prad_tissue loosened(prad_tissue tissue, double amount) {
    tissue.t2_ms *= 1 + amount;
    tissue.diffusivity *= 1 + 0.7 * amount;
    tissue.kurtosis /= 1 + 0.7 * amount;
    return tissue;
}

/* A chestnut: wider behind and at the base, and dented by the rectum. */
double prad_anatomy_gland_depth(const prad_anatomy *anatomy, const double point[3]) {
    const double *radii = anatomy->gland.radii;
    const double behind = prad_clamp(point[1] / radii[1], -1, 1);
    const double dent = behind > 0 ? 3 * behind / (1 + point[0] * point[0] / 60) : 0;
    const double widening = 1 + 0.2 * behind + 0.1 * point[2] / radii[2];
    const double rounded[3] = {point[0] / widening, point[1] + dent, point[2]};
    return depth_in(&anatomy->gland, rounded);
}

/* The zone reaches the front of the gland, so that the peripheral zone is a horseshoe. */
double prad_anatomy_transition_depth(const prad_anatomy *anatomy, const double point[3]) {
    const prad_ellipsoid *shape = &anatomy->transition;
    const double held[3] = {point[0], fmax(point[1], shape->centre[1]), point[2]};
    return depth_in(shape, held);
}

/* Fat with small vessels, between the levator muscles and in front of the rectum. */
static prad_tissue surroundings(const prad_anatomy *anatomy, const double point[3],
                                double gland_depth, double ripple, double grain) {
    prad_tissue tissue = fat;
    cover(&tissue, &fibrous, 0.55 * (texture(anatomy, point, 2.2, 2) - 1.2));
    if (gland_depth > -5) {
        cover(&tissue, &fluid, 0.8 * (texture(anatomy, point, 1.8, 3) - 1.1 + 0.2 * gland_depth));
    }
    const double wall = anatomy->gland.radii[0] + 7 + 0.2 * point[2] -
                        0.008 * (point[1] - 2) * fabs(point[1] - 2) * (point[1] > 2 ? 1 : -0.6);
    const double lateral = fabs(point[0]) - wall + 0.35 * ripple;
    cover(&tissue, &muscle, fmin(lateral, 5 - lateral));
    cover(&tissue, &muscle, lateral - 6.3);
    const double rectal = depth_in(&anatomy->rectum, point) + 0.4 * ripple;
    cover(&tissue, &muscle, rectal);
    cover(&tissue, &anatomy->transition_tissue, rectal - 2.5);
    cover(&tissue, &rectal_content, rectal - 4.5 + 0.7 * ripple);
    return loosened(tissue, 0.06 * grain);
}

static prad_tissue transition_zone(const prad_anatomy *anatomy, const double point[3],
                                   double ripple, double grain) {
    prad_tissue tissue = anatomy->transition_tissue;
    for (size_t index = 0; index < PRAD_PHANTOM_NODULES; index++) {
        const prad_phantom_nodule *nodule = &anatomy->nodules[index];
        const double depth = depth_in(&nodule->shape, point) + 0.2 * ripple;
        cover(&tissue, &fibrous, fmin(depth + 0.6, 0.2));
        cover(&tissue, &nodule->tissue, depth - 0.2);
    }
    const double front = -anatomy->gland.radii[1];
    const prad_ellipsoid stroma = {{0, front, 0}, {9, 6.5, 40}};
    const prad_ellipsoid urethra = {{0, 0.5 - 0.2 * point[2], 0}, {1.5, 2.4, 60}};
    const double urethral = depth_in(&urethra, point);
    cover(&tissue, &fibrous, fmax(depth_in(&stroma, point) + 0.5 * ripple, urethral + 1.1));
    cover(&tissue, &fluid, urethral);
    return loosened(tissue, 0.13 * grain + 0.05 * ripple);
}

static void add_lesions(const prad_anatomy *anatomy, const double point[3], double gland_depth,
                        double ripple, prad_phantom_point *found) {
    for (size_t index = 0; index < anatomy->lesion_count; index++) {
        const prad_phantom_lesion *lesion = &anatomy->lesions[index];
        const double depth = fmin(depth_in(&lesion->shape, point) + 0.5 * ripple, gland_depth);
        /* The outline lies just within the lesion, as a careful reader would draw it. */
        if (depth > -2 * border_mm) {
            const double mottle = lesion->mottle * texture(anatomy, point, lesion->grain_mm, 4);
            const prad_tissue tissue = loosened(lesion->tissue, mottle);
            cover(&found->tissue, &tissue, depth + border_mm / 2);
        }
        if (depth > 0) {
            found->lesion = index + 1;
        }
    }
}

prad_phantom_point prad_anatomy_at(const prad_anatomy *anatomy, const double world_mm[3]) {
    const double x = world_mm[0] - anatomy->offset_mm[0];
    const double y = world_mm[1] - anatomy->offset_mm[1];
    const double point[3] = {anatomy->turn[0] * x + anatomy->turn[1] * y,
                             anatomy->turn[0] * y - anatomy->turn[1] * x,
                             world_mm[2] - anatomy->offset_mm[2]};
    const double ripple = texture(anatomy, point, 5, 0);
    const double grain = texture(anatomy, point, 1.5, 1);
    const double depth = prad_anatomy_gland_depth(anatomy, point) + 0.15 * ripple;
    prad_phantom_point found = {.tissue = fibrous};
    if (depth < 0) {
        found.tissue = surroundings(anatomy, point, depth, ripple, grain);
        cover(&found.tissue, &fibrous, depth + 0.8);
    }
    if (depth > -border_mm) {
        const double inner = prad_anatomy_transition_depth(anatomy, point) + 0.3 * ripple;
        prad_tissue tissue = loosened(anatomy->peripheral_tissue, 0.08 * grain + 0.09 * ripple);
        cover(&tissue, &fibrous, inner + 0.6);
        if (inner > 0) {
            const prad_tissue central = transition_zone(anatomy, point, ripple, grain);
            cover(&tissue, &central, inner - border_mm);
        }
        cover(&found.tissue, &tissue, depth);
        add_lesions(anatomy, point, depth, ripple, &found);
        if (depth > 0) {
            found.zone = inner > 0 ? PRAD_PHANTOM_TRANSITION : PRAD_PHANTOM_PERIPHERAL;
        }
    }
    return found;
}
