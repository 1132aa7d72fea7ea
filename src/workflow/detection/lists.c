/* The features that each model uses, and those that models share. */
#include "workflow/detection/study.h"

#include "codec/html.h"
#include "report/phrase.h"
#include "workflow/output/results_file.h"

#include <math.h>

enum {
    FEATURES_UNFOLDED = 20
};

typedef struct feature_list {
    const char *title;
    const prad_training_set *set;
    prad_territory territory;
    const prad_voxel_model *model;
} feature_list;

/* The share of the held-out patients whose model used the feature. NaN if there were none. */
static double fold_share(const prad_detection *study, const prad_voxel_model *model,
                         const char *name) {
    const prad_patient_models *fits = &model->fits;
    size_t held = 0;
    size_t uses = 0;
    for (size_t patient = 0; fits->folds > 0 && patient < study->patients; patient++) {
        const prad_predictor *fold = fits->without[patient];
        if (fold != NULL && fold != fits->whole) {
            const prad_texts *inputs = prad_predictor_inputs(fold);
            held++;
            uses += prad_texts_has(inputs, name);
        }
    }
    return held > 0 ? (double)uses / (double)held : NAN;
}

/* How many features each filter passed. */
static void show_filters(prad_chapter *chapter, const prad_detection *study,
                         const feature_list *list, prad_value *entry) {
    prad_arena *arena = study->job->arena;
    const prad_instances *steps = &study->design.pipeline;
    prad_text text = {.arena = arena};
    prad_value *passed = prad_results_list(arena, entry, "filters");
    for (size_t index = 0; index < steps->count; index++) {
        const char *step = steps->items[index].component->name;
        const size_t count = list->model->fits.columns_after[index];
        if (prad_step_of(&steps->items[index])->apply == NULL) {
            prad_text_add_format(&text, "; %zu pass %s", count, step);
            prad_value *filter = prad_results_map(arena, passed, NULL);
            prad_results_text(arena, filter, "step", step);
            prad_results_number(arena, filter, "passed", (double)count);
        }
    }
    prad_chapter_aside(chapter, "%zu features are offered%s.", list->set->features.names.count,
                       prad_text_get(&text));
}

static void show_list(prad_chapter *chapter, const prad_detection *study, const feature_list *list,
                      prad_value *entries) {
    prad_arena *arena = study->job->arena;
    const prad_voxel_model *model = list->model;
    const prad_texts *inputs = prad_predictor_inputs(model->fits.whole);
    const double *weights = prad_predictor_weights(model->fits.whole);
    prad_value *entry = prad_results_map(arena, entries, NULL);
    prad_results_text(arena, entry, "train", list->set->name);
    prad_results_text(arena, entry, "zone", prad_territory_names[list->territory]);
    prad_value *names = prad_results_list(arena, entry, "features");
    prad_chapter_heading(chapter, "%s", list->title);
    if (study->saved == NULL) {
        show_filters(chapter, study, list, entry);
    }
    static const char *const headings[] = {"Feature", "Family", "Training AUC",
                                           "Weight",  "Folds",  NULL};
    prad_chapter_table_begin(chapter, headings);
    for (size_t rank = 0; rank < model->ranking.count; rank++) {
        if (rank == FEATURES_UNFOLDED) {
            prad_chapter_table_end(chapter);
            prad_chapter_fold_begin(
                chapter, prad_phrase_count(arena, model->ranking.count - rank, "more feature"));
            prad_chapter_table_begin(chapter, headings);
        }
        const prad_ranked_feature *feature = &model->ranking.items[rank];
        prad_results_text(arena, names, NULL, feature->name);
        prad_chapter_row(chapter, "%zu. %s", rank + 1, feature->name);
        prad_chapter_cell(chapter, "%s", prad_feature_kind_of(feature->name).family);
        prad_chapter_cell(chapter, "%.2f", feature->auc);
        prad_chapter_cell(chapter, "%.2f",
                          weights != NULL ? weights[prad_texts_find(inputs, feature->name)] : NAN);
        const double share = fold_share(study, model, feature->name);
        prad_chapter_cell(chapter, "%s", isnan(share) ? "–" : prad_phrase_share(arena, share));
    }
    prad_chapter_table_end(chapter);
    if (model->ranking.count > FEATURES_UNFOLDED) {
        prad_chapter_fold_end(chapter);
    }
}

