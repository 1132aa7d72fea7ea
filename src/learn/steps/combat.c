/* ComBat (Johnson, Li and Rabinovic 2007; Fortin et al. 2018) with parametric priors and no
 * covariates. It never sees the label. What it learns is a shift and a stretch for each column at
 * each site. */
#include "learn/sites.h"
#include "learn/step.h"
#include "num/running.h"

#include <float.h>
#include <math.h>

enum {
    MOST_ROUNDS = 200,
    /* A site with fewer patients would lose its lesions' own differences with its mean. */
    FEWEST_PATIENTS = 3
};

typedef struct combat_learned {
    prad_numbers shifts; /* At [column * sites + site]. */
    prad_numbers stretches;
    prad_texts sites; /* None if it stands by. */
} combat_learned;

/* One column at one site. Once standardised, it is in units of the pooled spread. */
typedef prad_running cell;

typedef struct pooled {
    double mean;
    double spread; /* 0 for a column that is left alone. */
} pooled;

typedef struct harmoniser {
    const prad_training *training;
    prad_training_sites sites;
    size_t *patients; /* Of each site. */
    cell *cells;      /* At [column * sites + site]. */
    pooled *columns;
    combat_learned *learned;
    double largest; /* Of the adjusted values. */
} harmoniser;

static pooled pool(cell *cells, size_t sites) {
    cell all = {0};
    for (size_t site = 0; site < sites; site++) {
        all.count += cells[site].count;
        all.mean += cells[site].count * cells[site].mean;
        all.squares += cells[site].squares;
    }
    const pooled found = {all.mean / all.count, sqrt(all.squares / all.count)};
    if (!(found.spread > PRAD_ROUNDING_SHARE * fabs(found.mean) && found.spread < DBL_MAX)) {
        return (pooled){0};
    }
    for (size_t site = 0; site < sites; site++) {
        cells[site].mean = (cells[site].mean - found.mean) / found.spread;
        cells[site].squares /= found.spread * found.spread;
    }
    return found;
}

static void measure_column(void *state, size_t column, double *values, size_t rows) {
    const harmoniser *job = state;
    cell *cells = job->cells + column * job->sites.count;
    if (prad_training_is_covariate(job->training, column)) {
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        const size_t site = job->sites.of_row[row];
        if (job->patients[site] >= FEWEST_PATIENTS) {
            prad_running_add(&cells[site], values[row]);
        }
    }
    job->columns[column] = pool(cells, job->sites.count);
}

/* NULL if the site has too few values of the column, or the column is left alone. */
static const cell *usable_cell(const harmoniser *job, size_t column, size_t site) {
    const cell *own = &job->cells[column * job->sites.count + site];
    return job->columns[column].spread > 0 && own->count >= 2 ? own : NULL;
}

/* A constant column counts as one of the usual variance, as in neuroCombat. */
static double variance_in(const cell *own) {
    return own->squares > 0 ? prad_running_variance(own) : 1;
}

/* How the means and the variances of a site's columns are distributed. */
typedef struct priors {
    prad_running means;
    prad_running variances;
} priors;

static priors priors_of(const harmoniser *job, size_t site) {
    priors found = {0};
    for (size_t column = 0; column < job->training->columns; column++) {
        const cell *own = usable_cell(job, column, site);
        if (own != NULL) {
            prad_running_add(&found.means, own->mean);
            prad_running_add(&found.variances, variance_in(own));
        }
    }
    return found;
}

/* The posterior mean and spread of a column at a site. The inverse gamma prior's shape and scale
 * are multiplied through by its variance, which may be 0. */
static pooled shrink(const cell *own, const priors *prior) {
    if (prior->means.count < 2) {
        return (pooled){own->mean, sqrt(variance_in(own))};
    }
    const double mean_scatter = prad_running_variance(&prior->means);
    const double scatter = prad_running_variance(&prior->variances);
    const double typical = prior->variances.mean;
    const double strength = scatter + typical * typical;
    double variance = variance_in(own);
    double mean = own->mean;
    double change = INFINITY;
    for (int round = 0; round < MOST_ROUNDS && change > 1e-12 * variance; round++) {
        const double trust = mean_scatter * own->count;
        mean = (trust * own->mean + variance * prior->means.mean) / (trust + variance);
        const double squares = own->squares + own->count * (own->mean - mean) * (own->mean - mean);
        const double next =
            (scatter * squares / 2 + typical * strength) / (scatter * own->count / 2 + strength);
        change = fabs(next - variance);
        variance = next;
    }
    return (pooled){mean, sqrt(variance)};
}

static void learn_site(const harmoniser *job, size_t site) {
    const priors prior = priors_of(job, site);
    for (size_t column = 0; column < job->training->columns; column++) {
        const cell *own = usable_cell(job, column, site);
        const pooled all = job->columns[column];
        const pooled effect = own != NULL ? shrink(own, &prior) : (pooled){0, 1};
        const double stretch = 1 / effect.spread;
        const double shift = all.mean - stretch * (all.mean + all.spread * effect.mean);
        job->learned->stretches.items[column * job->sites.count + site] =
            isfinite(shift) ? stretch : 1;
        job->learned->shifts.items[column * job->sites.count + site] = isfinite(shift) ? shift : 0;
    }
}

