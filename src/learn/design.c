/* The settings of a validation, and their checks. */
#include "learn/pipeline.h"
#include "learn/validate.h"

static const char *const split_methods[] = {"leave-pair-out", "k-fold", "leave-one-patient-out",
                                            "hold-out",       "margin", NULL};
static const char *const interval_methods[] = {"bootstrap", "ledell", "delong", "stratified", NULL};
static const char *const averages[] = {"pairs", "folds", NULL};
static const char *const references[] = {"separate", "own", NULL};

static const prad_setting validation_table[] = {
    {PRAD_FIELD(prad_validation, method, CHOICE), .fallback = "leave-pair-out",
     .choices = split_methods, .help = "How rows are held out."},
    {PRAD_FIELD(prad_validation, pair_limit, INTEGER), .fallback = "150", .minimum = 0,
     .maximum = 2000, .help = "With more rows than this, k-fold replaces leave-pair-out."},
    {PRAD_FIELD(prad_validation, folds, INTEGER), .fallback = "5", .minimum = 2, .maximum = 100,
     .help = "The folds of k-fold."},
    {PRAD_FIELD(prad_validation, repeats, INTEGER), .fallback = "10", .minimum = 1, .maximum = 1000,
     .help = "How often k-fold or a hold-out is repeated with a new split."},
    {PRAD_FIELD(prad_validation, test_share, NUMBER), .fallback = "0.3", .minimum = 0.05,
     .maximum = 0.9, .help = "The share that a hold-out tests on."},
    {PRAD_FIELD(prad_validation, average, CHOICE), .fallback = "pairs", .choices = averages,
     .help = "Whether the AUC counts every pair of rows alike, or every fold."},
    {PRAD_FIELD(prad_validation, grouped, FLAG), .fallback = "true",
     .help = "Every split keeps a patient's rows together. Turning this off leaks."},
    {PRAD_FIELD(prad_validation, before_split, TEXTS), .fallback = "",
     .help = "Steps that are fitted once on all rows, ahead of the others. Each one leaks."},
    {PRAD_FIELD(prad_validation, interval, CHOICE), .fallback = "bootstrap",
     .choices = interval_methods,
     .help = "bootstrap resamples patients and allows for training; the others do neither."},
    {PRAD_FIELD(prad_validation, draws, INTEGER), .fallback = "2000", .minimum = 100,
     .maximum = 1000000, .help = "The draws of the bootstrap."},
    {PRAD_FIELD(prad_validation, reference, CHOICE), .fallback = "separate", .choices = references,
     .help = "What shows how much training varies: 50 separate fits, or repeated k-fold's own."},
    {0},
};

const prad_component prad_validation_settings = {
    .name = "validation",
    .help = "How the pipeline is tested on rows that it has not seen.",
    .settings = validation_table,
    .size = sizeof(prad_validation),
};

prad_status prad_design_check(const prad_design *design, prad_error *error) {
    PRAD_TRY(prad_pipeline_check(&design->pipeline, error));
    if (design->validation.method == PRAD_SPLIT_MARGIN && design->validation.grouped) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "validation.method: margin picks test rows by a model of all the labels "
                         "and parts a patient's rows, so it cannot be leak-free. Use hold-out, or "
                         "set validation.grouped to false");
    }
    PRAD_SCRATCH(scratch);
    prad_texts movable = {0};
    for (size_t index = 0; index + 1 < design->pipeline.count; index++) {
        PRAD_TRY(prad_texts_add(&scratch, &movable, design->pipeline.items[index].component->name));
    }
    const prad_texts *moved = &design->validation.before_split;
    for (size_t index = 0; index < moved->count; index++) {
        if (!prad_texts_has(&movable, moved->items[index])) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "validation.before_split: '%s' is not a step before the pipeline's "
                             "learner. Remove it%s%s",
                             moved->items[index], movable.count > 0 ? ", or choose from " : "",
                             prad_texts_join(&scratch, &movable, movable.count));
        }
    }
    return PRAD_OK;
}
