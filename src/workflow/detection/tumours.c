/* How detection depends on the tumour: AUC against grade and volume, and features against size. */
#include "workflow/detection/study.h"

#include "codec/html.h"
#include "num/order.h"
#include "stats/hypothesis.h"
#include "workflow/output/results_file.h"

#include <math.h>

typedef struct trait {
    const char *key;
    const char *title;
    size_t offset; /* In a patient's summary. */
} trait;

static const trait traits[] = {
    {"grade", "Grade Group", offsetof(prad_patient_summary, grade)},
    {"volume", "Cancer volume (cm³)", offsetof(prad_patient_summary, cancer_cm3)},
};

/* The patients who have both an AUC in the territory and the trait. */
static prad_status pair_up(const prad_detection *study, const trait *of, prad_territory territory,
                           prad_point_series *series) {
    const double *aucs = study->models[territory][PRAD_OWN_MODEL].of_patient;
    double *x = NULL;
    double *y = NULL;
    PRAD_NEW(study->job->arena, x, study->patients);
    PRAD_NEW(study->job->arena, y, study->patients);
    size_t count = 0;
    for (size_t patient = 0; patient < study->patients; patient++) {
        x[count] =
            *(const double *)((const char *)&study->summaries[patient][territory] + of->offset);
        y[count] = aucs[patient];
        count += !isnan(x[count]) && !isnan(y[count]);
    }
    *series = (prad_point_series){
        .label = prad_territory_titles[territory], .count = count, .x = x, .y = y};
    return PRAD_OK;
}

/* Adds the table's lines, and sets what to plot: the zones, or else the whole gland. */
static prad_status correlate_with(prad_chapter *chapter, const prad_detection *study,
                                  const trait *of, prad_value *entries, prad_point_plot *plot) {
    prad_arena *arena = study->job->arena;
    prad_point_series *series = NULL;
    PRAD_NEW(arena, series, PRAD_TERRITORIES);
    *plot = (prad_point_plot){{.title = of->title}, {"AUC of a patient", 0, 1}, .series = series};
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        prad_point_series *pairs = &series[plot->series_count];
        prad_test test;
        PRAD_TRY(pair_up(study, of, territory, pairs));
        if (pairs->count == 0) {
            continue;
        }
        plot->series_count += territory != PRAD_WHOLE_GLAND || plot->series_count == 0;
        PRAD_TRY(prad_spearman_test(pairs->x, pairs->y, pairs->count, &test));
        /* Student's approximation calls a perfect order certain, though 2 of the n! orders are so.
         */
        const double least_p = 2 / tgamma(fmin((double)pairs->count, 100) + 1);
        test.p = test.p < least_p ? least_p : test.p;
        prad_chapter_row(chapter, "%s: %s", of->title, pairs->label);
        prad_chapter_cell(chapter, "%zu", pairs->count);
        prad_chapter_cell(chapter, "%.2f", test.statistic);
        prad_chapter_p_value(chapter, test.p);
        prad_value *entry = prad_results_map(arena, entries, NULL);
        prad_results_text(arena, entry, "zone", prad_territory_names[territory]);
        prad_results_text(arena, entry, "with", of->key);
        prad_results_number(arena, entry, "patients", (double)pairs->count);
        prad_results_number(arena, entry, "rho", test.statistic);
        prad_results_number(arena, entry, "p", test.p);
    }
    return PRAD_OK;
}

prad_status prad_detection_correlate(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    prad_chapter *chapter = NULL;
    prad_point_plot plots[PRAD_COUNT_OF(traits)];
    prad_value *entries = prad_results_list(arena, study->figures, "correlations");
    PRAD_TRY(prad_detection_start_chapter(study, "Grade and volume", &chapter));
    prad_chapter_paragraph(chapter,
                           "Each patient's AUC against their highest grade, and against the "
                           "volume of their cancer in that zone.");
    prad_chapter_table_begin(chapter, (const char *[]){"", "Patients", "Spearman's ρ", "p", NULL});
    for (size_t index = 0; index < PRAD_COUNT_OF(traits); index++) {
        PRAD_TRY(correlate_with(chapter, study, &traits[index], entries, &plots[index]));
    }
    prad_chapter_table_end(chapter);
    if (plots[0].series_count == 0) {
        prad_chapter_aside(chapter,
                           "No grades are known. Add a grade column or, if the masks' labels "
                           "are Grade Groups, set detection.labels_are_grades.");
    }
    for (size_t index = 0; index < PRAD_COUNT_OF(traits); index++) {
        if (plots[index].series_count > 0) {
            prad_chapter_points(chapter,
                                prad_html_plain(arena, "AUC against %s.", traits[index].key),
                                &plots[index]);
        }
    }
    return PRAD_OK;
}

/* One territory's tumours under a volume, against its large ones. */
typedef struct size_test {
    prad_territory territory;
    double small_cm3;
    size_t counts[2]; /* Small, then large. */
    prad_test *tests; /* Of each feature, with Bonferroni's p. */
    size_t *order;    /* Of the features, by falling size of t. */
    size_t differing;
} size_test;

static const double level = 0.05;

