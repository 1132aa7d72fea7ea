#include "learn/linear.h"

#include <math.h>

void prad_linear_scores(const prad_numbers *weights, double intercept, const prad_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        double score = intercept;
        for (size_t column = 0; column < weights->count; column++) {
            const double value = batch->values[column * batch->rows + row];
            score +=
                weights->items[column] *
                (fabs(value) > PRAD_LINEAR_LARGEST ? copysign(PRAD_LINEAR_LARGEST, value) : value);
        }
        batch->scores[row] = score;
    }
}

prad_status prad_linear_check_size(const prad_training *training, const char *learner,
                                   prad_error *error) {
    if (training->largest > 1e15) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "a feature reaches %g, which is too large to learn a weight for. Put the "
                         "step 'scale' before '%s' in the pipeline",
                         training->largest, learner);
    }
    return PRAD_OK;
}
