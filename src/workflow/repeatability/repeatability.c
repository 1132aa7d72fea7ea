/* Measuring repeatability, and writing it as a table. */
#include "workflow/repeatability/repeatability.h"

#include "codec/html.h"
#include "io/table_file.h"
#include "report/phrase.h"
#include "workflow/table/feature_columns.h"

#include <math.h>
#include <strings.h>

enum {
    FEATURES_PER_TASK = 64
};

static const double usual_threshold = 0.8;

/* After an ICC and its two limits for each form. */
enum {
    WITHIN_CV = 3 * PRAD_ICC_FORMS,
    WITHIN_SD,
    LESIONS,
    MEASUREMENTS,
    NUMBER_COLUMNS
};

static const char *const headings[NUMBER_COLUMNS] = {
    "icc",          "icc_low", "icc_high",    "icc_1_1",      "icc_1_1_low",
    "icc_1_1_high", "icc_2_1", "icc_2_1_low", "icc_2_1_high", "within_cv",
    "within_sd",    "lesions", "measurements"};

prad_status prad_repeatability_measure(prad_job *job, const prad_recipe *recipe,
                                       const prad_selection *selection, const size_t *rows,
                                       size_t count, prad_reliability *repeatability) {
    const prad_dataset *dataset = repeatability->dataset;
    prad_repeats *repeats = &repeatability->repeats;
    const double asked = prad_icc_filter_threshold(&recipe->pipeline);
    repeatability->threshold = isnan(asked) ? usual_threshold : asked;
    PRAD_TRY(prad_selection_images(job->arena, repeatability->sample->table, selection,
                                   &repeatability->images));
    PRAD_TRY(prad_repeats_find(job->arena, dataset, rows, count, repeats));
    if (!prad_repeats_suffice(repeats)) {
        return PRAD_OK;
    }
    PRAD_NEW(job->arena, repeatability->icc, dataset->features);
    return prad_repeats_icc(job->runtime.isa, repeats, NULL, dataset->features, repeatability->icc);
}

const char *prad_repeatability_title(const prad_reliability *repeatability) {
    return repeatability->repeats.are_copies ? "Robustness" : "Repeatability";
}

const char *prad_repeat_name(prad_arena *arena, const prad_reliability *repeatability,
                             size_t repeat) {
    const prad_repeats *repeats = &repeatability->repeats;
    if (repeats->are_copies) {
        return repeat == 0 ? "original" : prad_html_plain(arena, "copy %zu", repeat);
    }
    const prad_column *scans = repeatability->sample->table->cohort->scan;
    const size_t *rows = repeatability->sample->rows;
    const char *name = scans->texts[rows[repeats->row[repeat]]];
    for (size_t lesion = 1; lesion < repeats->lesions; lesion++) {
        const size_t row = rows[repeats->row[lesion * repeats->count + repeat]];
        if (strcasecmp(scans->texts[row], name) != 0) {
            return prad_html_plain(arena, "scan %zu", repeat + 1);
        }
    }
    return strncasecmp(name, "scan", 4) == 0 ? name : prad_html_plain(arena, "scan %s", name);
}

size_t prad_repeatability_count_above(const prad_reliability *repeatability) {
    size_t above = 0;
    for (size_t feature = 0; feature < repeatability->dataset->features; feature++) {
        above += repeatability->icc[feature] > repeatability->threshold;
    }
    return above;
}

const char *prad_repeatability_sentence(prad_arena *arena, const prad_reliability *repeatability) {
    const prad_repeats *repeats = &repeatability->repeats;
    const size_t features = repeatability->dataset->features;
    const size_t above = prad_repeatability_count_above(repeatability);
    return prad_html_plain(
        arena, "%zu of %s (%s) %s an ICC(3,1) above %.3g between %s of each of %zu lesions.%s",
        above, prad_phrase_count(arena, features, "feature"),
        prad_phrase_share(arena, (double)above / (double)features), above == 1 ? "has" : "have",
        repeatability->threshold,
        repeats->are_copies
            ? prad_html_plain(arena, "the original and %zu perturbed %s", repeats->count - 1,
                              repeats->count == 2 ? "copy" : "copies")
            : prad_phrase_count(arena, repeats->count, "scan"),
        repeats->lesions,
        repeats->are_copies ? " This is robustness to perturbation, not test-retest repeatability."
                            : "");
}

