/* Heat maps of a few exams, so that the report's size does not grow with the cohort's. */
#include "workflow/detection/study.h"

#include "codec/html.h"
#include "num/order.h"
#include "num/present.h"

#include <math.h>

enum {
    TOP_FEATURES = 2,
    MOST_LAYERS = 3 + TOP_FEATURES,
    MOST_PIXELS = 128, /* Along a side. */
    MOST_SLICES = 20
};

static const double margin_mm = 6;

typedef struct example {
    const prad_detection *study;
    prad_territory territory; /* That holds most of the exam's cancer. */
    const char *title;
    const char *caption;
    prad_chapter *chapter;
} example;

/* The gland's box with a margin, of which every `step`th voxel is shown. */
typedef struct frame {
    prad_box box;
    int step[3];
    size_t size[3];
} frame;

static frame frame_of(const prad_exam_view *view) {
    const int margin[3] = {(int)ceil(margin_mm / prad_grid_spacing_mm(&view->grid, 0)),
                           (int)ceil(margin_mm / prad_grid_spacing_mm(&view->grid, 1)), 0};
    frame made = {.box = prad_box_widen(&view->gland.box, margin, &view->grid)};
    for (int axis = 0; axis < 3; axis++) {
        const int most = axis < 2 ? MOST_PIXELS : MOST_SLICES;
        made.step[axis] = (made.box.size[axis] + most - 1) / most;
        made.size[axis] = (size_t)((made.box.size[axis] + made.step[axis] - 1) / made.step[axis]);
    }
    return made;
}

static size_t pixels_of(const frame *shown) {
    return shown->size[0] * shown->size[1] * shown->size[2];
}

static void voxel_of(const frame *shown, size_t pixel, int voxel[3]) {
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = shown->box.start[axis] + (int)(pixel % shown->size[axis]) * shown->step[axis];
        pixel /= shown->size[axis];
    }
}

/* Leaves just the shown voxels at the start of a patch that covers the frame's box. */
static const double *thin_out(const frame *shown, const prad_patch *patch) {
    for (size_t pixel = 0; pixel < pixels_of(shown); pixel++) {
        int at[3];
        voxel_of(shown, pixel, at);
        patch->values[pixel] = patch->values[prad_box_offset(&shown->box, at[0], at[1], at[2])];
    }
    return patch->values;
}

static prad_status outline_of(prad_arena *arena, const frame *shown, const prad_region *region,
                              const uint8_t **outline) {
    uint8_t *flags = NULL;
    PRAD_NEW(arena, flags, pixels_of(shown));
    for (size_t pixel = 0; pixel < pixels_of(shown); pixel++) {
        int at[3];
        voxel_of(shown, pixel, at);
        flags[pixel] = prad_region_contains(region, at[0], at[1], at[2]);
    }
    *outline = flags;
    return PRAD_OK;
}

static size_t slice_with_most(const frame *shown, const uint8_t *flags) {
    const size_t area = shown->size[0] * shown->size[1];
    size_t best = shown->size[2] / 2;
    size_t most = 0;
    for (size_t slice = 0; slice < shown->size[2]; slice++) {
        size_t count = 0;
        for (size_t pixel = 0; pixel < area; pixel++) {
            count += flags[slice * area + pixel];
        }
        best = count > most ? slice : best;
        most = count > most ? count : most;
    }
    return best;
}

typedef struct drawing {
    prad_arena *arena;
    prad_gland *gland;
    frame shown;
    size_t count;
    prad_viewer_layer layers[MOST_LAYERS];
} drawing;

static prad_status add_layer(drawing *work, const char *title, const double *values, double high) {
    prad_patch patch;
    PRAD_TRY(prad_gland_spread(work->arena, work->gland, values, &work->shown.box, &patch));
    work->layers[work->count++] =
        (prad_viewer_layer){title, thin_out(&work->shown, &patch), 0, high};
    return PRAD_OK;
}

