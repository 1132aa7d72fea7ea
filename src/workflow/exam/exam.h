/* The files of one exam, each read once however many lesions and images need it. */
#ifndef PRAD_WORKFLOW_EXAM_EXAM_H
#define PRAD_WORKFLOW_EXAM_EXAM_H

#include "io/mask_file.h"
#include "num/moments.h"
#include "prep/nyul.h"
#include "workflow/plan/plan.h"

typedef struct prad_exam_file {
    const char *path; /* With '|' between the parts of a series that has several. */
    prad_column_kind kind;
    prad_volume volume; /* Of an image or a series. */
    prad_mask mask;
    prad_texts notes;
    /* Of an image, once they have been measured under the gland masks named here. */
    prad_landmarks landmarks;
    const char *landmarks_key;
    /* Of the whole volume of the image that is named here. */
    prad_moments moments;
    const prad_image_recipe *moments_key;
} prad_exam_file;

/* Start one with its arena and its plan. */
typedef struct prad_exam {
    prad_arena *arena;
    const prad_plan *plan;
    size_t file_count;
    prad_exam_file **files;
    struct prad_digested_path *digested; /* For the cache: the latest of a list. */
} prad_exam;

/* The paths in a cell or an argument, taken from `folder`. Unless the whole text is a path that
 * exists, '|' or ';' separates several. */
prad_status prad_paths_resolve(prad_arena *arena, const char *folder, const char *text,
                               prad_texts *paths);

/* The same for a cell of that kind. A mask is always one path. */
prad_status prad_cell_paths(prad_arena *arena, const char *folder, const char *cell,
                            prad_column_kind kind, prad_texts *paths);

/* Opens the file that a cell of the table names, as an image, a series or a mask. */
prad_status prad_exam_open(prad_exam *exam, const char *cell, prad_column_kind kind,
                           prad_exam_file **file, prad_error *error);

#endif
