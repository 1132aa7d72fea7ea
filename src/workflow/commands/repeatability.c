/* repeatability: the ICC of each feature of a table, and a page about them. */
#include "workflow/repeatability/repeatability.h"
#include "base/file.h"
#include "codec/html.h"
#include "learn/survey.h"
#include "num/order.h"
#include "report/element.h"
#include "report/phrase.h"
#include "report/remarks.h"
#include "workflow/output/report_files.h"
#include "workflow/repeatability/rows.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CHAPTERS = 5,
    FEATURES_PLOTTED = 6,
    ROWS_TOLD = 5
};

typedef struct analysis {
    prad_job *job;
    prad_recipe recipe;
    prad_cohort cohort;
    prad_feature_table table;
    prad_classes everyone; /* Rows take part whether or not they have a label. */
    prad_sample sample;
    prad_dataset dataset;
    prad_reliability found;
    prad_chapters chapters;
} analysis;

static prad_status read_table(analysis *work) {
    prad_job *job = work->job;
    prad_cohort *cohort = &work->cohort;
    PRAD_TRY(prad_recipe_load_or_default(job, &work->recipe));
    PRAD_TRY(prad_cohort_read(job, job->inputs[0], &work->recipe.input, false, cohort));
    /* Lesions that are named across the whole table need no patient. */
    if (cohort->patient == NULL && cohort->lesion != NULL) {
        cohort->patient = cohort->lesion;
        cohort->lesion = NULL;
    }
    PRAD_TRY(prad_require_repeats(
        job, cohort, cohort->copy_count,
        "Give each scan or reader of a lesion a row, named in a scan column (--column scan=NAME), "
        "or make perturbed copies with 'prostrad extract --perturb 4'"));
    return prad_feature_table_read(job, cohort, &work->recipe.task, NULL, &work->table);
}

static prad_status measure(analysis *work) {
    prad_job *job = work->job;
    const size_t rows = work->cohort.table.row_count;
    prad_selection selection;
    PRAD_NEW(job->arena, work->everyone.of_row, rows);
    for (size_t row = 0; row < rows; row++) {
        work->everyone.of_row[row] = PRAD_CLASS_NEGATIVE;
    }
    PRAD_TRY(prad_refuse_absent_images(job, &work->table, &work->recipe.images));
    PRAD_TRY(
        prad_select_features(job->arena, &work->table, &work->recipe.images, NULL, &selection));
    PRAD_TRY(
        prad_sample_create(job->arena, &work->table, &work->everyone, &selection, &work->sample));
    PRAD_TRY(prad_sample_dataset(job->arena, &work->sample, &selection, &work->dataset));
    work->found = (prad_reliability){.sample = &work->sample, .dataset = &work->dataset};
    PRAD_TRY(prad_repeatability_measure(job, &work->recipe, &selection, NULL, work->dataset.rows,
                                        &work->found));
    if (work->found.icc == NULL) {
        return PRAD_FAIL(job->error, PRAD_ERROR_INPUT,
                         "%s: fewer than two lesions have features in all of their scans. Fill in "
                         "the rows that are empty or failed",
                         work->cohort.table.path);
    }
    return PRAD_OK;
}

static prad_chapter *start_chapter(analysis *work, const char *title) {
    prad_chapter *chapter = &work->chapters.items[work->chapters.count++];
    *chapter = (prad_chapter){.title = title, .html.arena = work->job->arena};
    return chapter;
}

