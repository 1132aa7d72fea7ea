/* Models that are trained on one scan or on the average, and tested on each scan of a hold-out. */
#include "workflow/repeatability/model.h"

#include "codec/html.h"
#include "workflow/output/results_file.h"

typedef struct table_line {
    const char *name;
    const prad_value *set;
    prad_integers positive_grades;
} table_line;

typedef struct scan_table {
    const char *title;
    prad_texts images;
    bool per_scan;
    PRAD_LIST_OF(table_line) rows;
    PRAD_LIST_OF(table_line) columns;
} scan_table;

typedef struct scan_settings {
    PRAD_LIST_OF(scan_table) tables;
} scan_settings;

/* What makes one model of a table. */
typedef struct model_plan {
    prad_variant row;
    prad_integers positive_grades;
    const table_line *column;
    const char *train_on[2]; /* The first may be NULL, to leave the recipe's choice. */
} model_plan;

static const table_line no_column = {.name = ""};

/* Later changes win: the column's, the row's, and then the scan to train on. */
static prad_status design_of(prad_job *job, const prad_recipe *recipe, const model_plan *plan,
                             size_t index, prad_design *design) {
    prad_arena *arena = job->arena;
    const prad_value *const sets[] = {plan->column->set, plan->row.set};
    prad_value *changes = prad_value_new(arena, PRAD_VALUE_MAP);
    for (size_t set = 0; set < PRAD_COUNT_OF(sets); set++) {
        for (size_t item = 0; sets[set] != NULL && item < sets[set]->count; item++) {
            prad_value_add(arena, changes, sets[set]->items[item]->key, sets[set]->items[item]);
        }
    }
    if (plan->train_on[index] != NULL) {
        prad_value_add(arena, changes, "pipeline.scans.train_on",
                       prad_value_text(arena, plan->train_on[index]));
    }
    PRAD_TRY(prad_arena_status(arena));
    return prad_recipe_design(job, recipe, &(prad_variant){.name = plan->row.name, .set = changes},
                              design);
}

/* A model that would see no feature is left out. */
static prad_status add_model(const prad_scan_test *test, const prad_texts *images,
                             const model_plan *plan, prad_scan_models *models) {
    const prad_study *study = test->study;
    prad_job *job = study->job;
    prad_scan_model model = {.name = plan->row.name,
                             .column = plan->column->name,
                             .positive_grades = plan->positive_grades.count > 0
                                                    ? plan->positive_grades
                                                    : plan->column->positive_grades,
                             .design_count = plan->train_on[1] != NULL ? 2 : 1};
    PRAD_TRY(prad_select_features(job->arena, study->sample.table, images, &plan->row.features,
                                  &model.selection));
    if (model.selection.count == 0) {
        return PRAD_OK;
    }
    for (size_t index = 0; index < model.design_count; index++) {
        PRAD_TRY(design_of(job, study->recipe, plan, index, &model.designs[index]));
    }
    PRAD_GROW(job->arena, models->items, models->count);
    models->items[models->count++] = model;
    return PRAD_OK;
}

static prad_status add_baselines(const prad_scan_test *test, const prad_texts *images,
                                 model_plan plan, prad_scan_models *models) {
    const prad_recipe *recipe = test->study->recipe;
    plan.positive_grades = (prad_integers){0};
    for (size_t index = 0; index < recipe->baselines.count; index++) {
        plan.row = recipe->baselines.items[index];
        PRAD_TRY(add_model(test, images, &plan, models));
    }
    return PRAD_OK;
}

static bool can_choose_scans(const prad_scan_test *test) {
    return prad_scan_test_pools(test) && prad_pipeline_joins_scans(&test->study->recipe->pipeline);
}

static prad_status add_own_table(const prad_scan_test *test, prad_chapter *chapter,
                                 prad_value *results) {
    prad_arena *arena = test->study->job->arena;
    const prad_texts *images = &test->study->verdict->scope.images;
    const model_plan choices[] = {
        {.row.name = "Trained on the average", .train_on = {"average"}},
        {.row.name = prad_html_plain(arena, "Trained on %s", test->names[0]),
         .train_on = {"first"}},
        {.row.name = prad_html_plain(arena, "Trained on %s", test->names[1]),
         .train_on = {"second"}},
        {.row.name = "Each scan by its own model", .train_on = {"first", "second"}}};
    const model_plan plain = {.row.name = "The recipe's model", .column = &no_column};
    prad_scan_models models = {0};
    for (size_t index = 0; can_choose_scans(test) && index < PRAD_COUNT_OF(choices); index++) {
        model_plan plan = choices[index];
        plan.column = &no_column;
        PRAD_TRY(add_model(test, images, &plan, &models));
    }
    if (!can_choose_scans(test)) {
        PRAD_TRY(add_model(test, images, &plain, &models));
    }
    PRAD_TRY(add_baselines(test, images, plain, &models));
    PRAD_TRY(prad_scan_models_run(test, &models));
    return prad_scan_models_add(test, &models, NULL, chapter, results);
}

