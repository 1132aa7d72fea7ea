/* Which of a cohort's columns give each image and its masks. It is settled before any file is read.
 */
#ifndef PRAD_WORKFLOW_PLAN_PLAN_H
#define PRAD_WORKFLOW_PLAN_PLAN_H

#include "features/bank.h"
#include "workflow/cohort/cohort.h"

typedef enum prad_mask_kind {
    PRAD_MASK_LESION,
    PRAD_MASK_GLAND,
    PRAD_MASK_ZONES,
    PRAD_MASK_KINDS,
} prad_mask_kind;

typedef struct prad_source {
    prad_image_recipe *image;
    const prad_role *role;
    const prad_column *own_masks[PRAD_MASK_KINDS];
    const prad_bank *bank;                /* NULL until the image's settings are learned. */
    bool keeps_bank;                      /* It was made in advance. */
    struct prad_correction **corrections; /* Of each row; NULL if the image needs none. */
    /* If it lists any, a lesion that is known to lie in another zone can do without this image. */
    prad_texts needed_zones;
} prad_source;

/* A file that is open already, or an image in memory, and the cell that names it. */
typedef struct prad_opened_file {
    const char *cell;
    const struct prad_exam_file *file;
} prad_opened_file;

typedef struct prad_plan {
    const prad_cohort *cohort;
    const prad_input_recipe *input;
    const char *folder;         /* Paths in the table start here. */
    prad_extraction extraction; /* With just the images in use. */
    prad_source *sources;       /* One for each of those. */
    prad_source *anatomy;       /* The T2w image, if others are registered to it. */
    const prad_column *masks[PRAD_MASK_KINDS];
    const prad_column *point[3];
    PRAD_LIST_OF(prad_opened_file) opened;
    uint64_t seed;        /* Of perturbations. */
    bool is_of_voxels;    /* A row is seen through prad_exam_view_open. */
    bool rows_are_exams;  /* No column is about one lesion, so a row may have any number. */
    bool is_for_training; /* Every file is checked before any feature is computed. */
    bool unprefixed;      /* One image, whose name is left out of its features' names. */
    const struct prad_plan_cache *cache; /* NULL unless its results are cached. */
} prad_plan;

/* Refuses an image that the cohort cannot give, and says which it can. */
prad_status prad_plan_create(prad_job *job, const prad_cohort *cohort,
                             const prad_input_recipe *input, const prad_extraction *extraction,
                             const prad_texts *images, prad_plan *plan);

/* The same for work voxel by voxel: a row is an exam, and its images share one grid. */
prad_status prad_plan_exams(prad_job *job, const prad_cohort *cohort,
                            const prad_input_recipe *input, const prad_extraction *extraction,
                            const prad_texts *images, prad_plan *plan);

/* A plan whose images can learn their open settings apart from those of the original. The two share
 * registrations and bias fields. */
prad_status prad_plan_copy(prad_arena *arena, const prad_plan *plan, prad_plan *copy);

/* A plan to look at the columns that --images names, or else at every image and series. Each is
 * taken as it is stored, or fitted with the simplest model.  */
prad_status prad_plan_columns(prad_job *job, const prad_cohort *cohort, const prad_recipe *recipe,
                              prad_plan *plan);

/* The column that gives the image of that name, or NULL. */
const prad_role *prad_cohort_image_role(const prad_cohort *cohort,
                                        const prad_extraction *extraction, const char *name);

bool prad_cohort_gives_image(const prad_cohort *cohort, const prad_extraction *extraction,
                             const char *name);

/* Lays out the image's features, once its settings are learned. */
prad_status prad_source_make_bank(prad_job *job, const prad_plan *plan, prad_source *source);

/* Whether it is the plan's first image from its column, which speaks for the column in notes. */
bool prad_source_leads_column(const prad_plan *plan, const prad_source *source);

/* The image column that a column such as adc_lesion_mask is for, or NULL. */
const prad_role *prad_plan_mask_image(const prad_plan *plan, const prad_column *column,
                                      prad_mask_kind kind);

/* The column with a row's mask for one image: its own, the shared one, or else another image's
 * that holds ImageJ shapes. NULL if there is none. */
const prad_column *prad_plan_mask_column(const prad_plan *plan, const prad_source *source,
                                         prad_mask_kind kind, size_t row);

/* The mask that a row names for one image, or "" if it names none. */
const char *prad_plan_mask(const prad_plan *plan, const prad_source *source, prad_mask_kind kind,
                           size_t row);

bool prad_plan_has_gland(const prad_plan *plan, const prad_source *source, size_t row);

#endif
