/* Validating the headline model and the recipe's variants of it, all on the same rows. */
#include "workflow/analyses/analysis.h"

#include "workflow/study/patient_unit.h"

prad_status prad_study_evaluate(prad_study *study, const char *name, const prad_variant *variant,
                                const prad_dataset *dataset, prad_evaluation *evaluation) {
    prad_job *job = study->job;
    prad_design design;
    const char *stage = NULL;
    PRAD_TRY(prad_recipe_design(job, study->recipe, variant, &design));
    PRAD_ASSIGN_OR_RETURN(
        stage, study->most_evaluations > 0
                   ? prad_arena_format(job->arena, "Validating %s (%zu of up to %zu)", name,
                                       ++study->evaluations, study->most_evaluations)
                   : prad_arena_format(job->arena, "Validating %s", name));
    const prad_status status =
        prad_validate(job->arena, &job->runtime, stage, &design, dataset, evaluation, job->error);
    if (status != PRAD_OK) {
        return PRAD_FAIL_AT(job->error, status, "%s", study->sample.table->cohort->table.path);
    }
    evaluation->name = name;
    evaluation->protocol = prad_protocol_name(study->recipe, &design);
    return PRAD_OK;
}

/* Sets `*evaluation` to NULL if the variant has no features among these images. */
static prad_status evaluate_variant(prad_study *study, const char *name,
                                    const prad_variant *variant, const prad_texts *images,
                                    prad_evaluation **evaluation) {
    PRAD_SCRATCH(scratch);
    prad_selection selection;
    prad_dataset dataset;
    *evaluation = NULL;
    PRAD_TRY(prad_select_features(&scratch, study->sample.table, images, &variant->features,
                                  &selection));
    if (selection.count == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_sample_dataset(&scratch, &study->sample, &selection, &dataset));
    PRAD_NEW(study->job->arena, *evaluation, 1);
    return prad_study_evaluate(study, name, variant, &dataset, *evaluation);
}

/* The headline's images, as a filter. It is empty when the headline has every feature. */
static const prad_texts *headline_images(const prad_study *study) {
    return study->selection.count < study->sample.table->names.count ? &study->report.images : NULL;
}

static bool holds_all(const prad_texts *set, const prad_texts *names) {
    for (size_t index = 0; index < names->count; index++) {
        if (!prad_texts_has(set, names->items[index])) {
            return false;
        }
    }
    return true;
}

static prad_status name_inputs(prad_study *study, const prad_variant *variant, prad_texts *names) {
    PRAD_SCRATCH(scratch);
    prad_selection selection;
    PRAD_TRY(prad_select_features(&scratch, study->sample.table, headline_images(study),
                                  &variant->features, &selection));
    *names = (prad_texts){0};
    for (size_t index = 0; index < selection.count; index++) {
        PRAD_TRY(prad_texts_add(study->job->arena, names,
                                study->sample.table->names.items[selection.items[index]]));
    }
    return PRAD_OK;
}

/* Where the data lack some inputs, a baseline can come down to an earlier one. */
static bool repeats_earlier(const prad_study *study, const prad_texts *inputs, size_t last) {
    const prad_variant *variants = study->recipe->baselines.items;
    bool repeats = false;
    for (size_t index = 0; index < last; index++) {
        repeats |= inputs[index].count == inputs[last].count &&
                   prad_value_equal(variants[index].set, variants[last].set) &&
                   holds_all(&inputs[index], &inputs[last]);
    }
    return repeats;
}

static prad_status run_baselines(prad_study *study) {
    const prad_recipe *recipe = study->recipe;
    prad_report *report = &study->report;
    prad_texts *inputs = NULL;
    PRAD_NEW(study->job->arena, inputs, recipe->baselines.count);
    PRAD_NEW(study->job->arena, study->baseline_inputs, recipe->baselines.count);
    PRAD_NEW(study->job->arena, report->baselines.items, recipe->baselines.count);
    for (size_t index = 0; index < recipe->baselines.count; index++) {
        const prad_variant *variant = &recipe->baselines.items[index];
        prad_evaluation *evaluation = NULL;
        PRAD_TRY(name_inputs(study, variant, &inputs[index]));
        if (!repeats_earlier(study, inputs, index)) {
            PRAD_TRY(evaluate_variant(study, variant->name, variant, headline_images(study),
                                      &evaluation));
        }
        if (evaluation != NULL) {
            study->baseline_inputs[report->baselines.count] = inputs[index];
            report->baselines.items[report->baselines.count++] = *evaluation;
        }
    }
    return PRAD_OK;
}

static prad_status add_row(prad_study *study, const prad_comparison_recipe *wanted,
                           const char *name, const prad_texts *images, prad_comparison *table) {
    prad_arena *arena = study->job->arena;
    const prad_evaluation **cells = table->cells + table->rows.count * table->columns.count;
    for (size_t column = 0; column < wanted->variants.count; column++) {
        const prad_variant *variant = &wanted->variants.items[column];
        const char *cell_name = NULL;
        prad_evaluation *evaluation = NULL;
        PRAD_ASSIGN_OR_RETURN(cell_name, prad_arena_format(arena, "%s: %s", name, variant->name));
        PRAD_TRY(evaluate_variant(study, cell_name, variant, images, &evaluation));
        cells[column] = evaluation;
    }
    return prad_texts_add(arena, &table->rows, name);
}

