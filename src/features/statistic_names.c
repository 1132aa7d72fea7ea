#include "features/statistic_names.h"

#include <stdlib.h>
#include <string.h>

static const prad_setting convention_table[] = {
    {PRAD_FIELD(prad_conventions, divisor, CHOICE), .fallback = "population",
     .choices = (const char *const[]){"population", "sample", NULL},
     .help = "Of the variance: n for population, n - 1 for sample"},
    {PRAD_FIELD(prad_conventions, percentiles, CHOICE), .fallback = "linear",
     .choices = (const char *const[]){"linear", "hazen", NULL},
     .help = "How percentiles lie between values: linear as in NumPy, or hazen as in MATLAB"},
    {PRAD_FIELD(prad_conventions, kurtosis, CHOICE), .fallback = "excess",
     .choices = (const char *const[]){"excess", "pearson", NULL},
     .help = "A normal distribution has 0 as excess and 3 as pearson"},
    {PRAD_FIELD(prad_conventions, bins, INTEGER), .fallback = "32", .minimum = 2, .maximum = 65536,
     .help = "The equal bins of entropy and uniformity"},
    {0},
};

const prad_component prad_conventions_section = {.settings = convention_table,
                                                 .size = sizeof(prad_conventions)};

static const struct {
    const char *full;
    const char *brief;
} spellings[PRAD_STATISTIC_PERCENTILE] = {
    [PRAD_STATISTIC_MEAN] = {.full = "mean"},
    [PRAD_STATISTIC_MEDIAN] = {"median", "m"},
    [PRAD_STATISTIC_KURTOSIS] = {"kurtosis", "k"},
    [PRAD_STATISTIC_SKEWNESS] = {"skewness", "s"},
    [PRAD_STATISTIC_ENTROPY] = {"entropy", "e"},
    [PRAD_STATISTIC_UNIFORMITY] = {"uniformity", "u"},
    [PRAD_STATISTIC_IQR] = {.full = "iqr"},
    [PRAD_STATISTIC_VARIATION] = {.full = "cv"},
    [PRAD_STATISTIC_DEVIATION] = {.full = "sd"},
    [PRAD_STATISTIC_MEDIAN_DEVIATION] = {.full = "mad"},
    [PRAD_STATISTIC_TOP_MEAN] = {"top_mean", "mean90"},
    [PRAD_STATISTIC_TOP_MEDIAN] = {"top_median", "m90"},
    [PRAD_STATISTIC_VARIANCE] = {.full = "variance"},
    [PRAD_STATISTIC_MINIMUM] = {.full = "minimum"},
    [PRAD_STATISTIC_MAXIMUM] = {.full = "maximum"},
    [PRAD_STATISTIC_RANGE] = {.full = "range"},
    [PRAD_STATISTIC_COUNT] = {.full = "count"},
    [PRAD_STATISTIC_ENERGY] = {.full = "energy"},
    [PRAD_STATISTIC_ROOT_MEAN_SQUARE] = {.full = "rms"},
    [PRAD_STATISTIC_MEAN_DEVIATION] = {.full = "mean_deviation"},
    [PRAD_STATISTIC_ROBUST_DEVIATION] = {.full = "robust_deviation"},
};

bool prad_statistic_parse(const char *text, prad_statistic *statistic) {
    for (prad_statistic_kind kind = 0; kind < PRAD_STATISTIC_PERCENTILE; kind++) {
        const char *brief = spellings[kind].brief;
        if (strcmp(text, spellings[kind].full) == 0 ||
            (brief != NULL && strcmp(text, brief) == 0)) {
            *statistic = (prad_statistic){.kind = kind};
            return true;
        }
    }
    const size_t digits = *text == 'p' ? strspn(text + 1, "0123456789") : 0;
    if (digits == 0 || digits > 3 || text[1 + digits] != '\0') {
        return false;
    }
    *statistic = (prad_statistic){PRAD_STATISTIC_PERCENTILE, (int)strtol(text + 1, NULL, 10)};
    return statistic->percent <= 100;
}

prad_status prad_statistic_refuse(const char *text, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_texts names = {0};
    for (prad_statistic_kind kind = 0; kind < PRAD_STATISTIC_PERCENTILE; kind++) {
        PRAD_TRY(prad_texts_add(&scratch, &names, spellings[kind].full));
    }
    return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                     "'%s' is not a statistic. Choose a percentile from p0 to p100, or from %s",
                     text, prad_texts_join(&scratch, &names, names.count));
}
