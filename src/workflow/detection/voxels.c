#include "workflow/detection/voxels.h"

#include "num/present.h"
#include "workflow/table/feature_columns.h"

#include <math.h>
#include <string.h>

/* Whether an earlier image has a feature of that name. */
static bool is_repeated(const prad_voxel_features *features, const char *name) {
    bool is_listed = false;
    for (size_t index = 0; index < features->names.count && !is_listed; index++) {
        const prad_bank *bank = features->plan.sources[features->image[index]].bank;
        is_listed = strcmp(prad_bank_names(bank)->items[features->in_bank[index]], name) == 0;
    }
    return is_listed;
}

static prad_status list_image(prad_job *job, size_t image, const prad_task_recipe *task,
                              prad_texts *all, prad_voxel_features *features) {
    prad_source *source = &features->plan.sources[image];
    PRAD_TRY(prad_source_make_bank(job, &features->plan, source));
    const prad_texts *names = prad_bank_names(source->bank);
    for (size_t feature = 0; feature < names->count; feature++) {
        PRAD_TRY(PRAD_NOTE(job->arena, all, "%s-%s", source->image->name, names->items[feature]));
        const char *name = all->items[all->count - 1];
        if ((task->features.count > 0 && !prad_name_matches(&task->features, name)) ||
            prad_name_matches(&task->exclude, name) ||
            (prad_feature_kind_of(names->items[feature]).ignores_image &&
             is_repeated(features, names->items[feature]))) {
            continue;
        }
        if (!prad_bank_has_map(source->bank, feature) ||
            strcmp(prad_bank_map_name(source->bank, feature), names->items[feature]) != 0) {
            return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                             "extraction.families: '%s' describes a whole region, so a voxel has "
                             "no value of it. List only families that give maps",
                             name);
        }
        const size_t count = features->names.count;
        PRAD_GROW(job->arena, features->image, count);
        PRAD_GROW(job->arena, features->in_bank, count);
        features->image[count] = image;
        features->in_bank[count] = feature;
        PRAD_TRY(prad_texts_add(job->arena, &features->names, name));
    }
    return PRAD_OK;
}

prad_status prad_voxel_features_list(prad_job *job, const prad_task_recipe *task,
                                     prad_voxel_features *features) {
    prad_texts all = {0};
    for (size_t image = 0; image < features->plan.extraction.images.count; image++) {
        PRAD_TRY(list_image(job, image, task, &all, features));
    }
    PRAD_TRY(prad_refuse_idle_patterns(task, &all, job->error));
    if (features->names.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--features and --exclude leave no feature. Widen them");
    }
    return prad_name_index_create(job->arena, &features->names, &features->index);
}

static prad_status label_voxels(prad_arena *arena, prad_gland *gland) {
    const prad_exam_view *view = &gland->view;
    const prad_box *box = &view->gland.box;
    PRAD_NEW(arena, gland->offset, view->gland.count);
    PRAD_NEW(arena, gland->zone, view->gland.count);
    PRAD_NEW(arena, gland->is_cancer, view->gland.count);
    size_t offset = 0;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            for (int x = box->start[0]; x < box->start[0] + box->size[0]; x++, offset++) {
                if (view->gland.inside[offset] == 0) {
                    continue;
                }
                gland->offset[gland->count] = offset;
                gland->zone[gland->count] =
                    prad_region_contains(&view->transition, x, y, z)   ? PRAD_TRANSITION
                    : prad_region_contains(&view->peripheral, x, y, z) ? PRAD_PERIPHERAL
                                                                       : PRAD_WHOLE_GLAND;
                gland->is_cancer[gland->count++] = prad_region_contains(&view->cancer, x, y, z);
            }
        }
    }
    return PRAD_OK;
}

static prad_status work_on_gland(const prad_row_visit *visit, prad_gland_task task,
                                 const void *shared, prad_texts *notes) {
    PRAD_SCRATCH(scratch);
    prad_gland gland = {.visit = visit};
    PRAD_TRY(prad_exam_view_open(&scratch, visit->exam, visit->row, &gland.view, visit->error));
    PRAD_TRY(label_voxels(&scratch, &gland));
    PRAD_TRY(task(&scratch, shared, &gland));
    for (size_t image = 0; image < visit->exam->plan->extraction.images.count; image++) {
        PRAD_TRY(prad_visit_keep_notes(visit, &gland.view.views[image], notes));
    }
    return PRAD_OK;
}

prad_status prad_gland_visit(const prad_row_visit *visit, prad_gland_task task, const void *shared,
                             prad_texts *notes, prad_texts *problems) {
    return problems->count > 0 ? PRAD_OK
                               : prad_visit_keep_problem(
                                     visit, work_on_gland(visit, task, shared, notes), problems);
}

/* A gland's last slice often lies just beyond the slab of another sequence. */
static prad_status extend_by_a_slice(const prad_patch *patch) {
    const size_t area = (size_t)patch->box.size[0] * (size_t)patch->box.size[1];
    const size_t count = prad_box_count(&patch->box);
    PRAD_SCRATCH(scratch);
    bool *is_borrowed = NULL;
    PRAD_NEW(&scratch, is_borrowed, count);
    double *values = patch->values;
    for (size_t at = 0; at < count; at++) {
        if (isnan(values[at])) {
            const double below = at >= area && !is_borrowed[at - area] ? values[at - area] : NAN;
            values[at] = isnan(below) && at + area < count ? values[at + area] : below;
            is_borrowed[at] = true;
        }
    }
    return PRAD_OK;
}

