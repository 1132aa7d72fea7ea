/* One pass over a cohort's files that computes no features: all that `check` reports, and all that
 * extraction must know first. */
#ifndef PRAD_WORKFLOW_INSPECTION_INSPECTION_H
#define PRAD_WORKFLOW_INSPECTION_INSPECTION_H

#include "workflow/cache/memo.h"
#include "workflow/cohort/outcome.h"
#include "workflow/inspection/image_settings.h"

typedef struct prad_inspected_row {
    prad_texts problems;
    prad_texts notes;
    prad_image_measure *measures; /* Of each image. */
    uint64_t *image_digests;      /* Of each image; 0 if it is unread or flat. */
    uint64_t lesion_digest;       /* Of the lesion's voxels on its first image, or 0. */
    double median_adc;            /* In the lesion, or NaN. */
    const char *overlays;         /* HTML, if it was asked for. */
    uint64_t scanner;             /* Of the first image that tells, or 0. */
    const char *b_values;         /* The distinct ones, as text, or NULL. */
    bool is_excused;              /* An image failed that the lesion can do without. */
} prad_inspected_row;

typedef struct prad_inspection {
    const prad_plan *plan;
    bool draws;
    bool checks_all_masks; /* Also those that the images' preparation does not need. */
    bool is_lenient;       /* Nothing is known of the analysis, so a row may lack some images. */
    prad_inspected_row *rows;
    prad_memo memo;
} prad_inspection;

/* Fills in `rows`. In a shard, those that no shard has inspected yet have no measures. */
prad_status prad_inspect(prad_job *job, prad_inspection *inspection);

/* Fills in the open settings of `plan`, which is the inspected one or a copy of it, from the rows
 * that have no problem and that `chosen` marks. NULL marks all. */
prad_status prad_inspection_learn(prad_job *job, const prad_inspection *inspection,
                                  const bool *chosen, prad_plan *plan);

/* A sentence for each image that two patients share. `(*patients)[row]` is the same text for all
 * the rows of patients who are linked so. */
prad_status prad_inspection_find_copies(prad_job *job, const prad_inspection *inspection,
                                        prad_texts *copies, const char ***patients);

/* Tells a note for each row that repeats another's lesion voxel for voxel. */
prad_status prad_inspection_note_repeats(prad_job *job, const prad_inspection *inspection);

/* Without a site column, tells the groups by scanner and b-values, and whether they predict the
 * classes, which are zeroed if there are no labels. */
prad_status prad_inspection_note_scanners(prad_job *job, const prad_inspection *inspection,
                                          const prad_classes *classes);

/* A sentence with the lesions' median ADC at each site, or NULL if there is no ADC. */
prad_status prad_inspection_describe_adc(prad_job *job, const prad_inspection *inspection,
                                         const char **sentence);

#endif
