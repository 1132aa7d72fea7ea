#include "learn/units.h"

#include "num/clamp.h"
#include "num/order.h"

#include <math.h>

prad_status prad_units_of(prad_arena *arena, const prad_training *training, bool grouped,
                          prad_units *units) {
    *units = (prad_units){0};
    PRAD_NEW(arena, units->first_row, training->rows + 1);
    PRAD_NEW(arena, units->positives, training->rows);
    for (size_t row = 0; row < training->rows;) {
        const size_t first = row;
        size_t positives = 0;
        do {
            positives += training->positive[row++];
        } while (grouped && row < training->rows &&
                 training->patient[row] == training->patient[first]);
        units->positives[units->count] = positives;
        units->first_row[++units->count] = row;
        units->with_positive += positives > 0;
        units->with_negative += positives < row - first;
    }
    return PRAD_OK;
}

size_t prad_units_most_folds(const prad_units *units, size_t asked) {
    const size_t fewer =
        units->with_positive < units->with_negative ? units->with_positive : units->with_negative;
    return fewer < asked ? fewer : asked;
}

/* Units of both classes come between the positive and the negative ones. So the units that have
 * either class are adjacent, and dealing them in turn gives that class to every fold. */
static size_t kind_of(const prad_units *units, size_t unit) {
    const size_t size = units->first_row[unit + 1] - units->first_row[unit];
    return (units->positives[unit] < size) + (units->positives[unit] == 0);
}

static double stratum_of(const prad_units *units, const prad_training *training, size_t unit) {
    const size_t size = units->first_row[unit + 1] - units->first_row[unit];
    const size_t site = training->site[units->first_row[unit]];
    return (double)((kind_of(units, unit) * training->sites + site) * (training->rows + 1) + size);
}

/* The units by stratum, and at random within each. */
static prad_status line_up(prad_arena *arena, const prad_units *units,
                           const prad_training *training, prad_random *random, size_t **line) {
    size_t *shuffled = NULL;
    double *strata = NULL;
    PRAD_NEW(arena, shuffled, units->count);
    PRAD_NEW(arena, *line, units->count);
    PRAD_NEW(arena, strata, units->count);
    for (size_t unit = 0; unit < units->count; unit++) {
        shuffled[unit] = unit;
    }
    prad_random_shuffle(random, shuffled, units->count);
    for (size_t index = 0; index < units->count; index++) {
        strata[index] = stratum_of(units, training, shuffled[index]);
    }
    PRAD_TRY(prad_sort_order(strata, units->count, *line));
    for (size_t turn = 0; turn < units->count; turn++) {
        (*line)[turn] = shuffled[(*line)[turn]];
    }
    return PRAD_OK;
}

static void place(const prad_units *units, size_t unit, size_t number, size_t *fold) {
    for (size_t row = units->first_row[unit]; row < units->first_row[unit + 1]; row++) {
        fold[row] = number;
    }
}

prad_status prad_units_deal(const prad_units *units, const prad_training *training, size_t folds,
                            prad_random *random, size_t *fold) {
    PRAD_SCRATCH(scratch);
    size_t *line = NULL;
    PRAD_TRY(line_up(&scratch, units, training, random, &line));
    size_t next = 0;
    for (size_t turn = 0; turn < units->count; turn++) {
        place(units, line[turn], next, fold);
        next = next + 1 < folds ? next + 1 : 0;
    }
    return PRAD_OK;
}

size_t prad_rows_of_fold(const size_t *fold, size_t rows, size_t wanted, size_t *listed) {
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        listed[count] = row;
        count += fold[row] == wanted;
    }
    return count;
}

prad_status prad_units_draw(const prad_units *units, const prad_training *training, double share,
                            prad_random *random, size_t *fold) {
    PRAD_SCRATCH(scratch);
    size_t *line = NULL;
    PRAD_TRY(line_up(&scratch, units, training, random, &line));
    for (size_t first = 0, count = 0; first < units->count; first += count) {
        count = 1;
        while (first + count < units->count &&
               kind_of(units, line[first + count]) == kind_of(units, line[first])) {
            count++;
        }
        const size_t drawn =
            (size_t)prad_clamp(round(share * (double)count), 1, (double)(count - 1));
        /* Evenly spaced along the line, so that each stratum gives its share. */
        const size_t start = prad_random_below(random, count);
        for (size_t turn = 0; turn < count; turn++) {
            place(units, line[first + turn], (start + turn * drawn) % count >= drawn, fold);
        }
    }
    return PRAD_OK;
}