/* The tumours' means of every feature: those of the small ones, then those of the large. */
static prad_status divide_tumours(prad_arena *arena, const prad_detection *study, size_test *test,
                                  const double **means[2]) {
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        for (size_t index = 0; study->failures[*row] == NULL && index < exam->tumours.count;
             index++) {
            const prad_tumour *tumour = &exam->tumours.items[index];
            const bool is_large = tumour->volume_cm3 > study->recipe->detection.large_tumour_cm3;
            if (prad_territory_holds(test->territory, (uint8_t)tumour->zone) &&
                (is_large || tumour->volume_cm3 < test->small_cm3)) {
                PRAD_GROW(arena, means[is_large], test->counts[is_large]);
                means[is_large][test->counts[is_large]++] = tumour->means;
            }
        }
    }
    return PRAD_OK;
}

static prad_status test_sizes(const prad_detection *study, size_test *test) {
    const size_t features = study->sets.items->features.names.count;
    PRAD_SCRATCH(scratch);
    const double **means[2] = {0};
    prad_numbers groups[2];
    double *keys = NULL;
    PRAD_TRY(divide_tumours(&scratch, study, test, means));
    PRAD_NEW(study->job->arena, test->tests, features);
    PRAD_NEW(study->job->arena, test->order, features);
    PRAD_NEW(&scratch, keys, features);
    for (size_t size = 0; size < 2; size++) {
        groups[size].count = test->counts[size];
        PRAD_NEW(&scratch, groups[size].items, test->counts[size]);
    }
    for (size_t feature = 0; feature < features; feature++) {
        for (size_t size = 0; size < 2; size++) {
            for (size_t index = 0; index < test->counts[size]; index++) {
                groups[size].items[index] = means[size][index][feature];
            }
        }
        prad_test *own = &test->tests[feature];
        *own = prad_t_test(&groups[0], &groups[1]);
        own->p = isnan(own->p) ? NAN : fmin(1, own->p * (double)features);
        keys[feature] = isnan(own->p) ? 1 : -fabs(own->statistic);
        test->differing += own->p < level;
    }
    return prad_sort_order(keys, features, test->order);
}

static void show_size_test(prad_chapter *chapter, const prad_detection *study,
                           const size_test *test, prad_value *entries) {
    prad_arena *arena = study->job->arena;
    const prad_texts *names = &study->sets.items->features.names;
    const prad_test *strongest = &test->tests[test->order[0]];
    prad_chapter_row(chapter, "%s, under %.3g cm³", prad_territory_titles[test->territory],
                     test->small_cm3);
    prad_chapter_cell(chapter, "%zu", test->counts[0]);
    prad_chapter_cell(chapter, "%zu", test->counts[1]);
    prad_chapter_cell(chapter, "%s",
                      isnan(strongest->p) ? "–" : prad_html_plain(arena, "%zu", test->differing));
    prad_chapter_words(chapter, "%s",
                       isnan(strongest->p) ? "too few tumours" : names->items[test->order[0]]);
    prad_chapter_cell(chapter, "%.1f", strongest->statistic);
    prad_chapter_p_value(chapter, strongest->p);
    prad_value *entry = prad_results_map(arena, entries, NULL);
    prad_results_text(arena, entry, "zone", prad_territory_names[test->territory]);
    prad_results_number(arena, entry, "small_under_cm3", test->small_cm3);
    prad_results_number(arena, entry, "small", (double)test->counts[0]);
    prad_results_number(arena, entry, "large", (double)test->counts[1]);
    prad_value *features = prad_results_list(arena, entry, "features");
    for (const size_t *feature = test->order;
         feature < test->order + names->count && !isnan(test->tests[*feature].p); feature++) {
        prad_value *own = prad_results_map(arena, features, NULL);
        prad_results_text(arena, own, "name", names->items[*feature]);
        prad_results_number(arena, own, "t", test->tests[*feature].statistic);
        prad_results_number(arena, own, "bonferroni_p", test->tests[*feature].p);
    }
}

prad_status prad_detection_compare_sizes(prad_detection *study) {
    const prad_detection_recipe *settings = &study->recipe->detection;
    if (study->saved != NULL || settings->small_tumours_cm3.count == 0) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    prad_value *entries = prad_results_list(study->job->arena, study->figures, "tumour_sizes");
    PRAD_TRY(prad_detection_start_chapter(study, "Small and large tumours", &chapter));
    chapter->warning = NULL;
    prad_chapter_paragraph(
        chapter,
        "Each connected tumour's mean of each feature, in small tumours against "
        "those over %.3g cm³, by Student's t-test. p is corrected for %zu features "
        "by Bonferroni's rule, and t is positive where small tumours are higher.",
        settings->large_tumour_cm3, study->sets.items->features.names.count);
    prad_chapter_table_begin(chapter,
                             (const char *[]){"", "Small", "Large", "Features with p < 0.05",
                                              "Most different", "t", "p", NULL});
    for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
        for (size_t index = 0; index < settings->small_tumours_cm3.count; index++) {
            size_test test = {.territory = territory,
                              .small_cm3 = settings->small_tumours_cm3.items[index]};
            PRAD_TRY(test_sizes(study, &test));
            if (test.counts[0] + test.counts[1] > 0) {
                show_size_test(chapter, study, &test, entries);
            }
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_aside(chapter,
                       "results.json has every feature's test. A patient's tumours count as "
                       "independent, and a wide window sees more benign tissue around a "
                       "small tumour, so a difference need not lie in the cancer itself.");
    return PRAD_OK;
}
