/* How phantom patients differ from each other, and how a lesion depends on its grade. */
#include "workflow/phantom/anatomy.h"

#include <math.h>
#include <stdbool.h>

/* For Grade Groups 1 to 5: their share of the lesions, and their mean severity. Severity varies
 * within a group with a standard deviation of 1, which sets how far the groups overlap. */
static const struct {
    double share;
    double severity;
} grades[] = {{0.34, 0}, {0.27, 1.0}, {0.19, 1.6}, {0.12, 2.1}, {0.08, 2.6}};

static double between(prad_random *random, double low, double high) {
    return low + (high - low) * prad_random_uniform(random);
}

/* C leaves the order of an initialiser's items open, so each draw is a statement. */
static void draw_triple(prad_random *random, const double low[3], const double high[3],
                        double triple[3]) {
    for (int axis = 0; axis < 3; axis++) {
        triple[axis] = between(random, low[axis], high[axis]);
    }
}

static prad_tissue draw_tissue(prad_random *random, prad_tissue typical, double spread) {
    const double shared = spread * prad_random_normal(random);
    typical.t2_ms *= exp(1.4 * shared + 0.03 * prad_random_normal(random));
    typical.diffusivity *= exp(shared);
    typical.kurtosis *= exp(-shared);
    return typical;
}

static void draw_organs(prad_random *random, prad_anatomy *anatomy) {
    draw_triple(random, (double[]){-2, -7, -1}, (double[]){2, -3, 1}, anatomy->offset_mm);
    const double angle = between(random, -0.12, 0.12);
    anatomy->turn[0] = cos(angle);
    anatomy->turn[1] = sin(angle);
    /* Benign hyperplasia enlarges the gland, and the transition zone most. */
    const double growth = prad_random_uniform(random);
    double *radii = anatomy->gland.radii;
    draw_triple(random, (double[]){20, 16.5, 15}, (double[]){22, 18.5, 17}, radii);
    radii[0] += 4 * growth;
    radii[1] += 4 * growth;
    anatomy->transition = (prad_ellipsoid){
        {0, -0.22 * radii[1], 3},
        {(0.58 + 0.14 * growth) * radii[0], (0.56 + 0.14 * growth) * radii[1], 1.1 * radii[2]}};
    draw_triple(random, (double[]){11, 9, 80}, (double[]){15, 12, 80}, anatomy->rectum.radii);
    anatomy->rectum.centre[1] = radii[1] + anatomy->rectum.radii[1];
    anatomy->peripheral_tissue =
        draw_tissue(random, (prad_tissue){0.9, 0, 160, 2.2e-3, 0.56}, 0.06);
    anatomy->transition_tissue = draw_tissue(random, (prad_tissue){0.8, 0, 98, 1.75e-3, 0.7}, 0.05);
}

static void draw_nodules(prad_random *random, prad_anatomy *anatomy) {
    const prad_ellipsoid *zone = &anatomy->transition;
    for (size_t index = 0; index < PRAD_PHANTOM_NODULES; index++) {
        prad_phantom_nodule *nodule = &anatomy->nodules[index];
        double *centre = nodule->shape.centre;
        draw_triple(random, (double[]){0.3, -0.5, -0.55}, (double[]){0.65, 0.55, 0.45}, centre);
        centre[0] *= index % 2 == 0 ? 1 : -1;
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] = zone->centre[axis] + centre[axis] * zone->radii[axis];
        }
        draw_triple(random, (double[]){3, 3, 4}, (double[]){5.5, 5.5, 7}, nodule->shape.radii);
        nodule->tissue = draw_tissue(random, (prad_tissue){0.85, 0, 118, 1.9e-3, 0.64}, 0.14);
    }
}

static void set_tissue(const double severity[4], prad_phantom_lesion *lesion) {
    lesion->tissue = (prad_tissue){
        .water = 0.78,
        .t2_ms = 88 * exp(-0.08 * severity[0]),
        .diffusivity = 1.3e-3 * exp(-0.12 * severity[1]),
        .kurtosis = 0.87 * exp(0.09 * severity[2]),
    };
    lesion->mottle = 0.11 * exp(-0.15 * severity[3]);
    lesion->grain_mm = 1.6 * exp(0.12 * severity[3]);
}

static void draw_grade(prad_random *random, prad_phantom_lesion *lesion) {
    double chance = prad_random_uniform(random);
    int group = 0;
    while (group < 4 && chance >= grades[group].share) {
        chance -= grades[group++].share;
    }
    lesion->grade = group + 1;
    /* Each property sees the severity through noise of its own, so that images add to each other.
     */
    const double shared = grades[group].severity + 0.8 * prad_random_normal(random);
    double severity[4];
    for (int property = 0; property < 4; property++) {
        severity[property] = shared + 0.6 * prad_random_normal(random);
    }
    set_tissue(severity, lesion);
}