/* Both on one scale from 0, whose top a few stray voxels do not set. */
static prad_status add_probabilities(drawing *work, const prad_detection *study) {
    const prad_training_set *set = study->sets.items;
    prad_gland_scores scores = prad_detection_predictors(study, set, work->gland->visit->row);
    double *maps[2];
    double *present = NULL;
    double high = 0;
    PRAD_NEW_UNSET(work->arena, present, work->gland->count);
    PRAD_TRY(prad_gland_score(work->arena, work->gland, &set->features, &scores));
    for (size_t is_zone_aware = 0; is_zone_aware < 2; is_zone_aware++) {
        PRAD_TRY(prad_gland_probabilities(work->arena, work->gland, &scores, is_zone_aware,
                                          &maps[is_zone_aware]));
        const size_t count = prad_keep_present(maps[is_zone_aware], work->gland->count, present);
        high = fmax(high, prad_quantile(present, count, 0.995));
    }
    if (scores.predictors[PRAD_PERIPHERAL] != NULL || scores.predictors[PRAD_TRANSITION] != NULL) {
        PRAD_TRY(add_layer(work, "Zone-aware model", maps[true], high));
    }
    return scores.predictors[PRAD_WHOLE_GLAND] != NULL
               ? add_layer(work, "Whole gland's model", maps[false], high)
               : PRAD_OK;
}

static prad_status add_top_features(drawing *work, const prad_training_set *set,
                                    const prad_voxel_model *model) {
    const prad_voxel_features *features = &set->features;
    const size_t count = model->ranking.count < TOP_FEATURES ? model->ranking.count : TOP_FEATURES;
    double **columns = NULL;
    double *maps[TOP_FEATURES];
    PRAD_NEW(work->arena, columns, features->names.count);
    for (size_t rank = 0; rank < count; rank++) {
        PRAD_NEW(work->arena, maps[rank], work->gland->count);
        columns[prad_name_index_find(&features->index, model->ranking.items[rank].name)] =
            maps[rank];
    }
    PRAD_TRY(prad_gland_features(work->gland, features, &work->gland->view.gland, columns));
    for (size_t rank = 0; rank < count; rank++) {
        PRAD_TRY(add_layer(work, model->ranking.items[rank].name, maps[rank], 0));
    }
    return PRAD_OK;
}

static prad_status draw_gland(prad_arena *scratch, const void *shared, prad_gland *gland) {
    const example *chosen = shared;
    const prad_training_set *set = chosen->study->sets.items;
    const prad_plan *plan = &set->features.plan;
    const size_t reference = prad_extraction_reference(&plan->extraction);
    drawing work = {.arena = scratch, .gland = gland, .shown = frame_of(&gland->view), .count = 1};
    const frame *shown = &work.shown;
    work.layers[0].title = plan->sources[reference].image->name;
    prad_patch anatomy;
    PRAD_TRY(prad_gland_image(gland, plan, reference, &shown->box, &anatomy));
    PRAD_TRY(add_probabilities(&work, chosen->study));
    PRAD_TRY(add_top_features(
        &work, set, &set->models[prad_detection_owner(chosen->study, chosen->territory)]));
    prad_viewer viewer = {
        .title = chosen->title,
        .caption = chosen->caption,
        .width = shown->size[0],
        .height = shown->size[1],
        .slices = shown->size[2],
        .pixel_width_mm = shown->step[0] * prad_grid_spacing_mm(&gland->view.grid, 0),
        .pixel_height_mm = shown->step[1] * prad_grid_spacing_mm(&gland->view.grid, 1),
        .image = thin_out(shown, &anatomy),
        .layer_count = work.count,
        .layers = work.layers};
    PRAD_TRY(outline_of(scratch, shown, &gland->view.cancer, &viewer.lesion));
    PRAD_TRY(outline_of(scratch, shown, &gland->view.gland, &viewer.gland));
    viewer.first_shown = slice_with_most(shown, viewer.lesion);
    return prad_chapter_viewer(chosen->chapter, &viewer);
}

