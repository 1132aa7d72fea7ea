#include "learn/calibration.h"

#include "learn/linear.h"
#include "num/clamp.h"
#include "num/odds.h"
#include "num/order.h"

enum {
    MOST_STEPS = 60
};

/* The prior of the slope b of standardised scores is b^lift * exp(-b² / (2 variance)). It keeps the
 * slope above 0 on noise, and finite where the scores part the classes. */
static const double slope_lift = 0.5;
static const double slope_variance = 25;
/* That of a site's intercept is normal, so a small site stays near the others. */
static const double site_variance = 1;
/* A site's mean score is drawn to the common one as if by so many more rows. */
static const double borrowed_rows = 2;

/* The gradient and the curvature of the log-likelihood, over the rows of one site. */
typedef struct site_sums {
    double pull;
    double weight;
    double weighted_score;
} site_sums;

struct prad_calibrator {
    const prad_training *training;
    prad_training_sites sites;
    double prevalence;
    double *site_rows;
    double *centres; /* By site, from `mean`. */
    double *site_intercepts;
    site_sums *sums;
    double *standard; /* By row: the score less its centre, over the spread. */
    double mean;
    double spread;
    double slope;
    double intercept;
};

prad_status prad_calibrator_new(prad_arena *arena, const prad_training *training,
                                prad_calibrator **calibrator) {
    prad_calibrator *made = NULL;
    PRAD_NEW(arena, made, 1);
    *calibrator = made;
    made->training = training;
    PRAD_TRY(prad_training_sites_of(arena, training, &made->sites));
    PRAD_NEW(arena, made->site_rows, made->sites.count);
    PRAD_NEW(arena, made->centres, made->sites.count);
    PRAD_NEW(arena, made->site_intercepts, made->sites.count);
    PRAD_NEW(arena, made->sums, made->sites.count);
    PRAD_NEW(arena, made->standard, training->rows);
    double positives = 0;
    for (size_t row = 0; row < training->rows; row++) {
        made->site_rows[made->sites.of_row[row]]++;
        positives += training->positive[row];
    }
    made->prevalence = (positives + 0.5) / ((double)training->rows + 1);
    return PRAD_OK;
}

static void standardise(prad_calibrator *job, const double *scores) {
    const size_t rows = job->training->rows;
    job->mean = 0;
    for (size_t row = 0; row < rows; row++) {
        job->mean += scores[row] / (double)rows;
    }
    for (size_t site = 0; site < job->sites.count; site++) {
        job->centres[site] = 0;
    }
    for (size_t row = 0; job->sites.count > 1 && row < rows; row++) {
        const size_t site = job->sites.of_row[row];
        job->centres[site] += (scores[row] - job->mean) / (job->site_rows[site] + borrowed_rows);
    }
    double squares = 0;
    for (size_t row = 0; row < rows; row++) {
        job->standard[row] = scores[row] - job->mean - job->centres[job->sites.of_row[row]];
        squares += job->standard[row] * job->standard[row];
    }
    const double spread = sqrt(squares / (double)rows);
    job->spread = spread > 1e-9 ? spread : 0;
    for (size_t row = 0; row < rows; row++) {
        job->standard[row] = job->spread > 0 ? job->standard[row] / spread : 0;
    }
}

static double log_odds_at(const prad_calibrator *job, size_t row) {
    return job->intercept + job->slope * job->standard[row] +
           job->site_intercepts[job->sites.of_row[row]];
}

/* Newton's equations for the intercept and the slope. */
typedef struct equations {
    site_sums intercept;
    double slope_pull;
    double slope_weight;
} equations;

/* Each site's own unknown is eliminated from them. */
static equations gather(prad_calibrator *job) {
    const double slope = job->slope;
    equations both = {.slope_pull = slope_lift / slope - slope / slope_variance,
                      .slope_weight = slope_lift / (slope * slope) + 1 / slope_variance};
    for (size_t site = 0; site < job->sites.count; site++) {
        job->sums[site] = (site_sums){0};
    }
    for (size_t row = 0; row < job->training->rows; row++) {
        const double chance = prad_probability_of(log_odds_at(job, row));
        const double pull = job->training->positive[row] - chance;
        const double weight = chance * (1 - chance) + 1e-9;
        site_sums *sums = &job->sums[job->sites.of_row[row]];
        sums->pull += pull;
        sums->weight += weight;
        sums->weighted_score += weight * job->standard[row];
        both.slope_pull += pull * job->standard[row];
        both.slope_weight += weight * job->standard[row] * job->standard[row];
    }
    for (size_t site = 0; site < job->sites.count; site++) {
        const site_sums *sums = &job->sums[site];
        const double freedom = job->sites.count > 1 ? 1 / (sums->weight + 1 / site_variance) : 0;
        const double own = freedom * (sums->pull - job->site_intercepts[site] / site_variance);
        both.intercept.pull += sums->pull - sums->weight * own;
        both.intercept.weight += sums->weight * (1 - freedom * sums->weight);
        both.intercept.weighted_score += sums->weighted_score * (1 - freedom * sums->weight);
        both.slope_pull -= sums->weighted_score * own;
        both.slope_weight -= freedom * sums->weighted_score * sums->weighted_score;
    }
    return both;
}

static double site_move(const prad_calibrator *job, size_t site, double intercept, double slope) {
    const site_sums *sums = &job->sums[site];
    return job->sites.count > 1 ? (sums->pull - job->site_intercepts[site] / site_variance -
                                   sums->weight * intercept - sums->weighted_score * slope) /
                                      (sums->weight + 1 / site_variance)
                                : 0;
}

