/* Models side by side: their agreement between scans, their AUCs and their features. */
#include "workflow/repeatability/model.h"

#include "codec/html.h"
#include "report/phrase.h"
#include "stats/delong.h"
#include "workflow/output/results_file.h"

#include <math.h>
#include <string.h>

static size_t estimate_count(const prad_scan_test *test) {
    return test->scored + prad_scan_test_pools(test);
}

static const char *full_name(prad_arena *arena, const prad_scan_model *model) {
    return *model->column != '\0' ? prad_html_plain(arena, "%s, %s", model->name, model->column)
                                  : model->name;
}

static prad_status test_scores(const prad_scan_test *test, const prad_scan_model *model,
                               const double *first, const double *second, double *p) {
    prad_test found;
    PRAD_TRY(prad_delong_test(first, second, model->positive, test->repeats.lesions, &found));
    *p = found.p;
    return PRAD_OK;
}

static void begin_table(const prad_scan_test *test, const char *column, prad_chapter *chapter) {
    prad_arena *arena = chapter->html.arena;
    const char *headings[7] = {*column != '\0' ? column : "Model", "AUC"};
    size_t count = 1;
    if (test->scored == 2) {
        headings[count++] = "Same label";
        headings[count++] = prad_html_plain(arena, "AUC, %s", test->names[0]);
        headings[count++] = prad_html_plain(arena, "AUC, %s", test->names[1]);
        headings[count] = "AUC, pooled";
        count += prad_scan_test_pools(test);
        headings[count] = "p between the two";
    }
    prad_chapter_table_begin(chapter, headings);
}

static prad_status add_row(const prad_scan_test *test, const prad_scan_model *model,
                           prad_chapter *chapter) {
    prad_chapter_row(chapter, "%s", model->name);
    if (model->problem != NULL) {
        prad_chapter_words(chapter, "Not run: %s", model->problem);
        return PRAD_OK;
    }
    if (test->scored == 2) {
        prad_chapter_cell(chapter, "%.1f%%", 100 * model->agreement);
    }
    for (size_t index = 0; index < estimate_count(test); index++) {
        prad_chapter_cell(chapter, "%s",
                          prad_phrase_estimate(chapter->html.arena, &model->estimates[index]));
    }
    if (test->scored == 2) {
        double p = NAN;
        PRAD_TRY(test_scores(test, model, model->scores[0], model->scores[1], &p));
        prad_chapter_p_value(chapter, p);
    }
    return PRAD_OK;
}