/* The table's own images if the data has them all, and else the headline's. */
static prad_status images_of(const prad_study *study, const scan_table *table,
                             const prad_texts **images) {
    PRAD_SCRATCH(scratch);
    bool has_all = table->images.count > 0;
    for (size_t index = 0; index < table->images.count; index++) {
        prad_selection selection;
        PRAD_TRY(prad_select_features(&scratch, study->sample.table,
                                      &(prad_texts){1, &table->images.items[index]}, NULL,
                                      &selection));
        has_all &= selection.count > 0;
    }
    *images = has_all ? &table->images : &study->verdict->scope.images;
    return PRAD_OK;
}

static model_plan plan_of(const scan_table *table, size_t row, size_t column, bool per_scan) {
    const table_line *line = &table->rows.items[row];
    return (model_plan){.row = {.name = line->name, .set = line->set},
                        .positive_grades = line->positive_grades,
                        .column = &table->columns.items[column],
                        .train_on = {per_scan ? "first" : NULL, per_scan ? "second" : NULL}};
}

static prad_status add_table(const prad_scan_test *test, const scan_table *table,
                             prad_chapter *chapter, prad_value *results) {
    const prad_study *study = test->study;
    prad_arena *arena = study->job->arena;
    const bool per_scan = table->per_scan && can_choose_scans(test);
    const prad_texts *images = NULL;
    prad_scan_models models = {0};
    PRAD_TRY(images_of(study, table, &images));
    for (size_t column = 0; column < table->columns.count; column++) {
        for (size_t row = 0; row < table->rows.count; row++) {
            const model_plan plan = plan_of(table, row, column, per_scan);
            PRAD_TRY(add_model(test, images, &plan, &models));
        }
        PRAD_TRY(add_baselines(test, images, plan_of(table, 0, column, per_scan), &models));
    }
    const prad_texts *named = images->count > 0 ? images : &study->report.images;
    const char *title = prad_html_plain(
        arena, "%s%s%s (%s)", study->name, *study->name != '\0' ? ": " : "", table->title,
        named->count > 0 ? prad_texts_join(arena, named, SIZE_MAX) : "all features");
    prad_chapter_heading(chapter, "%s", title);
    if (table->per_scan && !per_scan) {
        prad_chapter_aside(chapter,
                           "There is no second scan to train on, so each row is one model.");
    }
    PRAD_TRY(prad_scan_models_run(test, &models));
    return prad_scan_models_add(test, &models, title, chapter, results);
}

static prad_status start_test(const prad_study *study, prad_scan_test *test) {
    prad_arena *arena = study->job->arena;
    *test = (prad_scan_test){.study = study,
                             .is_published = study->recipe->protocol == PRAD_PROTOCOL_PUBLISHED};
    PRAD_TRY(prad_study_split(study, &test->split));
    const prad_selection *rows = &test->split.test;
    PRAD_TRY(prad_repeats_find(arena, &study->dataset, rows->items, rows->count, &test->repeats));
    test->scored = prad_repeats_suffice(&test->repeats) ? 2 : 1;
    if (test->scored == 1) {
        test->repeats = (prad_repeats){.lesions = rows->count, .count = 1, .row = rows->items};
        return PRAD_OK;
    }
    const prad_reliability named = {.sample = &study->sample, .repeats = test->repeats};
    test->names[0] = prad_repeat_name(arena, &named, 0);
    test->names[1] = prad_repeat_name(arena, &named, 1);
    return PRAD_OK;
}

