/* How images become features: the part of a recipe that a model must repeat exactly. */
#ifndef PRAD_WORKFLOW_RECIPE_EXTRACTION_H
#define PRAD_WORKFLOW_RECIPE_EXTRACTION_H

#include "data/setting.h"
#include "fit/fit.h"
#include "fit/kinetics.h"
#include "image/resample.h"
#include "prep/perturbation.h"
#include "prep/registration.h"

typedef enum prad_standardisation {
    PRAD_STANDARDISE_NONE,
    PRAD_STANDARDISE_NYUL,
    PRAD_STANDARDISE_ZSCORE,
    PRAD_STANDARDISE_LOG,
} prad_standardisation;

typedef enum prad_bias_correction {
    PRAD_CORRECT_NEVER,
    PRAD_CORRECT_ENDORECTAL,
    PRAD_CORRECT_ALWAYS,
} prad_bias_correction;

typedef enum prad_landmark_region {
    PRAD_LANDMARKS_AUTOMATIC,
    PRAD_LANDMARKS_IN_GLAND,
    PRAD_LANDMARKS_IN_IMAGE,
} prad_landmark_region;

/* Learning on a cohort fills in what a recipe leaves open, so a model holds the same struct. */
typedef struct prad_image_recipe {
    const char *name;
    prad_texts columns;
    const char *map;
    prad_standardisation standardise;
    prad_landmark_region landmark_region;
    prad_numbers landmarks;
    prad_numbers grey_range;
    prad_integers windows;
    prad_integers coarse_windows;
    double coarse_pixel_mm;
    /* The settings from here on are zeros by default, and fingerprints then leave them out. */
    bool optional;
    prad_registration registration;
    prad_bias_correction bias_correction;
    prad_numbers spacing_mm;
    prad_interpolation interpolation;
    double mask_threshold;
    bool rounded;
    prad_numbers keep_range;
    double keep_deviations;
    bool needs_outline;
    bool stored_values;
    double stored_adc_unit;
    prad_instances families;
} prad_image_recipe;

enum {
    PRAD_SQUARE_LIMIT = 1001
};

typedef struct prad_square {
    int pixels; /* 0 if lesions keep their outlines. */
    double pixel_mm;
} prad_square;

/* Families that need a mask. A plan adds them to its images if every row has one. */
typedef struct prad_families_where_given {
    prad_instances shape;
    prad_instances outline;
    prad_instances gland;
    prad_instances zones;
} prad_families_where_given;

typedef struct prad_extraction {
    PRAD_LIST_OF(prad_image_recipe) images;
    double disc_radius_mm;
    prad_instances families;
    prad_families_where_given where_given;
    prad_square square;
    prad_perturbation perturbation;
    /* Not a setting: those that were saved with it. They are never worked out again, because a
     * later version with more settings would get other digests. */
    prad_texts fingerprints;
} prad_extraction;

extern const prad_component prad_image_settings;
extern const prad_component prad_extraction_settings;

/* The image whose settings serve every column that the recipe does not name. */
#define PRAD_OTHER_IMAGE "other"

/* The column that images are registered to. */
#define PRAD_ANATOMY_COLUMN "t2w"

/* The map that is the mean of a diffusion series' frames with the highest b-value. */
#define PRAD_HIGH_B_MAP "high_b"

/* The position of the image whose grid a whole exam takes: the T2w image, or else the first. */
size_t prad_extraction_reference(const prad_extraction *extraction);

static inline const prad_instances *prad_image_families(const prad_extraction *extraction,
                                                        const prad_image_recipe *image) {
    return image->families.count > 0 ? &image->families : &extraction->families;
}

/* PRAD_KINETIC_MAPS if the image is none of them. */
prad_kinetic_map prad_image_kinetic_map(const prad_image_recipe *image);

/* NULL if there is none of that name. */
const prad_image_recipe *prad_extraction_image(const prad_extraction *extraction, const char *name);

/* The same in any letter case, if there is no exact match. */
const prad_image_recipe *prad_extraction_image_like(const prad_extraction *extraction,
                                                    const char *name);

/* The model that gives the image's map, and the map's position in it. NULL if it is not fitted. */
const prad_signal_model *prad_image_signal_model(const prad_image_recipe *image, size_t *map);

/* Whether it has no grey range, though one of its families reads that. */
bool prad_image_lacks_grey_range(const prad_extraction *extraction, const prad_image_recipe *image);

/* Whether a cohort must still supply some of its settings. */
bool prad_image_is_open(const prad_extraction *extraction, const prad_image_recipe *image);

/* "NAME:digest" of all that decides an image's feature values. NULL if memory runs out. */
const char *prad_image_fingerprint(prad_arena *arena, const prad_extraction *extraction,
                                   const prad_image_recipe *image);

/* Whether `feature` is named IMAGE-something. */
bool prad_feature_is_of_image(const char *feature, const char *image);

/* Whether one of our families gives a feature of that name. */
bool prad_feature_is_known(const char *feature);

#endif