prad_status prad_gland_image(prad_gland *gland, const prad_plan *plan, size_t image,
                             const prad_box *box, prad_patch *patch) {
    prad_view *view = &gland->view.views[image];
    view->source = &plan->sources[image];
    PRAD_TRY(prad_view_patch(view, gland->visit->runtime, box, patch, gland->visit->error));
    return extend_by_a_slice(patch);
}

prad_status prad_gland_features(prad_gland *gland, const prad_voxel_features *features,
                                const prad_region *voxels, double *const *columns) {
    PRAD_SCRATCH(scratch);
    const prad_exam_view *view = &gland->view;
    prad_map_column *wanted = NULL;
    PRAD_NEW(&scratch, wanted, features->names.count);
    for (size_t image = 0; image < features->plan.extraction.images.count; image++) {
        size_t count = 0;
        for (size_t feature = 0; feature < features->names.count; feature++) {
            wanted[count] = (prad_map_column){features->in_bank[feature], columns[feature], NULL};
            count += features->image[feature] == image && columns[feature] != NULL;
        }
        if (count == 0) {
            continue;
        }
        const prad_bank *bank = features->plan.sources[image].bank;
        const prad_box reach = prad_bank_reach(bank, &view->grid, &view->gland.box);
        prad_scene scene = {.region = view->gland,
                            .gland = view->gland,
                            .peripheral = view->peripheral,
                            .transition = view->transition};
        PRAD_TRY(prad_gland_image(gland, &features->plan, image, &reach, &scene.patch));
        PRAD_TRY(prad_bank_maps(gland->visit->runtime, bank, &scene, voxels, wanted, count,
                                gland->visit->error));
    }
    return PRAD_OK;
}

prad_status prad_gland_spread(prad_arena *arena, const prad_gland *gland, const double *values,
                              const prad_box *box, prad_patch *patch) {
    const prad_box *own = &gland->view.gland.box;
    PRAD_TRY(prad_patch_create(arena, &gland->view.grid, box, patch));
    prad_fill_missing(patch->values, prad_box_count(box));
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        int at[3];
        prad_box_voxel(own, gland->offset[voxel], at);
        patch->values[prad_box_offset(box, at[0], at[1], at[2])] = values[voxel];
    }
    return PRAD_OK;
}

static prad_status apply_predictor(const prad_gland *gland, const prad_voxel_features *features,
                                   const prad_predictor *predictor, double *const *columns,
                                   double *scores) {
    const prad_texts *inputs = prad_predictor_inputs(predictor);
    PRAD_SCRATCH(scratch);
    double *values = NULL;
    PRAD_NEW_UNSET(&scratch, values, inputs->count * gland->count);
    for (size_t input = 0; input < inputs->count; input++) {
        memcpy(values + input * gland->count,
               columns[prad_name_index_find(&features->index, inputs->items[input])],
               gland->count * sizeof *values);
    }
    return prad_predictor_apply(gland->visit->runtime, predictor, values, gland->count, scores);
}

prad_status prad_gland_score(prad_arena *arena, prad_gland *gland,
                             const prad_voxel_features *features, prad_gland_scores *scores) {
    PRAD_SCRATCH(scratch);
    double **columns = NULL;
    PRAD_NEW(&scratch, columns, features->names.count);
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        const prad_predictor *predictor = scores->predictors[model];
        const prad_texts *inputs = predictor ? prad_predictor_inputs(predictor) : &(prad_texts){0};
        for (size_t input = 0; input < inputs->count; input++) {
            double **column =
                &columns[prad_name_index_find(&features->index, inputs->items[input])];
            if (*column == NULL) {
                PRAD_NEW_UNSET(&scratch, *column, gland->count);
            }
        }
    }
    PRAD_TRY(prad_gland_features(gland, features, &gland->view.gland, columns));
    for (size_t model = 0; model < PRAD_TERRITORIES; model++) {
        if (scores->predictors[model] != NULL) {
            PRAD_NEW_UNSET(arena, scores->of_model[model], gland->count);
            PRAD_TRY(apply_predictor(gland, features, scores->predictors[model], columns,
                                     scores->of_model[model]));
        }
    }
    return PRAD_OK;
}

prad_status prad_gland_probabilities(prad_arena *arena, const prad_gland *gland,
                                     const prad_gland_scores *scores, bool is_zone_aware,
                                     double **probabilities) {
    PRAD_NEW_UNSET(arena, *probabilities, gland->count);
    for (size_t voxel = 0; voxel < gland->count; voxel++) {
        const prad_territory model =
            is_zone_aware ? prad_model_of_zone(scores, gland->zone[voxel]) : PRAD_WHOLE_GLAND;
        (*probabilities)[voxel] =
            scores->predictors[model] != NULL
                ? prad_odds_probability(&scores->scales[model], scores->of_model[model][voxel])
                : NAN;
    }
    return PRAD_OK;
}
