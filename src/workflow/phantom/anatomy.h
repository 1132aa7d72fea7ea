/* A made-up pelvis: what tissue lies at each point, whatever scans it. */
#ifndef PRAD_WORKFLOW_PHANTOM_ANATOMY_H
#define PRAD_WORKFLOW_PHANTOM_ANATOMY_H

#include "base/random.h"

enum {
    PRAD_PHANTOM_MOST_LESIONS = 3,
    PRAD_PHANTOM_NODULES = 7,
    PRAD_PHANTOM_LATTICE = 32,
};

typedef struct prad_tissue {
    double water; /* Proton densities, relative to urine. */
    double fat;
    double t2_ms;
    double diffusivity; /* In mm²/s. */
    double kurtosis;
} prad_tissue;

/* The values of a zones mask. */
typedef enum prad_phantom_zone {
    PRAD_PHANTOM_OUTSIDE,
    PRAD_PHANTOM_PERIPHERAL,
    PRAD_PHANTOM_TRANSITION,
} prad_phantom_zone;

typedef struct prad_phantom_point {
    prad_tissue tissue;
    prad_phantom_zone zone;
    size_t lesion; /* From 1; 0 outside the lesions. */
} prad_phantom_point;

/* In millimetres from the gland's centre, along the gland's axes. */
typedef struct prad_ellipsoid {
    double centre[3];
    double radii[3];
} prad_ellipsoid;

typedef struct prad_phantom_nodule {
    prad_ellipsoid shape;
    prad_tissue tissue;
} prad_phantom_nodule;

typedef struct prad_phantom_lesion {
    prad_ellipsoid shape;
    prad_tissue tissue;
    double mottle; /* How much the tissue varies within the lesion, and over what distance. */
    double grain_mm;
    prad_phantom_zone zone;
    int grade;
} prad_phantom_lesion;

typedef struct prad_anatomy {
    double offset_mm[3]; /* Of the gland's centre, in LPS. */
    double turn[2];      /* The cosine and sine of its rotation within the axial plane. */
    prad_ellipsoid gland;
    prad_ellipsoid transition;
    prad_ellipsoid rectum;
    prad_tissue peripheral_tissue;
    prad_tissue transition_tissue;
    prad_phantom_nodule nodules[PRAD_PHANTOM_NODULES];
    size_t lesion_count;
    prad_phantom_lesion lesions[PRAD_PHANTOM_MOST_LESIONS];
    /* Random values, from which every texture is interpolated. */
    float lattice[PRAD_PHANTOM_LATTICE][PRAD_PHANTOM_LATTICE][PRAD_PHANTOM_LATTICE];
} prad_anatomy;

/* Draws a patient, who has at least one lesion. */
void prad_anatomy_draw(prad_random *random, prad_anatomy *anatomy);

/* Makes a cancer darker than the peripheral zone around it, but brighter than a fibrous transition
 * zone, so that no one rule finds both. Real cancers are not so obliging. */
void prad_anatomy_set_zones_apart(prad_anatomy *anatomy);

/* Makes a cancer's size and tissue follow its grade alone, so that even neighbouring grades can be
 * told apart in a small cohort. Real grades overlap far more. */
void prad_anatomy_set_grades_apart(prad_anatomy *anatomy);

/* The patient shifts and turns, by up to about this much at the gland's edge. */
void prad_anatomy_move(prad_random *random, double reach_mm, prad_anatomy *anatomy);

/* What changes between two visits to the scanner: the position, and the tissues a little. */
void prad_anatomy_revisit(prad_random *random, prad_anatomy *anatomy);

prad_phantom_point prad_anatomy_at(const prad_anatomy *anatomy, const double world_mm[3]);

/* These take a point in the gland's own frame. A depth is roughly in millimetres, and is negative
 * outside. */
double prad_anatomy_gland_depth(const prad_anatomy *anatomy, const double point[3]);
double prad_anatomy_transition_depth(const prad_anatomy *anatomy, const double point[3]);

#endif
