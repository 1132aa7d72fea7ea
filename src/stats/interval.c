#include "stats/interval.h"

#include "base/random.h"
#include "num/order.h"
#include "num/present.h"
#include "num/running.h"
#include "stats/delong.h"
#include "stats/distribution.h"

#include <math.h>

/* Models that wholly disagree add so many times the typical variance of an AUC. */
static const double training_weight = 1.5;

/* The patients who have a row of each class. */
typedef struct cohort_size {
    double positives;
    double negatives;
} cohort_size;

/* With `by_row`, only the rows that were compared count. */
static cohort_size size_of(const prad_dataset *dataset, const prad_tally *by_row) {
    double counts[2] = {0};
    size_t last_counted[2] = {SIZE_MAX, SIZE_MAX};
    for (size_t row = 0; row < dataset->rows; row++) {
        if (by_row != NULL && by_row[row].pairs == 0) {
            continue;
        }
        const bool positive = dataset->positive[row];
        counts[positive] += last_counted[positive] != dataset->patient[row];
        last_counted[positive] = dataset->patient[row];
    }
    return (cohort_size){.positives = counts[true], .negatives = counts[false]};
}

/* Hanley and McNeil's variance of an AUC, in Newcombe's (2006) symmetric form. */
static double typical_variance(double auc, cohort_size size) {
    const double others = (size.positives + size.negatives) / 2 - 1;
    return auc * (1 - auc) * (1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))) /
           (size.positives * size.negatives);
}

/* The variance of the estimate if the true AUC were t: typical_variance(t) times a ratio, which
 * rises with t above 1/2. */
typedef struct variance_model {
    cohort_size size;
    double ratio;
    double ratio_slope;
} variance_model;

/* The true AUC, towards `limit`, from which `auc` is just within reach. Like Wilson's interval for
 * a proportion, this takes the variance at the bound and not at the estimate. So it has width at an
 * AUC of 1. */
static double score_bound(double auc, double limit, const variance_model *model) {
    double inside = auc;
    for (int halving = 0; halving < 60; halving++) {
        const double middle = (inside + limit) / 2;
        const double ratio = model->ratio + model->ratio_slope * fmax(0, middle - 0.5);
        const double variance = ratio * typical_variance(middle, model->size);
        *(fabs(middle - auc) <= PRAD_NORMAL_95 * sqrt(variance) ? &inside : &limit) = middle;
    }
    return inside;
}

/* The estimate's interval, or else the wider one from `ratio` times the typical variance. */
static prad_estimate at_least(prad_estimate estimate, cohort_size tested, double ratio) {
    const variance_model typical = {.size = tested, .ratio = ratio};
    estimate.low = fmin(estimate.low, score_bound(estimate.auc, 0, &typical));
    estimate.high = fmax(estimate.high, score_bound(estimate.auc, 1, &typical));
    return estimate;
}

/* Perfect separation, or scores that are all equal, show no spread however few the patients. */
static prad_estimate with_width(prad_estimate estimate, cohort_size tested) {
    return estimate.low == estimate.high ? at_least(estimate, tested, 1) : estimate;
}

/* Resampling a few patients shows too little of their class's spread, and one shows none. The floor
 * fades as the smaller class grows and its draws can be trusted. */
static prad_estimate allow_for_few(prad_estimate estimate, cohort_size tested) {
    const double few = 20;
    return at_least(estimate, tested, fmin(1, few / fmin(tested.positives, tested.negatives)));
}

static prad_status estimate_from_influence(const prad_ranking *ranking, const prad_dataset *dataset,
                                           bool is_unbiased, prad_estimate *estimate) {
    PRAD_SCRATCH(scratch);
    prad_tally *by_row = NULL;
    PRAD_NEW(&scratch, by_row, dataset->rows);
    prad_ranking_tally_rows(ranking, by_row);
    PRAD_TRY(
        prad_influence_interval(ranking, dataset->positive, dataset->rows, is_unbiased, estimate));
    *estimate = with_width(*estimate, size_of(dataset, by_row));
    return PRAD_OK;
}

prad_status prad_estimate_ledell(const prad_ranking *ranking, const prad_dataset *dataset,
                                 prad_estimate *estimate) {
    return estimate_from_influence(ranking, dataset, false, estimate);
}

prad_status prad_estimate_delong(const prad_ranking *ranking, const prad_dataset *dataset,
                                 prad_estimate *estimate) {
    return estimate_from_influence(ranking, dataset, true, estimate);
}

