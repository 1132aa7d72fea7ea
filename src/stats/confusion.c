#include "stats/confusion.h"

#include <math.h>

static double share_right(double right, double wrong) {
    return right + wrong > 0 ? right / (right + wrong) : NAN;
}

prad_rates prad_rates_of(const prad_confusion *counts) {
    const double sensitivity = share_right(counts->true_positives, counts->false_negatives);
    const double specificity = share_right(counts->true_negatives, counts->false_positives);
    return (prad_rates){
        .accuracy = share_right(counts->true_positives + counts->true_negatives,
                                counts->false_positives + counts->false_negatives),
        .sensitivity = sensitivity,
        .specificity = specificity,
        .informedness = sensitivity + specificity - 1,
        .positive_predictive_value = share_right(counts->true_positives, counts->false_positives),
        .negative_predictive_value = share_right(counts->true_negatives, counts->false_negatives)};
}