static prad_status run_comparison(prad_study *study, const prad_comparison_recipe *wanted,
                                  const prad_texts *available, bool *has_headline,
                                  prad_comparison *table) {
    prad_arena *arena = study->job->arena;
    const prad_texts *own = &study->report.images;
    prad_texts skipped = {0};
    table->title = wanted->title;
    for (size_t column = 0; column < wanted->variants.count; column++) {
        PRAD_TRY(prad_texts_add(arena, &table->columns, wanted->variants.items[column].name));
    }
    PRAD_NEW(arena, table->cells, (wanted->image_sets.count + 1) * table->columns.count);
    for (size_t index = 0; index < wanted->image_sets.count; index++) {
        prad_texts images;
        PRAD_TRY(prad_texts_split(arena, wanted->image_sets.items[index], &images));
        if (holds_all(available, &images)) {
            *has_headline |= holds_all(own, &images) && holds_all(&images, own);
            PRAD_TRY(add_row(study, wanted, wanted->image_sets.items[index], &images, table));
        } else {
            PRAD_TRY(prad_texts_add(arena, &skipped, wanted->image_sets.items[index]));
        }
    }
    return skipped.count == 0
               ? PRAD_OK
               : PRAD_TELL(
                     study->job, NOTE,
                     "The table '%s' leaves out %zu of its %zu rows, whose images the data lacks",
                     wanted->title, skipped.count, wanted->image_sets.count);
}

static prad_status run_comparisons(prad_study *study) {
    prad_arena *arena = study->job->arena;
    const prad_recipe *recipe = study->recipe;
    prad_report *report = &study->report;
    prad_selection everything;
    prad_texts available;
    PRAD_TRY(prad_select_features(arena, study->sample.table, NULL, NULL, &everything));
    PRAD_TRY(prad_selection_images(arena, study->sample.table, &everything, &available));
    prad_comparison *tables = NULL;
    PRAD_NEW(arena, tables, recipe->comparisons.count);
    for (size_t index = 0; index < recipe->comparisons.count; index++) {
        const prad_comparison_recipe *wanted = &recipe->comparisons.items[index];
        study->most_evaluations +=
            (wanted->image_sets.count + (index == 0)) * wanted->variants.count;
    }
    bool has_headline = false;
    for (size_t index = 0; index < recipe->comparisons.count; index++) {
        PRAD_TRY(run_comparison(study, &recipe->comparisons.items[index], &available, &has_headline,
                                &tables[index]));
    }
    /* Images that the paper did not have are still worth a row. */
    if (!has_headline && recipe->comparisons.count > 0) {
        const char *name = report->images.count > 0
                               ? prad_texts_join(arena, &report->images, SIZE_MAX)
                               : "All features";
        PRAD_TRY(add_row(study, &recipe->comparisons.items[0], name, headline_images(study),
                         &tables[0]));
    }
    report->comparisons.items = tables;
    for (size_t index = 0; index < recipe->comparisons.count; index++) {
        if (tables[index].rows.count > 0) {
            tables[report->comparisons.count++] = tables[index];
        }
    }
    return PRAD_OK;
}

prad_status prad_study_validate(prad_study *study) {
    PRAD_TRY(prad_protocol_leaks(study->job, study->recipe, &study->report.leaks));
    PRAD_TRY(prad_study_evaluate(study, *study->name != '\0' ? study->name : study->recipe->name,
                                 NULL, &study->dataset, &study->headline));
    PRAD_TRY(run_baselines(study));
    return study->recipe->compare ? run_comparisons(study) : PRAD_OK;
}

prad_status prad_study_check_recipe(prad_job *job, const prad_recipe *recipe) {
    prad_design design;
    PRAD_TRY(prad_patient_unit_check(job, recipe));
    PRAD_TRY(prad_recipe_design(job, recipe, NULL, &design));
    for (size_t index = 0; index < recipe->baselines.count; index++) {
        PRAD_TRY(prad_recipe_design(job, recipe, &recipe->baselines.items[index], &design));
    }
    if (recipe->compare && recipe->comparisons.count + recipe->analyses.count == 0) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "--compare: the recipe lists no comparisons. Leave the option out");
    }
    for (size_t table = 0; recipe->compare && table < recipe->comparisons.count; table++) {
        const prad_comparison_recipe *wanted = &recipe->comparisons.items[table];
        for (size_t index = 0; index < wanted->variants.count; index++) {
            PRAD_TRY(prad_recipe_design(job, recipe, &wanted->variants.items[index], &design));
        }
    }
    return prad_analyses_check(job, recipe);
}