typedef struct resampling {
    const prad_ranking *ranking;
    const size_t *unit;      /* Of each row. */
    size_t stratum_sizes[2]; /* Units are numbered through the strata. */
    uint64_t seed;
    double *aucs; /* NaN for a draw that holds no pair. */
} resampling;

static prad_status stratify(prad_arena *arena, const prad_dataset *dataset,
                            const prad_tally *by_row, resampling *job) {
    size_t *unit = NULL;
    PRAD_NEW(arena, unit, dataset->rows);
    job->unit = unit;
    size_t next = 0;
    for (int positive = 0; positive < 2; positive++) {
        job->stratum_sizes[positive] = 0;
        for (size_t row = 0; row < dataset->rows; row++) {
            if (by_row[row].pairs > 0 && dataset->positive[row] == positive) {
                unit[row] = next++;
                job->stratum_sizes[positive]++;
            }
        }
    }
    return PRAD_OK;
}

static prad_status draw_batch(void *shared, size_t batch, const prad_runtime *runtime,
                              prad_error *error) {
    (void)error;
    const resampling *job = shared;
    const size_t *sizes = job->stratum_sizes;
    PRAD_SCRATCH(scratch);
    double *copies = NULL;
    PRAD_NEW(&scratch, copies, (sizes[0] + sizes[1]) * PRAD_MOST_LANES);
    prad_random random = prad_random_stream(job->seed, "bootstrap", batch);
    for (size_t stratum = 0; stratum < 2; stratum++) {
        for (size_t pick = 0; pick < sizes[stratum] * PRAD_MOST_LANES; pick++) {
            const size_t unit = stratum * sizes[0] + prad_random_below(&random, sizes[stratum]);
            copies[unit * PRAD_MOST_LANES + pick % PRAD_MOST_LANES]++;
        }
    }
    double wins[PRAD_MOST_LANES];
    double pairs[PRAD_MOST_LANES];
    prad_resample_kernels_for(runtime->isa)
        ->tally(job->ranking->items, job->ranking->count, job->unit, copies, wins, pairs);
    for (size_t lane = 0; lane < PRAD_MOST_LANES; lane++) {
        job->aucs[batch * PRAD_MOST_LANES + lane] =
            pairs[lane] > 0 ? wins[lane] / pairs[lane] : NAN;
    }
    return PRAD_OK;
}

/* The draws' variance over the cohort's typical one. They show too little of it if the classes are
 * wholly apart, or if a hold-out tests only one or two patients of a class. */
static double resampled_ratio(double auc, double variance, cohort_size size, cohort_size tested) {
    const double least = typical_variance(0.5, tested) / typical_variance(0.5, size);
    if (!(variance > 0)) {
        return least;
    }
    const double ratio = variance / typical_variance(auc, size);
    return fmin(tested.positives, tested.negatives) < 3 ? fmax(ratio, least) : ratio;
}

/* The bootstrap takes the scores as given. In simulations the true variance was from one to eight
 * times as large, and no fixed factor covered. The weights here were fitted to those
 * simulations; docs/methods/intervals.md gives the coverage on others. */
static prad_estimate allow_for_training(double auc, double resampled, cohort_size size,
                                        const prad_training_variation *training) {
    const prad_tally reference = prad_ranking_tally(training->reference);
    const double gap = reference.pairs > 0 ? auc - reference.wins / reference.pairs : 0;
    /* Patients who are tested also train one another's models, which ties their errors. */
    const double tied = training_weight * training->disagreement;
    /* A call of 0 or 1 flips at the least change of model, and such flips mostly average out over
     * the repeats. What is left of them is a floor: the draws show no spread in a class so small
     * that no model happened to call any of it right. */
    const double repeats = (double)training->repeats_of_calls;
    const double ratio = repeats > 0 ? fmax(resampled + fmin(tied, resampled / 3), tied / repeats)
                                     : resampled + tied;
    variance_model below = {.size = size, .ratio = ratio};
    /* Where there is signal but models disagree, the one trained on all rows tends to be better. */
    variance_model above = {
        .size = size, .ratio = ratio, .ratio_slope = 12 * training->disagreement};
    /* Models that share nearly all their rows share their luck in choosing features. The reference
     * shares less of it, so the interval stretches that way. */
    (gap > 0 ? &below : &above)->ratio += 0.75 * gap * gap / typical_variance(0.5, size);
    return (prad_estimate){auc, score_bound(auc, 0, &below), score_bound(auc, 1, &above)};
}