/* The centre lies well within the lesion's zone, and no other lesion is near. */
static bool has_room(const prad_anatomy *anatomy, const prad_phantom_lesion *lesion) {
    const double *centre = lesion->shape.centre;
    const double inner = prad_anatomy_transition_depth(anatomy, centre);
    bool fits = prad_anatomy_gland_depth(anatomy, centre) > 2.5 &&
                (lesion->zone == PRAD_PHANTOM_TRANSITION ? inner > 4 : inner < -3);
    for (size_t index = 0; index < anatomy->lesion_count; index++) {
        const prad_ellipsoid *other = &anatomy->lesions[index].shape;
        fits = fits && hypot(centre[0] - other->centre[0], centre[1] - other->centre[1]) >
                           lesion->shape.radii[0] + other->radii[0] + 2;
    }
    return fits;
}

/* Size and place are drawn apart from the grade, so that only the tissue tells it. */
static void draw_lesions(prad_random *random, prad_anatomy *anatomy) {
    const double chance = prad_random_uniform(random);
    const size_t wanted = 1 + (size_t)(chance > 0.35) + (size_t)(chance > 0.8);
    for (int tries = 0;
         anatomy->lesion_count < wanted && (tries < 20 || anatomy->lesion_count == 0); tries++) {
        prad_phantom_lesion lesion = {.zone = prad_random_uniform(random) < 0.7
                                                  ? PRAD_PHANTOM_PERIPHERAL
                                                  : PRAD_PHANTOM_TRANSITION};
        draw_triple(random, (double[]){5.5, 4.5, 4}, (double[]){8.5, 6, 7}, lesion.shape.radii);
        for (int places = 0; places < 200; places++) {
            draw_triple(random, (double[]){-25, -20, -7}, (double[]){25, 20, 7},
                        lesion.shape.centre);
            if (has_room(anatomy, &lesion)) {
                draw_grade(random, &lesion);
                anatomy->lesions[anatomy->lesion_count++] = lesion;
                break;
            }
        }
    }
}

void prad_anatomy_draw(prad_random *random, prad_anatomy *anatomy) {
    *anatomy = (prad_anatomy){0};
    draw_organs(random, anatomy);
    draw_nodules(random, anatomy);
    draw_lesions(random, anatomy);
    for (int z = 0; z < PRAD_PHANTOM_LATTICE; z++) {
        for (int y = 0; y < PRAD_PHANTOM_LATTICE; y++) {
            for (int x = 0; x < PRAD_PHANTOM_LATTICE; x++) {
                anatomy->lattice[z][y][x] = (float)between(random, -1, 1);
            }
        }
    }
}

void prad_anatomy_set_zones_apart(prad_anatomy *anatomy) {
    anatomy->transition_tissue.t2_ms *= 0.8;
    anatomy->transition_tissue.diffusivity *= 0.85;
    for (size_t index = 0; index < PRAD_PHANTOM_NODULES; index++) {
        anatomy->nodules[index].tissue.t2_ms *= 0.75;
        anatomy->nodules[index].tissue.diffusivity *= 0.8;
    }
    for (size_t index = 0; index < anatomy->lesion_count; index++) {
        prad_phantom_lesion *lesion = &anatomy->lesions[index];
        const bool is_peripheral = lesion->zone == PRAD_PHANTOM_PERIPHERAL;
        lesion->tissue.t2_ms *= is_peripheral ? 1.4 : 1.6;
        lesion->tissue.diffusivity *= is_peripheral ? 1.55 : 1.75;
        lesion->tissue.kurtosis /= 1.35;
        lesion->mottle *= is_peripheral ? 1.5 : 1;
    }
}

void prad_anatomy_set_grades_apart(prad_anatomy *anatomy) {
    for (size_t index = 0; index < anatomy->lesion_count; index++) {
        prad_phantom_lesion *lesion = &anatomy->lesions[index];
        const double severity = 1.5 * (lesion->grade - 1);
        set_tissue((double[]){severity, severity, severity, severity}, lesion);
        lesion->shape.radii[0] = 4.5 + 1.5 * lesion->grade;
        lesion->shape.radii[1] = 3.5 + 1.2 * lesion->grade;
    }
}

void prad_anatomy_move(prad_random *random, double reach_mm, prad_anatomy *anatomy) {
    for (int axis = 0; axis < 3; axis++) {
        anatomy->offset_mm[axis] += between(random, -reach_mm, reach_mm);
    }
    const double angle = atan2(anatomy->turn[1], anatomy->turn[0]) +
                         between(random, -reach_mm, reach_mm) / anatomy->gland.radii[0];
    anatomy->turn[0] = cos(angle);
    anatomy->turn[1] = sin(angle);
}

void prad_anatomy_revisit(prad_random *random, prad_anatomy *anatomy) {
    prad_anatomy_move(random, 1.5, anatomy);
    anatomy->peripheral_tissue = draw_tissue(random, anatomy->peripheral_tissue, 0.02);
    anatomy->transition_tissue = draw_tissue(random, anatomy->transition_tissue, 0.02);
    for (size_t index = 0; index < anatomy->lesion_count; index++) {
        anatomy->lesions[index].tissue = draw_tissue(random, anatomy->lesions[index].tissue, 0.04);
    }
}