/* Where the exam's AUC is taken: in the zone with more of its cancer, if that has an AUC. */
static prad_territory main_territory(const prad_exam_record *exam) {
    const prad_territory zone =
        exam->voxels[PRAD_TRANSITION][true] > exam->voxels[PRAD_PERIPHERAL][true] ? PRAD_TRANSITION
                                                                                  : PRAD_PERIPHERAL;
    return isnan(exam->aucs[0][zone][PRAD_OWN_MODEL]) ? PRAD_WHOLE_GLAND : zone;
}

static double main_auc(const prad_exam_record *exam) {
    return exam->aucs[0][main_territory(exam)][PRAD_OWN_MODEL];
}

static prad_status draw_row(prad_detection *study, size_t row, size_t rank, size_t count,
                            prad_chapter *chapter) {
    prad_job *job = study->job;
    const prad_exam_record *exam = &study->exams[row];
    const prad_territory territory = main_territory(exam);
    const char *zone =
        territory == PRAD_WHOLE_GLAND ? "whole gland" : prad_territory_names[territory];
    const char *visit_name = prad_cell(study->cohort.exam, row);
    PRAD_SCRATCH(scratch);
    const example chosen = {
        study, territory,
        prad_html_plain(&scratch, "Patient %s%s%s", prad_cell(study->cohort.patient, row),
                        *visit_name != '\0' ? ", exam " : "", visit_name),
        prad_html_plain(
            &scratch,
            "AUC %.2f in the %s, which ranks %zu of %zu exams. The features are the top "
            "two of the model that serves there.",
            main_auc(exam), zone, rank + 1, count),
        chapter};
    prad_exam files = {.arena = &scratch, .plan = &study->plan};
    prad_texts notes = {0};
    prad_texts problems = {0};
    PRAD_TRY(
        prad_gland_visit(&(prad_row_visit){&files, row, &scratch, &job->runtime, job->error, 0},
                         draw_gland, &chosen, &notes, &problems));
    return problems.count == 0
               ? prad_arena_status(&scratch)
               : PRAD_TELL(job, NOTE, "%s could not be drawn: %s", chosen.title, problems.items[0]);
}

prad_status prad_detection_draw_examples(prad_detection *study) {
    PRAD_SCRATCH(scratch);
    size_t *rows = NULL;
    size_t *order = NULL;
    double *keys = NULL;
    size_t count = 0;
    PRAD_NEW(&scratch, rows, prad_detection_rows(study));
    PRAD_NEW(&scratch, order, prad_detection_rows(study));
    PRAD_NEW(&scratch, keys, prad_detection_rows(study));
    for (const size_t *row = study->order; row < study->order + prad_detection_rows(study); row++) {
        const prad_exam_record *exam = &study->exams[*row];
        if (study->failures[*row] == NULL && prad_exam_has_cancer(exam) && !isnan(main_auc(exam))) {
            keys[count] = -main_auc(exam);
            rows[count++] = *row;
        }
    }
    const size_t asked = (size_t)study->recipe->detection.examples;
    const size_t shown = asked < count ? asked : count;
    if (shown == 0) {
        return PRAD_OK;
    }
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_sort_order(keys, count, order));
    PRAD_TRY(prad_detection_start_chapter(study, "Heat maps", &chapter));
    prad_chapter_paragraph(
        chapter,
        "Exams at even steps from the best AUC to the worst, with the cancer and "
        "the gland outlined. %s%s",
        study->saved != NULL ? "Probabilities are the saved model's."
                             : "Probabilities come from models fitted without that patient.",
        prad_detection_has_zone_models(study) ? " The zone-aware map takes each zone's own model, "
                                                "and the whole gland's where a zone has none."
                                              : "");
    for (size_t index = 0; index < shown; index++) {
        const size_t rank = shown > 1 ? index * (count - 1) / (shown - 1) : count / 2;
        PRAD_TRY(draw_row(study, rows[order[rank]], rank, count, chapter));
    }
    return PRAD_OK;
}
