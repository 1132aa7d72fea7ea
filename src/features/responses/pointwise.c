/* PyRadiomics' functions of each value. Each keeps the whole image's greatest magnitude. */
#include "features/responses/shared.h"

#include "kernels/matrix.h"

#include <math.h>

/* Rounding can decide a grey level, so each formula keeps PyRadiomics' order of operations. */
typedef void (*mapping)(double greatest, size_t count, double *values);

static void square(double greatest, size_t count, double *values) {
    const double scale = 1 / sqrt(greatest);
    for (size_t index = 0; index < count; index++) {
        values[index] = (scale * values[index]) * (scale * values[index]);
    }
}

static void square_root(double greatest, size_t count, double *values) {
    for (size_t index = 0; index < count; index++) {
        values[index] = copysign(sqrt(fabs(values[index]) * greatest), values[index]);
    }
}

static void logarithm(double greatest, size_t count, double *values) {
    const double scale = greatest / log(greatest + 1);
    for (size_t index = 0; index < count; index++) {
        values[index] = copysign(log(fabs(values[index]) + 1), values[index]) * scale;
    }
}

static void exponential(double greatest, size_t count, double *values) {
    const double scale = log(greatest) / greatest;
    for (size_t index = 0; index < count; index++) {
        values[index] = exp(scale * values[index]);
    }
}

static prad_status apply(const prad_filter_job *job, mapping map) {
    const size_t count = prad_box_count(&job->image->box);
    const size_t whole = count - count % PRAD_MOST_LANES;
    double greatest = prad_matrix_kernels_for(job->isa)->largest(job->image->values, whole);
    for (size_t index = whole; index < count; index++) {
        greatest = fmax(greatest, fabs(job->image->values[index]));
    }
    if (greatest == 0) {
        *job->reason = "the image is all zeros, so the filter has no scale";
        return PRAD_OK;
    }
    prad_patch response;
    PRAD_TRY(prad_patch_pad(job->scratch, job->image, PRAD_BORDER_ZERO, &job->box, &response));
    map(greatest, prad_box_count(&job->box), response.values);
    return job->deliver(job, 0, &response);
}

#define POINTWISE_FILTER(function, its_stem, what)                                                 \
    static prad_status apply_##function(const prad_filter_job *job) {                              \
        return apply(job, function);                                                               \
    }                                                                                              \
    const prad_filter prad_##function##_filter = {                                                 \
        .component = {.name = #function, .help = what ", scaled as in PyRadiomics"},               \
        .stem = (its_stem),                                                                        \
        .reach = prad_filter_reads_all,                                                            \
        .apply = apply_##function}

POINTWISE_FILTER(square, "square", "The square");
POINTWISE_FILTER(square_root, "squareroot", "The signed square root");
POINTWISE_FILTER(logarithm, "logarithm", "The signed logarithm");
POINTWISE_FILTER(exponential, "exponential", "The exponential");
