/* Scanners and protocols that a cohort has no site column for, and whether they predict its label.
 * A scanner is known by a digest alone, so no header's text can reach a message. */
#include "workflow/inspection/inspection.h"

#include "base/sort.h"
#include "report/phrase.h"
#include "stats/hypothesis.h"
#include "stats/ranking.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    GROUPS_NAMED = 12
};

typedef struct group {
    const char *key;
    size_t first_row;
    size_t rows;
    prad_numbers labels; /* Of each labelled patient: 1 if any of its rows here is positive. */
    size_t positives;
    const char *last_patient;
} group;

typedef PRAD_LIST_OF(group) groups;

typedef struct keyed_rows {
    const prad_cohort *cohort;
    const char **keys;
} keyed_rows;

static int compare_rows(const void *shared, size_t first, size_t second) {
    const keyed_rows *rows = shared;
    const int order = strcmp(rows->keys[first], rows->keys[second]);
    return order != 0 ? order : prad_cohort_compare_lesions(rows->cohort, first, second);
}

static int compare_groups(const void *shared, size_t first, size_t second) {
    const group *all = shared;
    return PRAD_COMPARE(all[second].rows, all[first].rows);
}

static void count_label(group *own, const char *patient, prad_class class) {
    if (!prad_class_takes_part(class)) {
        return;
    }
    own->labels.count += own->last_patient == NULL || strcmp(own->last_patient, patient) != 0;
    own->last_patient = patient;
    double *label = &own->labels.items[own->labels.count - 1];
    own->positives += *label == 0 && class == PRAD_CLASS_POSITIVE;
    *label = *label != 0 || class == PRAD_CLASS_POSITIVE;
}

static prad_status find_groups(prad_arena *arena, const prad_inspection *inspection,
                               const prad_classes *classes, groups *found) {
    const prad_cohort *cohort = inspection->plan->cohort;
    const size_t count = cohort->table.row_count;
    keyed_rows rows = {.cohort = cohort};
    size_t *order = NULL;
    double *labels = NULL;
    PRAD_NEW(arena, rows.keys, count);
    PRAD_NEW(arena, labels, count);
    PRAD_NEW(arena, found->items, count);
    for (size_t row = 0; row < count; row++) {
        const prad_inspected_row *seen = &inspection->rows[row];
        PRAD_ASSIGN_OR_RETURN(rows.keys[row],
                              prad_arena_format(arena, "%016" PRIx64 "%s", seen->scanner,
                                                seen->b_values != NULL ? seen->b_values : ""));
    }
    PRAD_TRY(prad_sort_positions(arena, count, compare_rows, &rows, &order));
    for (size_t position = 0; position < count; position++) {
        const size_t row = order[position];
        if (inspection->rows[row].problems.count > 0) {
            continue;
        }
        if (found->count == 0 || strcmp(found->items[found->count - 1].key, rows.keys[row]) != 0) {
            found->items[found->count++] =
                (group){.key = rows.keys[row], .first_row = row, .labels.items = labels + position};
        }
        group *own = &found->items[found->count - 1];
        own->rows++;
        count_label(own, prad_cell(cohort->patient, row),
                    classes->of_row != NULL ? classes->of_row[row] : PRAD_CLASS_UNLABELLED);
    }
    return PRAD_OK;
}

static prad_status tell_groups(prad_job *job, const prad_inspection *inspection,
                               const groups *found) {
    size_t *order = NULL;
    PRAD_TRY(prad_sort_positions(job->arena, found->count, compare_groups, found->items, &order));
    PRAD_TRY(PRAD_TELL(job, NOTE,
                       "There is no site column, and the exams fall into %zu groups by scanner and "
                       "b-values",
                       found->count));
    for (size_t rank = 0; rank < found->count && rank < GROUPS_NAMED; rank++) {
        const group *own = &found->items[order[rank]];
        const prad_inspected_row *seen = &inspection->rows[own->first_row];
        prad_text text = {.arena = job->arena};
        prad_text_add_format(
            &text, "Group %zu: %s, such as %s", rank + 1,
            prad_phrase_count(job->arena, own->rows, "row"),
            prad_cohort_row_name(job->arena, inspection->plan->cohort, own->first_row));
        prad_text_add(&text, seen->scanner == 0 ? "; no header names the scanner" : "");
        if (seen->b_values != NULL) {
            prad_text_add_format(&text, "; b-values %s", seen->b_values);
        }
        if (own->labels.count > 0) {
            prad_text_add_format(&text, "; %zu of %zu patients are positive", own->positives,
                                 own->labels.count);
        }
        PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_NOTE, prad_text_get(&text)));
    }
    return PRAD_OK;
}

/* On labels of 0 and 1, Kruskal and Wallis's test is the chi-squared test of the groups' shares. */
static prad_status tell_prediction(prad_job *job, const groups *found, size_t rows) {
    PRAD_SCRATCH(scratch);
    prad_numbers *labels = NULL;
    prad_numbers shares[2] = {0};
    PRAD_NEW(&scratch, labels, found->count);
    PRAD_NEW(&scratch, shares[0].items, rows);
    PRAD_NEW(&scratch, shares[1].items, rows);
    for (size_t index = 0; index < found->count; index++) {
        const group *own = &found->items[index];
        labels[index] = own->labels;
        for (size_t patient = 0; patient < own->labels.count; patient++) {
            prad_numbers *side = &shares[own->labels.items[patient] > 0];
            side->items[side->count++] = (double)own->positives / (double)own->labels.count;
        }
    }
    prad_test test;
    PRAD_TRY(prad_kruskal_wallis_test(labels, found->count, &test));
    if (isnan(test.p)) {
        return PRAD_OK;
    }
    const prad_tally tally =
        prad_tally_scores(shares[1].items, shares[1].count, shares[0].items, shares[0].count);
    return test.p < 0.05
               ? PRAD_TELL(job, NOTE,
                           "These groups predict the label (AUC %.2f by patient, p = %.2g), so a "
                           "model could score well by recognising the scanner. Give them in a site "
                           "column",
                           tally.wins / tally.pairs, test.p)
               : PRAD_TELL(job, NOTE,
                           "The groups' shares of positives do not clearly differ (p = %.2g)",
                           test.p);
}

prad_status prad_inspection_note_scanners(prad_job *job, const prad_inspection *inspection,
                                          const prad_classes *classes) {
    const prad_cohort *cohort = inspection->plan->cohort;
    PRAD_SCRATCH(scratch);
    groups found = {0};
    if (prad_cohort_column(cohort, "site") != NULL) {
        return PRAD_OK;
    }
    PRAD_TRY(find_groups(&scratch, inspection, classes, &found));
    if (found.count < 2) {
        return PRAD_OK;
    }
    PRAD_TRY(tell_groups(job, inspection, &found));
    return tell_prediction(job, &found, cohort->table.row_count);
}
