/* What shows only when the inspected rows are compared with each other. */
#include "workflow/inspection/inspection.h"

#include "base/sort.h"
#include "num/order.h"
#include "workflow/exam/loop.h"

#include <math.h>
#include <string.h>

static int compare_digests(const void *shared, size_t first, size_t second) {
    const uint64_t *digests = shared;
    return PRAD_COMPARE(digests[first], digests[second]);
}

/* Sets `(*first)[row]` to the first row with the same digest, which is itself for a digest of 0.
 * An image of -1 stands for the lesion. */
static prad_status find_first_alike(prad_arena *arena, const prad_inspection *inspection, int image,
                                    size_t **first) {
    const size_t rows = inspection->plan->cohort->table.row_count;
    uint64_t *digests = NULL;
    size_t *order = NULL;
    PRAD_NEW(arena, digests, rows);
    PRAD_NEW(arena, *first, rows);
    for (size_t row = 0; row < rows; row++) {
        digests[row] = image < 0 ? inspection->rows[row].lesion_digest
                                 : inspection->rows[row].image_digests[image];
    }
    PRAD_TRY(prad_sort_positions(arena, rows, compare_digests, digests, &order));
    for (size_t position = 0; position < rows; position++) {
        const size_t row = order[position];
        const bool repeats =
            position > 0 && digests[row] != 0 && digests[row] == digests[order[position - 1]];
        (*first)[row] = repeats ? (*first)[order[position - 1]] : row;
    }
    return PRAD_OK;
}

/* Gives both patients the name that sorts first, so that the order of rows does not matter. */
static void link_patients(const char **patients, size_t rows, size_t first, size_t second) {
    const bool first_leads = strcmp(patients[first], patients[second]) < 0;
    const char *kept = patients[first_leads ? first : second];
    const char *dropped = patients[first_leads ? second : first];
    for (size_t row = 0; row < rows; row++) {
        patients[row] = strcmp(patients[row], dropped) == 0 ? kept : patients[row];
    }
}

prad_status prad_inspection_find_copies(prad_job *job, const prad_inspection *inspection,
                                        prad_texts *copies, const char ***patients) {
    const prad_plan *plan = inspection->plan;
    const prad_cohort *cohort = plan->cohort;
    const size_t rows = cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    PRAD_NEW(job->arena, *patients, rows);
    for (size_t row = 0; row < rows; row++) {
        (*patients)[row] = prad_cell(cohort->patient, row);
    }
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        size_t *first = NULL;
        PRAD_TRY(find_first_alike(&scratch, inspection, (int)image, &first));
        for (size_t row = 0; row < rows; row++) {
            if (strcmp((*patients)[first[row]], (*patients)[row]) != 0) {
                link_patients(*patients, rows, first[row], row);
                PRAD_TRY(PRAD_NOTE(job->arena, copies, "%s has the same %s image as %s",
                                   prad_cohort_row_name(&scratch, cohort, row),
                                   plan->sources[image].role->name,
                                   prad_cohort_row_name(&scratch, cohort, first[row])));
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_inspection_note_repeats(prad_job *job, const prad_inspection *inspection) {
    const prad_cohort *cohort = inspection->plan->cohort;
    PRAD_SCRATCH(scratch);
    size_t *first = NULL;
    PRAD_TRY(find_first_alike(&scratch, inspection, -1, &first));
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        if (first[row] != row &&
            strcmp(prad_cell(cohort->patient, row), prad_cell(cohort->patient, first[row])) == 0) {
            PRAD_TRY(PRAD_TELL(job, NOTE, "%s covers the same voxels as %s. Are they one lesion?",
                               prad_cohort_row_name(&scratch, cohort, row),
                               prad_cohort_row_name(&scratch, cohort, first[row])));
        }
    }
    return PRAD_OK;
}

static int compare_sites(const void *shared, size_t first, size_t second) {
    return strcmp(prad_cell(shared, first), prad_cell(shared, second));
}

prad_status prad_inspection_describe_adc(prad_job *job, const prad_inspection *inspection,
                                         const char **sentence) {
    const prad_cohort *cohort = inspection->plan->cohort;
    const prad_column *site = prad_cohort_column(cohort, "site");
    const size_t rows = cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    prad_numbers medians = {0};
    prad_text text = {.arena = job->arena};
    PRAD_TRY(prad_sort_positions(&scratch, rows, compare_sites, site, &order));
    PRAD_NEW(&scratch, medians.items, rows);
    for (size_t position = 0; position < rows; position++) {
        const size_t row = order[position];
        if (!isnan(inspection->rows[row].median_adc)) {
            medians.items[medians.count++] = inspection->rows[row].median_adc;
        }
        if (medians.count > 0 &&
            (position + 1 == rows || compare_sites(site, row, order[position + 1]) != 0)) {
            prad_text_add_format(
                &text, "%s%.2f%s%s (n = %zu)",
                text.length == 0 ? "Median ADC of the lesions, in 10⁻³ mm²/s: " : "; ",
                1e3 * prad_quantile(medians.items, medians.count, 0.5),
                *prad_cell(site, row) ? " at site " : "", prad_cell(site, row), medians.count);
            medians.count = 0;
        }
    }
    *sentence = text.bytes;
    return prad_arena_status(job->arena);
}

prad_status prad_inspection_learn(prad_job *job, const prad_inspection *inspection,
                                  const bool *chosen, prad_plan *plan) {
    const size_t rows = plan->cohort->table.row_count;
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    prad_image_measure *usable = NULL;
    PRAD_TRY(prad_plan_row_order(&scratch, plan, &order));
    PRAD_NEW(&scratch, usable, rows);
    for (size_t image = 0; image < plan->extraction.images.count; image++) {
        size_t count = 0;
        for (size_t position = 0; position < rows; position++) {
            const prad_inspected_row *found = &inspection->rows[order[position]];
            if (found->problems.count == 0 && found->measures[image].file != NULL &&
                (chosen == NULL || chosen[order[position]])) {
                usable[count++] = found->measures[image];
            }
        }
        PRAD_TRY(
            prad_image_settings_settle_unit(usable, count, plan->sources[image].image, job->error));
        PRAD_TRY(prad_image_settings_learn(job->arena, &plan->extraction, usable, count,
                                           plan->sources[image].image));
    }
    return PRAD_OK;
}