/* Returns the length of the full step, which is shortened where it could overshoot. */
static double take_step(prad_calibrator *job) {
    const equations both = gather(job);
    const double cross = both.intercept.weighted_score;
    const double determinant = both.intercept.weight * both.slope_weight - cross * cross;
    const double intercept =
        (both.intercept.pull * both.slope_weight - cross * both.slope_pull) / determinant;
    const double slope =
        (both.slope_pull * both.intercept.weight - cross * both.intercept.pull) / determinant;
    double length = fmax(fabs(intercept), fabs(slope));
    for (size_t site = 0; site < job->sites.count; site++) {
        length = fmax(length, fabs(site_move(job, site, intercept, slope)));
    }
    const double share = 1 / fmax(fmax(1, length), -1.5 * slope / job->slope);
    for (size_t site = 0; site < job->sites.count; site++) {
        job->site_intercepts[site] += share * site_move(job, site, intercept, slope);
    }
    job->intercept += share * intercept;
    job->slope += share * slope;
    return length;
}

prad_evidence prad_calibrator_fit(prad_calibrator *calibrator, const double *scores) {
    standardise(calibrator, scores);
    calibrator->slope = 0.5;
    calibrator->intercept = prad_log_odds_of(calibrator->prevalence);
    for (size_t site = 0; site < calibrator->sites.count; site++) {
        calibrator->site_intercepts[site] = 0;
    }
    double length = INFINITY;
    for (int step = 0; step < MOST_STEPS && length > 1e-3; step++) {
        length = take_step(calibrator);
    }
    prad_evidence evidence = {.spread = calibrator->spread};
    for (size_t row = 0; row < calibrator->training->rows; row++) {
        const double odds = log_odds_at(calibrator, row);
        const double miss = calibrator->training->positive[row] ? -odds : odds;
        evidence.log_likelihood -= miss > 30 ? miss : log(1 + exp(miss));
    }
    return evidence;
}

/* It uses up the standardised scores. */
static double find_threshold(prad_calibrator *job, double sensitivity) {
    double chances = 0;
    size_t positives = 0;
    for (size_t row = 0; row < job->training->rows; row++) {
        const double score = job->intercept + job->slope * job->standard[row];
        chances += prad_probability_of(score);
        job->standard[positives] = score;
        positives += job->training->positive[row];
    }
    if (sensitivity > 0 && positives > 0) {
        /* A new positive row falls below the k-th lowest of n with the chance k / (n + 1). */
        const double position = (1 - sensitivity) * (double)(positives + 1) - 1;
        return prad_select(job->standard, positives,
                           prad_clamp(position, 0, (double)(positives - 1)));
    }
    return prad_log_odds_of(prad_clamp(chances / (double)job->training->rows, 1e-9, 1 - 1e-9));
}

prad_learned_calibration prad_calibrator_finish(prad_calibrator *calibrator, double sensitivity) {
    /* The final model may vary where those of the inner folds hardly did. */
    const double slope =
        calibrator->spread > 0 ? calibrator->slope / fmax(calibrator->spread, 0.3) : 1;
    const size_t sites = calibrator->sites.names.count;
    for (size_t site = 0; site < sites; site++) {
        calibrator->centres[site] *= -slope;
    }
    return (prad_learned_calibration){.slope = slope,
                                      .intercept = calibrator->intercept - slope * calibrator->mean,
                                      .threshold = find_threshold(calibrator, sensitivity),
                                      .sites = calibrator->sites.names,
                                      .site_shifts = {sites, calibrator->centres},
                                      .site_intercepts = {sites, calibrator->site_intercepts}};
}

double prad_calibrated_score(const prad_learned_calibration *calibration, double score,
                             const char *site) {
    const size_t place = prad_site_find(&calibration->sites, site);
    return calibration->intercept + calibration->slope * score +
           (place < calibration->sites.count ? calibration->site_shifts.items[place] : 0);
}

double prad_calibration_site_intercept(const prad_learned_calibration *calibration,
                                       const char *site) {
    const size_t place = prad_site_find(&calibration->sites, site);
    if (place < calibration->sites.count) {
        return calibration->site_intercepts.items[place];
    }
    return calibration->sites.count > 0 ? NAN : 0;
}

static prad_status check(const void *learned, prad_error *error) {
    const prad_learned_calibration *calibration = learned;
    const size_t sites = calibration->sites.count;
    return calibration->site_shifts.count == sites && calibration->site_intercepts.count == sites
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                           "each of %zu sites needs a shift and an intercept", sites);
}

static const prad_setting table[] = {
    {PRAD_FIELD(prad_learned_calibration, slope, NUMBER), .maximum = 1e6},
    {PRAD_FIELD(prad_learned_calibration, intercept, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(prad_learned_calibration, threshold, NUMBER), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(prad_learned_calibration, sites, TEXTS)},
    {PRAD_FIELD(prad_learned_calibration, site_shifts, NUMBERS), PRAD_LINEAR_LIMITS},
    {PRAD_FIELD(prad_learned_calibration, site_intercepts, NUMBERS), PRAD_LINEAR_LIMITS},
    {0},
};

const prad_component prad_calibration_layout = {.name = "calibration",
                                                .settings = table,
                                                .size = sizeof(prad_learned_calibration),
                                                .check = check};