prad_status prad_repeatability_left_out(prad_arena *arena, const prad_reliability *repeatability,
                                        prad_row_remarks *left_out) {
    static const char *const causes[] = {
        [PRAD_REPEAT_SINGLE] = "Its lesion has one scan only",
        [PRAD_REPEAT_INCOMPLETE] = "Its lesion lacks a scan that most lesions have",
        [PRAD_REPEAT_EXTRA] = "Most lesions have no such scan",
        [PRAD_REPEAT_UNPAIRED] = "Its lesion lacks a scan that most lesions have"};
    const prad_sample *sample = repeatability->sample;
    PRAD_SCRATCH(scratch);
    prad_repeats all;
    PRAD_TRY(prad_repeats_find(&scratch, repeatability->dataset, NULL, sample->labels.rows, &all));
    for (size_t row = 0; row < sample->labels.rows; row++) {
        if (all.fate[row] != PRAD_REPEAT_PAIRED) {
            left_out->items[left_out->count++] = (prad_row_remark){
                prad_cohort_row_name(arena, sample->table->cohort, sample->rows[row]),
                causes[all.fate[row]]};
        }
    }
    return prad_arena_status(arena);
}

typedef struct table_job {
    const prad_repeats *repeats;
    prad_column *numbers;
    const char **reasons;
} table_job;

static void fill_row(const table_job *job, size_t feature, prad_isa isa,
                     const prad_measurements *measurements, prad_icc_quantiles *quantiles) {
    double row[NUMBER_COLUMNS];
    prad_repeats_gather(job->repeats, feature, measurements);
    row[WITHIN_CV] = prad_within_subject_variation(measurements);
    const prad_anova anova = prad_anova_of(isa, measurements);
    for (size_t form = 0; form < PRAD_ICC_FORMS; form++) {
        const prad_icc_limits limits = prad_icc_interval(&anova, (prad_icc_form)form, quantiles);
        row[3 * form] = prad_icc(&anova, (prad_icc_form)form);
        row[3 * form + 1] = limits.low;
        row[3 * form + 2] = limits.high;
    }
    row[WITHIN_SD] = prad_within_subject_deviation(&anova);
    row[LESIONS] = (double)anova.subjects;
    row[MEASUREMENTS] = (double)anova.repeats;
    for (size_t column = 0; column < NUMBER_COLUMNS; column++) {
        job->numbers[column].numbers[feature] = isfinite(row[column]) ? row[column] : NAN;
    }
    job->reasons[feature] = anova.problem != NULL   ? anova.problem
                            : isnan(row[WITHIN_CV]) ? "no within_cv: the values reach or cross zero"
                                                    : "";
}

static prad_status fill_rows(void *shared, size_t task, const prad_runtime *runtime,
                             prad_error *error) {
    (void)error;
    const table_job *job = shared;
    PRAD_SCRATCH(scratch);
    prad_measurements measurements;
    prad_icc_quantiles quantiles = {0};
    PRAD_TRY(
        prad_measurements_new(&scratch, job->repeats->count, job->repeats->lesions, &measurements));
    for (size_t feature = task * FEATURES_PER_TASK;
         feature < job->repeats->dataset->features && feature < (task + 1) * FEATURES_PER_TASK;
         feature++) {
        fill_row(job, feature, runtime->isa, &measurements, &quantiles);
    }
    return PRAD_OK;
}

prad_status prad_repeatability_write(prad_job *job, const prad_reliability *repeatability) {
    const prad_dataset *dataset = repeatability->dataset;
    const size_t features = dataset->features;
    PRAD_SCRATCH(scratch);
    prad_column columns[NUMBER_COLUMNS + 3] = {
        {.name = "feature", .texts = (const char **)dataset->feature_names},
        [NUMBER_COLUMNS + 1] = {.name = "group"},
        {.name = "reason"}};
    prad_column *groups = &columns[NUMBER_COLUMNS + 1];
    PRAD_NEW(&scratch, groups[0].texts, features);
    PRAD_NEW(&scratch, groups[1].texts, features);
    table_job work = {&repeatability->repeats, columns + 1, groups[1].texts};
    for (size_t column = 0; column < NUMBER_COLUMNS; column++) {
        work.numbers[column].name = headings[column];
        PRAD_NEW(&scratch, work.numbers[column].numbers, features);
    }
    for (size_t feature = 0; feature < features; feature++) {
        groups->texts[feature] = prad_feature_group(dataset->feature_names[feature]);
    }
    PRAD_TRY(prad_parallel_for(&job->runtime, NULL,
                               (features + FEATURES_PER_TASK - 1) / FEATURES_PER_TASK, fill_rows,
                               &work, job->error));
    const prad_table table = {
        .row_count = features, .column_count = PRAD_COUNT_OF(columns), .columns = columns};
    const char *path = NULL;
    PRAD_TRY(prad_job_output_path(job, "icc.csv", &path));
    return prad_table_write(&job->runtime, path, &table, job->error);
}
