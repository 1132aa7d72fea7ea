/* Scanning a phantom: from tissue to noisy whole numbers on a grid. */
#ifndef PRAD_WORKFLOW_PHANTOM_SCAN_H
#define PRAD_WORKFLOW_PHANTOM_SCAN_H

#include "data/volume.h"
#include "workflow/phantom/anatomy.h"

/* The anatomy at the centre of each voxel. */
typedef struct prad_phantom_field {
    prad_grid grid;
    size_t count;
    prad_phantom_point *points;
} prad_phantom_field;

typedef struct prad_acquisition {
    /* The signal of one frame, where 1 is that of urine before any decay. */
    double (*signal)(const prad_tissue *tissue, double setting);
    size_t frames;
    const double *settings; /* A b-value or a time for each frame. */
    double gain;            /* The stored number for a signal of 1. */
    double noise;           /* The standard deviation in each channel, in the signal's unit. */
    double coil_bias;       /* How much brighter the back of the field is than its middle. */
} prad_acquisition;

double prad_phantom_spin_echo(const prad_tissue *tissue, double echo_time_ms);
/* With fat suppressed. */
double prad_phantom_diffusion(const prad_tissue *tissue, double b_value);

/* T1-weighted, at a time since the contrast arrived. */
double prad_phantom_enhancement(const prad_tissue *tissue, double time_s);

/* Axial slices through the gland, with square pixels. */
prad_status prad_phantom_sample(prad_arena *arena, const prad_anatomy *anatomy, double pixel_mm,
                                prad_phantom_field *field);

prad_status prad_phantom_scan(prad_arena *arena, const prad_phantom_field *field,
                              const prad_acquisition *acquisition, prad_random *random,
                              prad_volume *volume);

typedef struct prad_phantom_masks {
    prad_volume gland;
    prad_volume zones;
    prad_volume lesions;
} prad_phantom_masks;

prad_status prad_phantom_outline(prad_arena *arena, const prad_phantom_field *field,
                                 prad_phantom_masks *masks);

#endif