/* Features at even steps from the highest ICC to the lowest. */
static prad_status add_differences(analysis *work) {
    const size_t features = work->dataset.features;
    PRAD_SCRATCH(scratch);
    double *keys = NULL;
    size_t *order = NULL;
    PRAD_NEW(&scratch, keys, features);
    PRAD_NEW(&scratch, order, features);
    size_t defined = 0;
    for (size_t feature = 0; feature < features; feature++) {
        keys[feature] = isnan(work->found.icc[feature]) ? INFINITY : -work->found.icc[feature];
        defined += !isnan(work->found.icc[feature]);
    }
    if (defined == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(prad_sort_order(keys, features, order));
    const size_t count = defined < FEATURES_PLOTTED ? defined : FEATURES_PLOTTED;
    for (size_t index = 1; index < count; index++) {
        order[index] = order[index * (defined - 1) / (count - 1)];
    }
    prad_chapter *chapter = start_chapter(work, "Bland–Altman plots");
    if (count < defined) {
        prad_chapter_paragraph(chapter,
                               "These %zu features run from the highest ICC to the lowest. To see "
                               "others, name them with --features.",
                               count);
    }
    return prad_repeatability_add_differences(&work->found, order, count, chapter);
}

/* Each lesion counts once, with its first scan. */
static prad_status measure_aucs(const analysis *work, const prad_classes *classes, double *aucs) {
    const prad_repeats *repeats = &work->found.repeats;
    PRAD_SCRATCH(scratch);
    bool *positive = NULL;
    double *values = NULL;
    PRAD_NEW(&scratch, positive, repeats->lesions);
    PRAD_NEW(&scratch, values, repeats->lesions);
    const prad_dataset lesions = {.rows = repeats->lesions, .values = values, .positive = positive};
    for (size_t feature = 0; feature < work->dataset.features; feature++) {
        for (size_t lesion = 0; lesion < repeats->lesions; lesion++) {
            const size_t row = repeats->row[lesion * repeats->count];
            const prad_class class = classes->of_row[work->sample.rows[row]];
            positive[lesion] = class == PRAD_CLASS_POSITIVE;
            values[lesion] = positive[lesion] || class == PRAD_CLASS_NEGATIVE
                                 ? work->dataset.values[feature * work->dataset.rows + row]
                                 : NAN;
        }
        PRAD_TRY(prad_feature_auc(&lesions, 0, &aucs[feature]));
        aucs[feature] = 0.5 + fabs(aucs[feature] - 0.5);
    }
    return PRAD_OK;
}

/* A page names the table, but not its folder. */
static const char *without_path(const analysis *work, const char *message) {
    const char *path = work->cohort.table.path;
    return prad_starts_with(message, path) ? message + (prad_path_name(path) - path) : message;
}

/* Labels that were not asked for must not stand in the way of the ICC. */
static prad_status add_aucs(analysis *work) {
    prad_job *job = work->job;
    const prad_task_recipe *task = &work->recipe.task;
    const bool is_asked = *task->label != '\0' || task->positive.count > 0;
    if (!is_asked && prad_label_role(&work->cohort, task) == NULL) {
        return PRAD_OK;
    }
    prad_classes classes;
    prad_status status = prad_classes_find(job, &work->cohort, task, &classes);
    status = status == PRAD_OK ? prad_classes_require_both(job, &work->cohort, &classes) : status;
    if (status != PRAD_OK) {
        return is_asked || status == PRAD_ERROR_MEMORY
                   ? status
                   : PRAD_TELL(job, NOTE, "AUCs are left out: %s",
                               without_path(work, job->error->message));
    }
    double *aucs = NULL;
    PRAD_NEW(job->arena, aucs, work->dataset.features);
    PRAD_TRY(measure_aucs(work, &classes, aucs));
    prad_chapter *chapter = start_chapter(work, "AUC against ICC");
    prad_chapter_paragraph(chapter,
                           "Each feature's own AUC for %s against %s, on each lesion's %s and in "
                           "the better direction. It is in-sample, so the best of many is "
                           "optimistic.",
                           classes.positive_name, classes.negative_name,
                           prad_repeat_name(job->arena, &work->found, 0));
    return prad_repeatability_add_aucs(&work->found, aucs, chapter);
}

static prad_status list_exclusions(analysis *work) {
    prad_job *job = work->job;
    prad_row_remarks *left_out = &work->sample.exclusions; /* It has room for every row. */
    PRAD_TRY(prad_repeatability_left_out(job->arena, &work->found, left_out));
    if (left_out->count + job->notes.count == 0) {
        return PRAD_OK;
    }
    prad_chapter *chapter = start_chapter(work, "Exclusions and notes");
    PRAD_TRY(prad_remarks_add(&chapter->html, "Rows left out", left_out));
    prad_element_list(&chapter->html, "plain", &job->notes);
    for (size_t index = 0; index < left_out->count && index < ROWS_TOLD; index++) {
        PRAD_TRY(PRAD_TELL(job, NOTE, "Left out: %s. %s", left_out->items[index].row,
                           left_out->items[index].text));
    }
    return left_out->count > ROWS_TOLD
               ? PRAD_TELL(job, NOTE, "The report lists all %zu rows that were left out",
                           left_out->count)
               : PRAD_OK;
}

static prad_status note_gaps(analysis *work) {
    const prad_dataset *dataset = &work->dataset;
    prad_texts undefined = {0};
    for (size_t feature = 0; feature < dataset->features; feature++) {
        if (isnan(work->found.icc[feature])) {
            PRAD_TRY(prad_texts_add(work->job->arena, &undefined, dataset->feature_names[feature]));
        }
    }
    if (dataset->copy_count > 0 && !work->found.repeats.are_copies) {
        PRAD_TRY(
            PRAD_TELL(work->job, NOTE,
                      "The lesions have real repeats, so their perturbed copies are not used"));
    }
    return undefined.count == 0
               ? PRAD_OK
               : PRAD_TELL(work->job, NOTE,
                           "There is no ICC for %s (%s); icc.csv gives the reasons",
                           prad_phrase_count(work->job->arena, undefined.count, "feature"),
                           prad_texts_join(work->job->arena, &undefined, 3));
}

static void add_methods(analysis *work) {
    prad_chapter *chapter = start_chapter(work, "Methods");
    prad_chapter_paragraph(
        chapter,
        "The ICC is ICC(3,1) of Shrout and Fleiss: the consistency of single measurements, which "
        "forgives a shift that all lesions share. icc.csv also has ICC(1,1) and ICC(2,1), which do "
        "not, with 95%% intervals from the F distribution, and the within-subject standard "
        "deviation and coefficient of variation. Negative values are kept. A lesion with a missing "
        "value is left out for that feature alone. Lesions count as independent.");
}

static prad_status repeatability(prad_job *job) {
    analysis work = {.job = job};
    const char *report_path = NULL;
    PRAD_TRY(read_table(&work));
    PRAD_TRY(measure(&work));
    PRAD_NEW(job->arena, work.chapters.items, MOST_CHAPTERS);
    PRAD_TRY(prad_repeatability_add_groups(&work.found, start_chapter(&work, "Feature groups")));
    PRAD_TRY(add_differences(&work));
    PRAD_TRY(add_aucs(&work));
    PRAD_TRY(note_gaps(&work));
    PRAD_TRY(list_exclusions(&work));
    add_methods(&work);
    const char *sentence = prad_repeatability_sentence(job->arena, &work.found);
    const char *title = prad_html_plain(job->arena, "%s of the features in %s",
                                        prad_repeatability_title(&work.found),
                                        prad_path_name(work.cohort.table.path));
    prad_text html = {.arena = job->arena};
    prad_figures figures = {.arena = job->arena};
    PRAD_TRY(
        prad_chapters_render("repeatability", title, sentence, &work.chapters, &html, &figures));
    PRAD_TRY(prad_job_open_folder(job));
    PRAD_TRY(prad_job_output_path(job, "report.html", &report_path));
    if (prad_job_folder_has(job, "results.json")) {
        return PRAD_FAIL(job->error, PRAD_ERROR_USAGE,
                         "%s: this is a study's report, and would be overwritten. Choose another "
                         "output with -o",
                         report_path);
    }
    PRAD_TRY(prad_repeatability_write(job, &work.found));
    PRAD_TRY(prad_report_files_write(job, &html, &figures));
    PRAD_TRY(prad_job_tell(job, PRAD_MESSAGE_RESULT, sentence));
    return PRAD_TELL(job, RESULT, "Report: %s, with icc.csv beside it", report_path);
}

prad_status prad_repeatability(const char *table, const prad_options *options,
                               prad_outcome *outcome) {
    return prad_job_perform(repeatability, table, NULL, options, outcome);
}
