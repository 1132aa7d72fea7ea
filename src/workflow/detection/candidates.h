/* From an exam's scores to its map, the candidate lesions in that, and the tumours that they hit.
 */
#ifndef PRAD_WORKFLOW_DETECTION_CANDIDATES_H
#define PRAD_WORKFLOW_DETECTION_CANDIDATES_H

#include "image/peaks.h"
#include "workflow/detection/study.h"

/* The map over the box of the gland on the exam's own grid. */
typedef struct prad_own_map {
    prad_region gland;
    prad_patch probability; /* 0 outside the gland. */
    prad_patch nearest;     /* The voxel of the working gland that is nearest, or NaN. */
    double thresholds[PRAD_TERRITORIES]; /* By zone: what a candidate's voxels must reach. */
} prad_own_map;

/* The connected pieces of a cancer mask. */
typedef struct prad_cancer_pieces {
    size_t count;
    size_t *voxels;   /* Of each, or 0 for a speck that is too small to be a tumour. */
    size_t *piece_at; /* Over the mask's box. */
} prad_cancer_pieces;

prad_status prad_cancer_pieces_find(prad_arena *arena, const prad_region *cancer,
                                    prad_cancer_pieces *pieces);

/* Finds the exam's candidates and, for a saved model, writes its map. */
prad_status prad_detection_map(prad_arena *arena, const prad_detection *study, prad_gland *gland,
                               const prad_gland_scores *scores);

prad_status prad_detection_find_candidates(const prad_detection *study, const prad_gland *gland,
                                           const prad_own_map *map);

/* Counts the exam's tumours, and decides the fate of its candidates, which are these hills of
 * `box`.
 */
prad_status prad_detection_match(const prad_detection *study, const prad_gland *gland,
                                 const prad_hills *hills, const prad_box *box);

#endif
