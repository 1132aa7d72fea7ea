#include "workflow/detection/candidates.h"

#include "base/sort.h"
#include "image/components.h"

#include <math.h>

/* A mask of specks would otherwise cost a row of features, and a miss, for each. */
static const double least_tumour_cm3 = 0.01;

prad_status prad_cancer_pieces_find(prad_arena *arena, const prad_region *cancer,
                                    prad_cancer_pieces *pieces) {
    PRAD_SCRATCH(scratch);
    prad_pieces found;
    *pieces = (prad_cancer_pieces){0};
    if (cancer->count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_pieces_find(&scratch, cancer, &found));
    pieces->count = found.count;
    PRAD_NEW(arena, pieces->voxels, found.count);
    PRAD_NEW(arena, pieces->piece_at, prad_box_count(&cancer->box));
    for (const prad_piece_run *run = found.runs; run < found.runs + found.run_count; run++) {
        size_t *row = pieces->piece_at +
                      prad_box_offset(&cancer->box, run->first[0], run->first[1], run->first[2]);
        for (int x = 0; x < run->length; x++) {
            row[x] = run->piece;
        }
        pieces->voxels[run->piece] += (size_t)run->length;
    }
    for (size_t *voxels = pieces->voxels; voxels < pieces->voxels + found.count; voxels++) {
        *voxels *= (double)*voxels * prad_voxel_volume_cm3(&cancer->grid) >= least_tumour_cm3;
    }
    return PRAD_OK;
}

typedef struct contact {
    size_t candidate;
    size_t tumour;
    double overlap;
} contact;

typedef struct matching {
    prad_region cancer;
    prad_cancer_pieces tumours;
    PRAD_LIST_OF(contact) contacts;
} matching;

static prad_status find_contacts(prad_arena *arena, const prad_hill *hill, const prad_box *box,
                                 size_t candidate, matching *work) {
    PRAD_SCRATCH(scratch);
    size_t *shared = NULL;
    PRAD_NEW(&scratch, shared, work->tumours.count);
    for (size_t index = 0; work->tumours.count > 0 && index < hill->count; index++) {
        int at[3];
        prad_box_voxel(box, hill->offsets[index], at);
        if (prad_region_contains(&work->cancer, at[0], at[1], at[2])) {
            shared[work->tumours
                       .piece_at[prad_box_offset(&work->cancer.box, at[0], at[1], at[2])]]++;
        }
    }
    for (size_t tumour = 0; tumour < work->tumours.count; tumour++) {
        const size_t voxels = work->tumours.voxels[tumour];
        if (shared[tumour] > 0 && voxels > 0) {
            PRAD_GROW(arena, work->contacts.items, work->contacts.count);
            work->contacts.items[work->contacts.count++] =
                (contact){candidate, tumour,
                          (double)shared[tumour] / (double)(hill->count + voxels - shared[tumour])};
        }
    }
    return PRAD_OK;
}

static int compare_overlaps(const void *shared, size_t first, size_t second) {
    const contact *contacts = shared;
    return PRAD_COMPARE(contacts[second].overlap, contacts[first].overlap);
}

/* Pairs form from the greatest overlap down. */
static prad_status pair_off(prad_arena *arena, const matching *work, double least_overlap,
                            prad_candidate *candidates) {
    size_t *order = NULL;
    bool *is_hit = NULL;
    PRAD_NEW(arena, is_hit, work->tumours.count);
    PRAD_TRY(prad_sort_positions(arena, work->contacts.count, compare_overlaps,
                                 work->contacts.items, &order));
    for (size_t rank = 0; rank < work->contacts.count; rank++) {
        const contact *each = &work->contacts.items[order[rank]];
        prad_candidate *candidate = &candidates[each->candidate];
        candidate->overlap = fmax(candidate->overlap, each->overlap);
        if (each->overlap >= least_overlap && candidate->fate != PRAD_HIT) {
            candidate->fate = is_hit[each->tumour] ? PRAD_SECOND_HIT : PRAD_HIT;
            is_hit[each->tumour] = true;
        }
    }
    return PRAD_OK;
}

prad_status prad_detection_match(const prad_detection *study, const prad_gland *gland,
                                 const prad_hills *hills, const prad_box *box) {
    prad_exam_record *exam = &study->exams[gland->visit->row];
    PRAD_SCRATCH(scratch);
    matching work = {0};
    PRAD_TRY(prad_exam_view_cancer_on(&gland->view, &gland->view.reference_grid, &work.cancer,
                                      gland->visit->error));
    PRAD_TRY(prad_cancer_pieces_find(&scratch, &work.cancer, &work.tumours));
    for (size_t tumour = 0; tumour < work.tumours.count; tumour++) {
        exam->targets += work.tumours.voxels[tumour] > 0;
    }
    for (size_t index = 0; index < hills->count; index++) {
        PRAD_TRY(find_contacts(&scratch, &hills->items[index], box, index, &work));
    }
    return pair_off(&scratch, &work, study->recipe->detection.candidates.least_overlap,
                    exam->candidates.items);
}

static prad_candidate candidate_of(const prad_gland *gland, const prad_own_map *map,
                                   const prad_hill *hill) {
    const double *nearest = map->nearest.values;
    const bool is_labelled = gland->view.has_cancer_mask;
    prad_candidate candidate = {.zone = gland->zone[(size_t)nearest[hill->offsets[0]]],
                                .volume_cm3 =
                                    (double)hill->count * prad_voxel_volume_cm3(&map->gland.grid),
                                .peak_probability = hill->height,
                                .overlap = is_labelled ? 0 : NAN};
    prad_affine_apply(&gland->view.reference->grid.index_to_world,
                      (double[]){hill->peak[0], hill->peak[1], hill->peak[2]}, candidate.peak_mm);
    size_t in_cancer = 0;
    for (size_t index = 0; index < hill->count; index++) {
        in_cancer += gland->is_cancer[(size_t)nearest[hill->offsets[index]]];
    }
    candidate.cancer_share = is_labelled ? (double)in_cancer / (double)hill->count : NAN;
    return candidate;
}

prad_status prad_detection_find_candidates(const prad_detection *study, const prad_gland *gland,
                                           const prad_own_map *map) {
    const prad_candidate_recipe *rule = &study->recipe->detection.candidates;
    prad_exam_record *exam = &study->exams[gland->visit->row];
    PRAD_SCRATCH(scratch);
    prad_patch suspect = map->probability;
    PRAD_NEW(&scratch, suspect.values, prad_box_count(&suspect.box));
    for (size_t offset = 0; offset < prad_box_count(&suspect.box); offset++) {
        const double value = map->probability.values[offset];
        if (value > 0 &&
            value >= map->thresholds[gland->zone[(size_t)map->nearest.values[offset]]]) {
            suspect.values[offset] = value;
        }
    }
    prad_hills hills;
    PRAD_TRY(prad_find_hills(&scratch, &suspect, rule->peak_share, &hills));
    for (size_t index = 0; index < hills.count && exam->candidates.count < (size_t)rule->most;
         index++) {
        const prad_candidate candidate = candidate_of(gland, map, &hills.items[index]);
        if (candidate.volume_cm3 >= rule->least_volume_cm3) {
            PRAD_GROW(gland->visit->kept, exam->candidates.items, exam->candidates.count);
            hills.items[exam->candidates.count] = hills.items[index];
            exam->candidates.items[exam->candidates.count++] = candidate;
        }
    }
    hills.count = exam->candidates.count;
    return prad_detection_match(study, gland, &hills, &suspect.box);
}
