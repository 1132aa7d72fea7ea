#include "features/level_counts.h"

#include <math.h>
#include <string.h>

prad_status prad_job_values(const prad_region_job *job, prad_numbers *values) {
    prad_region roomy = *job->region;
    roomy.count += PRAD_MOST_LANES;
    PRAD_TRY(prad_region_values(job->scratch, &roomy, job->patch, values));
    memset(values->items + values->count, 0, PRAD_MOST_LANES * sizeof *values->items);
    return PRAD_OK;
}

prad_status prad_count_levels(const prad_region_job *job, const prad_grey_request *request,
                              const prad_numbers *values, prad_level_counts *counts) {
    PRAD_SCRATCH(scratch);
    prad_grey_levels levels;
    PRAD_TRY(prad_discretise(&scratch, job, request, values, &levels));
    *counts = (prad_level_counts){.highest = levels.highest, .total = values->count};
    PRAD_NEW(job->scratch, counts->items, (size_t)levels.highest + 1);
    for (size_t index = 0; index < values->count; index++) {
        counts->items[levels.items[index]]++;
    }
    return PRAD_OK;
}

double prad_level_entropy(const prad_level_counts *counts) {
    double sum = 0;
    for (int level = 1; level <= counts->highest; level++) {
        const double share = (double)counts->items[level] / (double)counts->total;
        sum -= share > 0 ? share * log2(share) : 0;
    }
    return sum;
}

double prad_level_uniformity(const prad_level_counts *counts) {
    double sum = 0;
    for (int level = 1; level <= counts->highest; level++) {
        const double share = (double)counts->items[level] / (double)counts->total;
        sum += share * share;
    }
    return sum;
}