static void add_features(const prad_scan_test *test, const prad_scan_models *models,
                         prad_chapter *chapter) {
    prad_arena *arena = chapter->html.arena;
    prad_chapter_fold_begin(chapter, "The selected features, with their ICC");
    prad_chapter_table_begin(chapter,
                             (const char *[]){"Model", "Features (ICC in training)", NULL});
    for (const prad_scan_model *model = models->items; model < models->items + models->count;
         model++) {
        for (size_t design = 0; model->problem == NULL && design < model->design_count; design++) {
            const prad_texts *features = &model->features[design];
            prad_text listed = {.arena = arena};
            for (size_t index = 0; index < features->count && index < PRAD_FOLD_FEATURE_LIMIT;
                 index++) {
                prad_text_add(
                    &listed,
                    prad_html_plain(arena, "%s%s (%.2f)", index > 0 ? "; " : "",
                                    features->items[index],
                                    model->icc[design] != NULL ? model->icc[design][index] : NAN));
            }
            prad_chapter_row(chapter, "%s%s%s", full_name(arena, model),
                             model->design_count > 1 ? ": " : "",
                             model->design_count > 1 ? test->names[design] : "");
            prad_chapter_words(chapter, "%s%s",
                               features->count > 0 ? prad_text_get(&listed) : "None",
                               features->count > PRAD_FOLD_FEATURE_LIMIT ? "; and more" : "");
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
}

static bool share_labels(const prad_scan_test *test, const prad_scan_model *one,
                         const prad_scan_model *other) {
    return one->problem == NULL && other->problem == NULL &&
           memcmp(one->positive, other->positive, test->repeats.lesions * sizeof(bool)) == 0;
}

static prad_status add_tests(const prad_scan_test *test, const prad_scan_models *models,
                             prad_chapter *chapter) {
    prad_arena *arena = chapter->html.arena;
    const prad_scan_model *end = models->items + models->count;
    const char *headings[5] = {"Model", "Against", "p"};
    for (size_t repeat = 0; test->scored == 2 && repeat < 2; repeat++) {
        headings[2 + repeat] = prad_html_plain(arena, "p, %s", test->names[repeat]);
    }
    prad_chapter_fold_begin(chapter, "DeLong's paired test between each two models");
    prad_chapter_table_begin(chapter, headings);
    for (const prad_scan_model *one = models->items; one < end; one++) {
        for (const prad_scan_model *other = one + 1; other < end; other++) {
            if (!share_labels(test, one, other)) {
                continue;
            }
            prad_chapter_row(chapter, "%s", full_name(arena, one));
            prad_chapter_words(chapter, "%s", full_name(arena, other));
            for (size_t repeat = 0; repeat < test->scored; repeat++) {
                double p = NAN;
                PRAD_TRY(test_scores(test, one, one->scores[repeat], other->scores[repeat], &p));
                prad_chapter_p_value(chapter, p);
            }
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
    return PRAD_OK;
}

static void add_chosen(prad_arena *arena, const prad_scan_model *model, prad_value *entry) {
    prad_value *chosen = prad_results_list(arena, entry, "selected");
    for (size_t design = 0; design < model->design_count; design++) {
        prad_value *map = prad_results_map(arena, chosen, NULL);
        for (size_t index = 0; index < model->features[design].count; index++) {
            prad_results_number(arena, map, model->features[design].items[index],
                                model->icc[design] != NULL ? model->icc[design][index] : NAN);
        }
    }
}

static void add_result(const prad_scan_test *test, const prad_scan_model *model, const char *title,
                       prad_value *results) {
    prad_arena *arena = test->study->job->arena;
    const prad_study *study = test->study;
    const bool pools = prad_scan_test_pools(test);
    prad_secondary each[2] = {{test->names[0], model->estimates[0]},
                              {test->names[1], model->estimates[1]}};
    prad_evaluation evaluation = {
        .name = title != NULL ? prad_html_plain(arena, "%s: %s", title, full_name(arena, model))
                              : model->name,
        .protocol = study->headline.protocol,
        .method_name = study->headline.method_name,
        .rows = study->headline.rows,
        .positives = model->positive_rows,
        .patients = study->headline.patients,
        .features = model->selection.count,
        .folds = model->design_count,
        .estimate = model->estimates[pools ? 2 : 0],
        .secondary_count = test->scored == 2 ? 2 : 0,
        .secondary = each};
    prad_value *entry = prad_results_evaluation(arena, results, &evaluation);
    prad_results_number(arena, entry, "label_agreement", model->agreement);
    add_chosen(arena, model, entry);
}

prad_status prad_scan_models_add(const prad_scan_test *test, const prad_scan_models *models,
                                 const char *title, prad_chapter *chapter, prad_value *results) {
    for (size_t index = 0; index < models->count; index++) {
        const prad_scan_model *model = &models->items[index];
        if (index == 0 || model->column != model[-1].column) {
            begin_table(test, model->column, chapter);
        }
        PRAD_TRY(add_row(test, model, chapter));
        if (index + 1 == models->count || model->column != model[1].column) {
            prad_chapter_table_end(chapter);
        }
        if (model->problem == NULL && !isnan(model->estimates[0].auc)) {
            add_result(test, model, title, results);
        }
    }
    add_features(test, models, chapter);
    return models->count > 1 ? add_tests(test, models, chapter) : PRAD_OK;
}