static size_t count_shared(const feature_list *first, const feature_list *second) {
    const prad_texts *others = prad_predictor_inputs(second->model->fits.whole);
    size_t shared = 0;
    for (size_t rank = 0; rank < first->model->ranking.count; rank++) {
        shared += prad_texts_has(others, first->model->ranking.items[rank].name);
    }
    return shared;
}

static prad_status show_overlaps(prad_chapter *chapter, const prad_detection *study,
                                 const feature_list *lists, size_t count) {
    prad_arena *arena = study->job->arena;
    const char **headings = NULL;
    PRAD_NEW(arena, headings, count + 2);
    for (size_t index = 0; index <= count; index++) {
        headings[index] = index > 0 ? prad_html_plain(arena, "%zu", index) : "Model";
    }
    prad_value *rows = prad_results_list(arena, study->figures, "overlaps");
    prad_chapter_heading(chapter, "Features that two models share");
    prad_chapter_table_begin(chapter, headings);
    for (size_t first = 0; first < count; first++) {
        prad_value *row = prad_results_list(arena, rows, NULL);
        prad_chapter_row(chapter, "%zu. %s", first + 1, lists[first].title);
        for (size_t second = 0; second < count; second++) {
            const size_t shared = count_shared(&lists[first], &lists[second]);
            prad_results_number(arena, row, NULL, (double)shared);
            prad_chapter_shaded_count(chapter, shared,
                                      (double)shared / (double)lists[first].model->ranking.count);
        }
    }
    prad_chapter_table_end(chapter);
    return PRAD_OK;
}

static size_t gather_lists(const prad_detection *study, feature_list *lists) {
    size_t count = 0;
    for (const prad_training_set *set = study->sets.items;
         set < study->sets.items + study->sets.count; set++) {
        for (prad_territory territory = 0; territory < PRAD_TERRITORIES; territory++) {
            const char *title = prad_territory_titles[territory];
            if (study->sets.count > 1) {
                title = prad_html_plain(study->job->arena, "%s, %s%s", title,
                                        set->site == PRAD_ALL_SITES ? "all sites" : "site ",
                                        set->site == PRAD_ALL_SITES ? "" : set->name);
            }
            lists[count] = (feature_list){title, set, territory, &set->models[territory]};
            count += set->models[territory].fits.whole != NULL;
        }
    }
    return count;
}

prad_status prad_detection_list_features(prad_detection *study) {
    prad_arena *arena = study->job->arena;
    feature_list *lists = NULL;
    prad_chapter *chapter = NULL;
    PRAD_NEW(arena, lists, study->sets.count * PRAD_TERRITORIES);
    const size_t count = gather_lists(study, lists);
    PRAD_TRY(prad_detection_start_chapter(study, "Chosen features", &chapter));
    chapter->warning = NULL;
    prad_chapter_paragraph(
        chapter, "The features of each model fitted on its whole training set, strongest "
                 "first. A training AUC is that of the feature alone on the pooled voxels, "
                 "so it is optimistic; below 0.5, the feature is lower in cancer. Weights "
                 "are per standard deviation, and say little where features are alike. Folds is "
                 "the share of the held-out patients' models that chose it.");
    prad_value *entries = prad_results_list(arena, study->figures, "feature_lists");
    bool is_folded = false;
    for (size_t index = 0; index < count; index++) {
        if (!is_folded && lists[index].set->site != PRAD_ALL_SITES) {
            prad_chapter_fold_begin(chapter, "The models of each site");
            is_folded = true;
        }
        show_list(chapter, study, &lists[index], entries);
    }
    if (is_folded) {
        prad_chapter_fold_end(chapter);
    }
    return count > 1 ? show_overlaps(chapter, study, lists, count) : PRAD_OK;
}
