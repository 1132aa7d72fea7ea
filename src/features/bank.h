/* A bank is a recipe's feature families laid out for one image: its names, and how to compute them.
 */
#ifndef PRAD_FEATURES_BANK_H
#define PRAD_FEATURES_BANK_H

#include "base/parallel.h"
#include "base/text.h"
#include "data/setting.h"
#include "features/scene.h"

/* The families that a recipe can list. Ends with NULL. */
extern const prad_component *const prad_families[];

enum {
    PRAD_WINDOW_LIMIT = 101
};

/* What depends on the image rather than on the family. */
typedef struct prad_texture_scale {
    prad_integers windows; /* Odd sides in pixels, rising, from 3 to PRAD_WINDOW_LIMIT. */
    double grey_low;       /* The values that grey levels span; the first is the smaller. */
    double grey_high;
} prad_texture_scale;

/* Constant once made, so threads share one. */
typedef struct prad_bank prad_bank;

prad_status prad_bank_create(prad_arena *arena, const prad_instances *families,
                             const prad_texture_scale *scale, const prad_bank **bank,
                             prad_error *error);

/* Without the image's prefix, as in "11-gabor(1,0.3,mean)". */
const prad_texts *prad_bank_names(const prad_bank *bank);

/* Whether any feature looks at the gland, if there is one. */
bool prad_bank_uses_gland(const prad_bank *bank);

/* Whether any feature needs the scene's `stored`. */
bool prad_bank_uses_stored(const prad_bank *bank);

/* Whether any feature looks at the scene's zone. */
bool prad_bank_uses_zone(const prad_bank *bank);

/* The box of the voxels at which features are taken: the region's, and for a bank that uses the
 * gland also the gland's, or the region's whole slices if the gland is empty. */
prad_box prad_bank_scope(const prad_bank *bank, const prad_region *region,
                         const prad_region *gland);

/* The box that a patch must cover for features of, or maps over, the voxels of `box`. */
prad_box prad_bank_reach(const prad_bank *bank, const prad_grid *grid, const prad_box *box);

/* Computes the features that `wanted` marks, or all if it is NULL; a value does not depend on what
 * else is wanted. The patch covers the reach of the scope. An undefined feature is NaN, with a
 * constant text in `reasons`, which is NULL for the others. Features that are not wanted are NaN
 * with no reason. */
prad_status prad_bank_extract(const prad_runtime *runtime, const prad_bank *bank,
                              const prad_scene *scene, const bool *wanted, double *values,
                              const char **reasons, prad_error *error);

/* Appends a note for each reason that prad_bank_extract gave, and clears the reasons. */
prad_status prad_note_undefined(prad_arena *arena, const prad_texts *names, const char **reasons,
                                prad_texts *notes);

/* Whether a feature is, or summarises, a value at each pixel, as those of windows and filters do.
 */
bool prad_bank_has_map(const prad_bank *bank, size_t feature);

/* The name of that map, which the features that summarise it share. */
const char *prad_bank_map_name(const prad_bank *bank, size_t feature);

/* Where one feature's map goes: a value per voxel, in storage order, in one of the two arrays. */
typedef struct prad_map_column {
    size_t feature;
    double *doubles;
    float *floats;
} prad_map_column;

/* Fills the columns at `voxels`, which may be any: the scene's region, a sample of it or a box. A
 * value depends on the scene, and not on the other voxels or columns. It is NaN where the voxel is
 * missing or the family gives none. The patch covers the reach of the scope and of the voxels.
 * Beside the columns, memory is that of a few slices per thread, or of a few copies of
 * the patch for a family that resamples it. */
prad_status prad_bank_maps(const prad_runtime *runtime, const prad_bank *bank,
                           const prad_scene *scene, const prad_region *voxels,
                           const prad_map_column *columns, size_t count, prad_error *error);

typedef struct prad_feature_kind {
    const char *family; /* For people, as in "Gabor"; "other" for a name that no family gives. */
    bool is_first_order;
    bool ignores_image; /* Every image on one grid gives the same values. */
} prad_feature_kind;

/* Recognises a column of a feature table by its name, with or without an image's prefix. */
prad_feature_kind prad_feature_kind_of(const char *column);

/* A family's name for people. */
const char *prad_family_title(const prad_component *family);

/* Appends the families' names for people, each once. A summary gives those that it summarises. */
prad_status prad_family_titles(prad_arena *arena, const prad_instances *families,
                               prad_texts *titles);

/* Whether any of them, or any that they summarise, has grey levels over the scale's range. */
bool prad_families_use_grey_range(const prad_instances *families);

#endif
