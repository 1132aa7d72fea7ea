/* An image and a mask, prepared as PyRadiomics prepares them. Everything is in storage order. */
#ifndef PRAD_FEATURES_PYRADIOMICS_CASE_H
#define PRAD_FEATURES_PYRADIOMICS_CASE_H

#include "features/pyradiomics/parameters.h"
#include "kernels/tally.h"

typedef struct prad_pyradiomics_case {
    /* What is given. */
    prad_arena *arena;
    const prad_pyradiomics_parameters *parameters;
    prad_isa isa;
    prad_volume image;      /* Its `stated` grid is set. */
    prad_voxel_type type;   /* In which SimpleITK would hold its values. */
    prad_voxel_tally tally; /* Of those values. It is taken when needed, if its count is 0. */
    prad_stated_grid mask_grid;
    prad_region mask; /* Not empty. */

    /* What preparing makes of it. */
    prad_stated_grid grid; /* Of the image that filters see. */
    int start[3];          /* Where that lies in the given image, unless it is `resampled`. */
    prad_patch resampled;
    bool is_paired; /* The mask was taken voxel by voxel, and keeps its own geometry. */
    bool is_corrected;
    prad_region region;
    prad_region kept; /* What re-segmentation leaves of it. */
    prad_texts notes;
} prad_pyradiomics_case;

/* The type in which SimpleITK holds the values of a file. */
prad_voxel_type prad_pyradiomics_type(const prad_volume *file);

/* Converts consecutive voxels of the given image. */
void prad_pyradiomics_values(const prad_pyradiomics_case *work, size_t first, size_t count,
                             double *values);

void prad_pyradiomics_tally(prad_pyradiomics_case *work);

/* Normalises, places the mask, resamples or crops, and re-segments. */
prad_status prad_pyradiomics_prepare(prad_pyradiomics_case *work, prad_error *error);

/* Refuses a prepared region that is too small for the parameters. */
prad_status prad_pyradiomics_check_size(const prad_pyradiomics_case *work, prad_error *error);

/* A patch of the prepared image that holds `box`. */
prad_status prad_pyradiomics_cut(const prad_pyradiomics_case *work, const prad_box *box,
                                 prad_patch *patch);

/* The box that maps cover. */
prad_box prad_pyradiomics_map_box(const prad_pyradiomics_case *work);

/* The scene for a bank of prad_pyradiomics_bank. Maps are taken at its region. */
prad_status prad_pyradiomics_scene(const prad_pyradiomics_case *work, const prad_bank *bank,
                                   bool wants_maps, prad_scene *scene);

/* The first steps of preparing, which settle `grid`, `start`, `resampled` and `region`. */
prad_status prad_pyradiomics_place(prad_pyradiomics_case *work, prad_error *error);

#endif