static void introduce(const prad_scan_test *test, prad_chapter *chapter) {
    prad_chapter_paragraph(
        chapter,
        "Each model is fitted on the training patients of the hold-out, and scores its %zu test "
        "lesions%s. %s",
        test->repeats.lesions,
        test->repeats.are_copies
            ? " and a perturbed copy of each, which shows robustness and not test-retest agreement"
        : test->scored == 2 ? " that have both scans"
                            : "",
        test->is_published
            ? "Intervals are DeLong's, and a pooled one counts each lesion twice."
            : "An interval takes its model as given. It resamples patients, and only "
              "scores of one model and site are compared.");
    prad_chapter_aside(
        chapter,
        "The p-values are from DeLong's paired test, which takes lesions for independent. "
        "The best of several models on one test set is optimistic: choose one before you look.");
}

static prad_status add_study(prad_findings *findings, const prad_study *study,
                             const scan_settings *settings, prad_chapter *chapter,
                             prad_value *figures) {
    prad_scan_test test;
    PRAD_TRY(start_test(study, &test));
    if (test.scored == 1 && !study->recipe->compare) {
        return PRAD_OK;
    }
    figures = prad_study_head_task(study, chapter, figures);
    introduce(&test, chapter);
    PRAD_TRY(
        add_own_table(&test, chapter, prad_results_list(study->job->arena, figures, "models")));
    for (size_t index = 0; study->recipe->compare && index < settings->tables.count; index++) {
        PRAD_TRY(add_table(&test, &settings->tables.items[index], chapter, findings->results));
    }
    return PRAD_OK;
}

static prad_status run(prad_findings *findings, const void *settings) {
    if (findings->studies.items[0].headline.test.count == 0) {
        return PRAD_TELL(findings->job, NOTE,
                         "Models are compared between scans only under validation.method hold-out");
    }
    prad_chapter *chapter = NULL;
    prad_value *figures = prad_findings_figures(findings, "scan_models");
    PRAD_TRY(prad_findings_chapter(findings, "Models between scans", &chapter));
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(add_study(findings, &findings->studies.items[index], settings, chapter, figures));
    }
    return PRAD_OK;
}

static prad_status check(prad_job *job, const prad_recipe *recipe, const void *settings) {
    const scan_settings *own = settings;
    for (size_t index = 0; recipe->compare && index < own->tables.count; index++) {
        const scan_table *table = &own->tables.items[index];
        for (size_t cell = 0; cell < table->rows.count * table->columns.count; cell++) {
            const model_plan plan =
                plan_of(table, cell % table->rows.count, cell / table->rows.count, table->per_scan);
            prad_design design;
            PRAD_TRY(design_of(job, recipe, &plan, 0, &design));
        }
    }
    return PRAD_OK;
}

static const prad_setting line_table[] = {
    {PRAD_FIELD(table_line, name, TEXT), .help = "Its name in the table."},
    {PRAD_FIELD(table_line, set, DOCUMENT), .help = "Its changes to the pipeline, as for --set."},
    {PRAD_FIELD(table_line, positive_grades, INTEGERS), .fallback = "", .maximum = 5,
     .help = "If given, these Grade Groups are positive. The split stays the same."},
    {0},
};

static const prad_component line_settings = {
    .name = "line", .settings = line_table, .size = sizeof(table_line)};

static const prad_setting table_table[] = {
    {PRAD_FIELD(scan_table, title, TEXT), .help = "The table's heading."},
    {PRAD_FIELD(scan_table, images, TEXTS), .fallback = "",
     .help = "Its images. If the data lacks one, the headline's are used."},
    {PRAD_FIELD(scan_table, per_scan, FLAG), .fallback = "false",
     .help = "Whether each scan is scored by a model that was trained on that scan."},
    {PRAD_FIELD(scan_table, rows, SECTIONS), .fewest = 1, .section = &line_settings,
     .help = "Its rows, which the recipe's baselines follow."},
    {PRAD_FIELD(scan_table, columns, SECTIONS), .fewest = 1, .section = &line_settings,
     .help = "Each row is run under each of these."},
    {0},
};

static const prad_component table_settings = {
    .name = "table", .settings = table_table, .size = sizeof(scan_table)};

static const prad_setting settings_table[] = {
    {PRAD_FIELD(scan_settings, tables, SECTIONS), .section = &table_settings,
     .help = "Further tables, for --compare."},
    {0},
};

const prad_analysis prad_scan_models_analysis = {
    .component = {.name = "scan_models",
                  .help = "Agreement and AUC on each scan of a hold-out's test lesions.",
                  .settings = settings_table,
                  .size = sizeof(scan_settings)},
    .check = check,
    .run = run,
};