static double adjusted(const combat_learned *learned, size_t column, size_t site, double value) {
    const size_t place = column * learned->sites.count + site;
    const double moved = value * learned->stretches.items[place] + learned->shifts.items[place];
    return isinf(moved) ? copysign(DBL_MAX, moved) : moved;
}

static void adjust_column(void *state, size_t column, double *values, size_t rows) {
    harmoniser *job = state;
    for (size_t row = 0; row < rows; row++) {
        values[row] = adjusted(job->learned, column, job->sites.of_row[row], values[row]);
        job->largest = fabs(values[row]) > job->largest ? fabs(values[row]) : job->largest;
    }
}

/* Sets the patients of each site, and `large` to the number of sites that have enough. */
static prad_status count_patients(prad_arena *arena, harmoniser *job, size_t *large) {
    size_t *last_counted = NULL; /* From 1. */
    PRAD_NEW(arena, last_counted, job->sites.count);
    PRAD_NEW(arena, job->patients, job->sites.count);
    for (size_t row = 0; row < job->training->rows; row++) {
        const size_t site = job->sites.of_row[row];
        if (last_counted[site] != job->training->patient[row] + 1) {
            last_counted[site] = job->training->patient[row] + 1;
            *large += ++job->patients[site] == FEWEST_PATIENTS;
        }
    }
    return PRAD_OK;
}

static prad_status fit(prad_arena *arena, const prad_fit_context *context, prad_training *training,
                       prad_fitted_step *fitted, prad_error *error) {
    (void)context;
    (void)error;
    PRAD_SCRATCH(scratch);
    combat_learned *learned = fitted->learned;
    harmoniser job = {.training = training, .learned = learned};
    size_t large = 0;
    PRAD_TRY(prad_training_sites_of(arena, training, &job.sites));
    PRAD_TRY(count_patients(&scratch, &job, &large));
    if (job.sites.count > 1 && large < job.sites.count) {
        fitted->departure = "a site with fewer than three patients was not harmonised";
    }
    if (large < 2) {
        return PRAD_OK;
    }
    learned->sites = job.sites.names;
    learned->shifts.count = learned->stretches.count = training->columns * job.sites.count;
    PRAD_NEW_UNSET(arena, learned->shifts.items, learned->shifts.count);
    PRAD_NEW_UNSET(arena, learned->stretches.items, learned->shifts.count);
    PRAD_NEW(&scratch, job.cells, learned->shifts.count);
    PRAD_NEW(&scratch, job.columns, training->columns);
    PRAD_TRY(prad_training_rewrite(training, measure_column, &job));
    for (size_t site = 0; site < job.sites.count; site++) {
        learn_site(&job, site);
    }
    PRAD_TRY(prad_training_rewrite(training, adjust_column, &job));
    training->largest = job.largest;
    return PRAD_OK;
}

static size_t count_sites(const void *learned) {
    return ((const combat_learned *)learned)->sites.count;
}

static void apply(const void *learned, const prad_batch *batch) {
    const combat_learned *model = learned;
    const size_t sites = model->sites.count;
    for (size_t row = 0; row < batch->rows; row++) {
        const size_t site = prad_site_find(&model->sites, prad_batch_site(batch, row));
        for (size_t column = 0; site < sites && column < model->shifts.count / sites; column++) {
            double *value = &batch->values[column * batch->rows + row];
            *value = adjusted(model, column, site, *value);
        }
    }
}

static double site_intercept(const void *learned, const char *site) {
    const prad_texts *names = &((const combat_learned *)learned)->sites;
    return names->count > 0 && prad_site_find(names, site) == names->count ? NAN : 0;
}

static const char *describe(prad_arena *arena, const void *settings, const void *learned) {
    (void)settings;
    if (count_sites(learned) == 0) {
        return "No harmonisation is needed or possible, as there are not two sites with three "
               "patients each.";
    }
    return prad_arena_format(
        arena,
        "ComBat, fitted on the training rows without their labels, removes each "
        "image feature's differences in mean and spread between the %zu sites. "
        "Rows of any other site are left as they are.",
        count_sites(learned));
}

static const prad_setting learned_table[] = {
    {PRAD_FIELD(combat_learned, shifts, NUMBERS)},
    {PRAD_FIELD(combat_learned, stretches, NUMBERS)},
    {PRAD_FIELD(combat_learned, sites, TEXTS)},
    {0},
};

const prad_step prad_combat_step = {
    .component = {.name = "combat", .help = "Harmonises the features of several sites."},
    .learned = {.name = "combat", .settings = learned_table, .size = sizeof(combat_learned)},
    .column_lists = 2,
    .numbers_per_column = count_sites,
    .bends_columns = true,
    .fit = fit,
    .apply = apply,
    .describe = describe,
    .site_intercept = site_intercept,
};
