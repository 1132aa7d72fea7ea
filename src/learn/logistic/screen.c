#include "learn/logistic/screen.h"

#include "num/order.h"

#include <math.h>
#include <string.h>

enum {
    FEATURES_AT_ONCE = 64,
    FEWEST_ADMITTED = 96
};

/* A gradient of 1 earns a weight. Admitting those that come close saves passes. */
static const double close_enough = 0.9;

static void admit(prad_logistic_screen *screen, size_t feature) {
    double *column = prad_matrix_line(&screen->columns, screen->columns.count);
    prad_logistic_copy_column(screen->batch, feature, column);
    screen->squares += screen->batch->matrix->dot(column, column, screen->columns.length);
    screen->feature[screen->columns.count++] = feature;
    screen->admitted[feature] = true;
}

prad_status prad_logistic_screen_new(prad_arena *arena, const prad_logistic_batch *batch,
                                     prad_logistic_screen *screen) {
    const size_t features = batch->problem->features;
    const size_t length = batch->scores.length;
    *screen = (prad_logistic_screen){.batch = batch, .columns = {NULL, 0, length, length}};
    PRAD_NEW_UNSET(arena, screen->columns.values, (features + 1) * length);
    PRAD_NEW_UNSET(arena, screen->feature, features + 1);
    PRAD_NEW(arena, screen->admitted, features + 1);
    PRAD_NEW(arena, screen->steepness, features);
    PRAD_NEW_UNSET(arena, screen->scratch, features);
    admit(screen, features);
    for (size_t feature = 0; features <= FEWEST_ADMITTED && feature < features; feature++) {
        admit(screen, feature);
    }
    return PRAD_OK;
}

void prad_logistic_screen_measure(prad_logistic_screen *screen) {
    const prad_matrix slopes = prad_matrix_lines(&screen->batch->slopes, 0, screen->batch->count);
    const size_t features = screen->batch->problem->features;
    if (screen->columns.count > features) {
        return;
    }
    const double per_cost = 1 / screen->batch->cost;
    for (size_t first = 0; first < features; first += FEATURES_AT_ONCE) {
        const size_t count =
            features - first < FEATURES_AT_ONCE ? features - first : FEATURES_AT_ONCE;
        double gradients[PRAD_LOGISTIC_MOST_FITS * FEATURES_AT_ONCE];
        double largest[FEATURES_AT_ONCE] = {0};
        prad_logistic_dot_features(screen->batch, &slopes, first, count, gradients);
        for (size_t line = 0; line < slopes.count; line++) {
            for (size_t index = 0; index < count; index++) {
                const double size = fabs(gradients[line * count + index]);
                largest[index] = size > largest[index] ? size : largest[index];
            }
        }
        for (size_t index = 0; index < count; index++) {
            screen->steepness[first + index] = largest[index] * per_cost;
        }
    }
}

double prad_logistic_cutoff(double *values, size_t count, size_t wanted) {
    return count <= wanted ? 0 : prad_quantile(values, count, 1 - (double)wanted / (double)count);
}

bool prad_logistic_screen_admit(prad_logistic_screen *screen, double cost) {
    const size_t features = screen->batch->problem->features;
    const double least = close_enough / cost;
    size_t count = 0;
    for (size_t feature = 0; feature < features; feature++) {
        screen->scratch[count] = screen->steepness[feature];
        count += (screen->steepness[feature] > least) & !screen->admitted[feature];
    }
    bool needed = false;
    for (size_t index = 0; index < count && !needed; index++) {
        needed = screen->scratch[index] * cost > 1;
    }
    if (!needed) {
        return false;
    }
    const size_t wanted = FEWEST_ADMITTED + screen->columns.count / 4;
    const double cutoff = prad_logistic_cutoff(screen->scratch, count, wanted);
    for (size_t feature = 0; feature < features; feature++) {
        const double steepness = screen->steepness[feature];
        if (steepness >= cutoff && steepness > least && !screen->admitted[feature]) {
            admit(screen, feature);
        }
    }
    return true;
}