prad_status prad_estimate_bootstrap(const prad_runtime *runtime, const prad_ranking *ranking,
                                    const prad_dataset *dataset, const prad_bootstrap *bootstrap,
                                    prad_estimate *estimate) {
    PRAD_SCRATCH(scratch);
    resampling job = {.ranking = ranking,
                      .unit = dataset->patient,
                      .stratum_sizes = {dataset->patients},
                      .seed = bootstrap->seed};
    prad_tally *by_row = NULL;
    PRAD_NEW(&scratch, by_row, dataset->rows);
    prad_ranking_tally_rows(ranking, by_row);
    const cohort_size tested = size_of(dataset, by_row);
    if (bootstrap->is_stratified) {
        PRAD_TRY(stratify(&scratch, dataset, by_row, &job));
    }
    const size_t padded = prad_padded_to_lanes(bootstrap->draws);
    PRAD_NEW(&scratch, job.aucs, padded);
    prad_error unused = {0};
    PRAD_TRY(prad_parallel_for(runtime, NULL, padded / PRAD_MOST_LANES, draw_batch, &job, &unused));
    const size_t count = prad_keep_present(job.aucs, bootstrap->draws, job.aucs);
    const prad_tally total = prad_ranking_tally(ranking);
    const double auc = total.wins / total.pairs;
    if (bootstrap->training != NULL) {
        const cohort_size size = size_of(dataset, NULL);
        const prad_running drawn = prad_running_of(job.aucs, count);
        const double resampled = resampled_ratio(auc, prad_running_variance(&drawn), size, tested);
        *estimate = allow_for_training(auc, resampled, size, bootstrap->training);
    } else {
        const double low = fmin(auc, prad_quantile(job.aucs, count, 0.025));
        const double high = fmax(auc, prad_quantile(job.aucs, count, 0.975));
        *estimate = with_width((prad_estimate){auc, low, high}, tested);
        *estimate = bootstrap->is_stratified ? *estimate : allow_for_few(*estimate, tested);
    }
    return PRAD_OK;
}

prad_status prad_find_sources_of_error(prad_arena *arena, const prad_ranking *ranking,
                                       const prad_dataset *dataset,
                                       const prad_training_variation *training,
                                       prad_sources_of_error *errors) {
    PRAD_SCRATCH(scratch);
    prad_tally *by_row = NULL;
    PRAD_NEW(&scratch, by_row, dataset->rows);
    PRAD_NEW(arena, errors->influences.items, dataset->patients);
    errors->influences.count = dataset->patients;
    prad_ranking_tally_rows(ranking, by_row);
    const prad_tally total = prad_ranking_tally(ranking);
    const double auc = total.wins / total.pairs;
    for (size_t row = 0; row < dataset->rows; row++) {
        errors->influences.items[dataset->patient[row]] += prad_influence_of(by_row[row], total);
    }
    errors->training_variance = training != NULL ? training_weight * training->disagreement *
                                                       typical_variance(auc, size_of(dataset, NULL))
                                                 : 0;
    return PRAD_OK;
}

static bool is_perfect(double auc) {
    return auc == 0 || auc == 1;
}

prad_estimate prad_estimate_difference(const prad_evaluation *first,
                                       const prad_evaluation *second) {
    const double difference = first->estimate.auc - second->estimate.auc;
    const size_t patients = first->errors.influences.count;
    if (patients != second->errors.influences.count || patients < 2) {
        return (prad_estimate){difference, NAN, NAN};
    }
    double variance = first->errors.training_variance + second->errors.training_variance;
    for (size_t patient = 0; patient < patients; patient++) {
        const double pull =
            first->errors.influences.items[patient] - second->errors.influences.items[patient];
        variance += pull * pull * (double)patients / (double)(patients - 1);
    }
    double below = prad_student_critical(0.025, (double)(patients - 1)) * sqrt(variance);
    double above = below;
    /* No patient pulls a perfect AUC, which is uncertain all the same. Newcombe (1998) adds the
     * reaches of two intervals in squares. */
    const prad_estimate *one = &first->estimate;
    const prad_estimate *other = &second->estimate;
    if (variance == 0 || is_perfect(one->auc) || is_perfect(other->auc)) {
        below = fmax(below, hypot(one->auc - one->low, other->high - other->auc));
        above = fmax(above, hypot(one->high - one->auc, other->auc - other->low));
    }
    return (prad_estimate){difference, fmax(-1, difference - below), fmin(1, difference + above)};
}
