/* The features that each task's final model chose, by family, and those that its folds chose. */
#include "workflow/analyses/analysis.h"

#include "workflow/output/results_file.h"

#include <string.h>

enum {
    MOST_FOLDS_LISTED = 100,
    MOST_FEATURES_NAMED = PRAD_FOLD_FEATURE_LIMIT
};

/* A group with one image does not repeat its name. */
static const char *short_name(const prad_study *study, const char *feature) {
    const prad_texts *images = &study->report.images;
    return images->count == 1 && prad_feature_is_of_image(feature, images->items[0])
               ? feature + strlen(images->items[0]) + 1
               : feature;
}

static prad_status add_family_cell(prad_chapter *chapter, const prad_study *study,
                                   const char *family) {
    PRAD_SCRATCH(scratch);
    const prad_texts *inputs = prad_predictor_inputs(study->predictor);
    prad_texts names = {0};
    for (size_t index = 0; index < inputs->count; index++) {
        if (strcmp(prad_feature_kind_of(inputs->items[index]).family, family) == 0) {
            PRAD_TRY(prad_texts_add(&scratch, &names, short_name(study, inputs->items[index])));
        }
    }
    prad_chapter_words(chapter, "%s",
                       names.count > 0 ? prad_texts_join(&scratch, &names, MOST_FEATURES_NAMED)
                                       : "–");
    return prad_arena_status(&scratch);
}

static prad_status add_by_family(prad_chapter *chapter, const prad_study *studies, size_t count) {
    PRAD_SCRATCH(scratch);
    prad_texts headings = {0};
    PRAD_TRY(prad_texts_add(&scratch, &headings, "Task"));
    for (size_t feature = 0; feature < studies->dataset.features; feature++) {
        const char *family = prad_feature_kind_of(studies->dataset.feature_names[feature]).family;
        PRAD_TRY(prad_texts_add_new(&scratch, &headings, &(prad_texts){1, &family}));
    }
    PRAD_GROW(&scratch, headings.items, headings.count);
    prad_chapter_table_begin(chapter, headings.items);
    for (size_t index = 0; index < count; index++) {
        prad_chapter_row(chapter, "%s", prad_study_short_name(&studies[index]));
        for (size_t column = 1; column < headings.count; column++) {
            PRAD_TRY(add_family_cell(chapter, &studies[index], headings.items[column]));
        }
    }
    prad_chapter_table_end(chapter);
    return PRAD_OK;
}

static prad_status add_folds(prad_chapter *chapter, const prad_study *study) {
    static const char *const headings[] = {"Fold", "AUC", "Features", NULL};
    const prad_evaluation *headline = &study->headline;
    if (headline->fold_features == NULL || headline->fold_aucs.count != headline->folds) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_chapter_fold_begin(chapter, prad_arena_format(&scratch, "What each fold of %s chose",
                                                       prad_study_short_name(study)));
    prad_chapter_table_begin(chapter, headings);
    for (size_t fold = 0; fold < headline->folds && fold < MOST_FOLDS_LISTED; fold++) {
        const prad_fold_features *used = &headline->fold_features[fold];
        prad_texts names = {0};
        for (size_t index = 0; used->items != NULL && index < used->count; index++) {
            PRAD_TRY(prad_texts_add(
                &scratch, &names,
                short_name(study, study->dataset.feature_names[used->items[index]])));
        }
        prad_chapter_row(chapter, "%zu of %zu", fold + 1, headline->folds);
        prad_chapter_cell(chapter, "%.2f", headline->fold_aucs.items[fold]);
        if (names.count > 0) {
            prad_chapter_words(chapter, "%s", prad_texts_join(&scratch, &names, SIZE_MAX));
        } else {
            prad_chapter_words(chapter, "%zu features", used->count);
        }
    }
    prad_chapter_table_end(chapter);
    prad_chapter_fold_end(chapter);
    return prad_arena_status(&scratch);
}

static prad_status run(prad_findings *findings, const void *settings) {
    (void)settings;
    prad_arena *arena = findings->job->arena;
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "subsets");
    PRAD_TRY(prad_findings_chapter(findings, "Subsets", &chapter));
    prad_chapter_paragraph(chapter, "The features of each final model, by family. If the folds "
                                    "choose other ones, the choice is largely luck.");
    for (size_t first = 0, end = 0; first < findings->studies.count; first = end) {
        end = prad_findings_group_end(findings, first);
        prad_study_head_group(&findings->studies.items[first], chapter);
        PRAD_TRY(add_by_family(chapter, &findings->studies.items[first], end - first));
        for (size_t index = first; index < end; index++) {
            const prad_study *study = &findings->studies.items[index];
            PRAD_TRY(add_folds(chapter, study));
            prad_value_add(arena, figures, study->headline.name,
                           prad_value_texts(arena, prad_predictor_inputs(study->predictor)));
        }
    }
    return PRAD_OK;
}

const prad_analysis prad_subsets_analysis = {
    .component = {.name = "subsets",
                  .help = "The features of each final model by family, and those of each fold."},
    .run = run,
};
