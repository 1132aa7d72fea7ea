#include "learn/training.h"

#include <math.h>
#include <string.h>

prad_status prad_training_of(prad_arena *arena, const prad_dataset *dataset,
                             prad_workspace *workspace, prad_training *training) {
    size_t *feature = NULL;
    bool *has_gaps = NULL;
    PRAD_NEW(arena, feature, dataset->features);
    PRAD_NEW(arena, has_gaps, dataset->features);
    bool any_gaps = false;
    double largest = 0;
    for (size_t column = 0; column < dataset->features; column++) {
        feature[column] = column;
        for (size_t row = 0; row < dataset->rows; row++) {
            const double size = fabs(dataset->values[column * dataset->rows + row]);
            if (!(size <= largest)) {
                has_gaps[column] |= isnan(size) != 0;
                largest = fmax(largest, size);
            }
        }
        any_gaps |= has_gaps[column];
    }
    *training = (prad_training){.dataset = dataset,
                                .rows = dataset->rows,
                                .positive = dataset->positive,
                                .patient = dataset->patient,
                                .sites = dataset->sites,
                                .site = dataset->site,
                                .lesion = dataset->lesion,
                                .scans = dataset->scans,
                                .scan = dataset->scan,
                                .grade = dataset->grade,
                                .weight = dataset->weight,
                                .columns = dataset->features,
                                .feature = feature,
                                .has_gaps = any_gaps ? has_gaps : NULL,
                                .largest = largest,
                                .stored = dataset->values,
                                .stored_rows = dataset->rows,
                                .workspace = workspace};
    return PRAD_OK;
}

/* Replaces a list, where NULL stands for 0, 1, 2 and so on, with its `chosen` items. */
static prad_status choose(prad_arena *arena, const size_t **list, const size_t *chosen,
                          size_t count) {
    size_t *items = NULL;
    PRAD_NEW_UNSET(arena, items, count);
    for (size_t index = 0; index < count; index++) {
        items[index] = *list != NULL ? (*list)[chosen[index]] : chosen[index];
    }
    *list = items;
    return PRAD_OK;
}

/* The `chosen` items of a list that may be NULL, and then stays so. Check prad_arena_status. */
static inline const void *chosen_items(prad_arena *arena, const void *list, size_t size,
                                       const size_t *chosen, size_t count) {
    char *items = list != NULL ? prad_arena_unset(arena, count, size) : NULL;
    for (size_t index = 0; items != NULL && index < count; index++) {
        memcpy(items + index * size, (const char *)list + chosen[index] * size, size);
    }
    return items;
}

prad_status prad_training_keep_rows(prad_arena *arena, prad_training *training, const size_t *kept,
                                    size_t count) {
    training->rows = count;
    training->positive = chosen_items(arena, training->positive, sizeof(bool), kept, count);
    training->patient = chosen_items(arena, training->patient, sizeof(size_t), kept, count);
    training->site = chosen_items(arena, training->site, sizeof(size_t), kept, count);
    training->lesion = chosen_items(arena, training->lesion, sizeof(size_t), kept, count);
    training->scan = chosen_items(arena, training->scan, sizeof(size_t), kept, count);
    training->grade = chosen_items(arena, training->grade, sizeof(double), kept, count);
    training->weight = chosen_items(arena, training->weight, sizeof(double), kept, count);
    training->synthetic = chosen_items(arena, training->synthetic, sizeof(bool), kept, count);
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(choose(arena, &training->stored_row, kept, count));
    return choose(arena, &training->origin, kept, count);
}

prad_status prad_training_hold_out(prad_arena *arena, prad_training *training, const size_t *held,
                                   size_t count) {
    size_t *kept = NULL;
    PRAD_NEW_UNSET(arena, kept, training->rows);
    size_t rows = 0;
    for (size_t row = 0; row < training->rows; row++) {
        const size_t passed = row - rows;
        if (passed == count || held[passed] != row) {
            kept[rows++] = row;
        }
    }
    return prad_training_keep_rows(arena, training, kept, rows);
}

prad_status prad_training_replace_rows(prad_arena *arena, prad_training *training,
                                       const size_t *source, size_t count, const double *values) {
    PRAD_TRY(prad_training_keep_rows(arena, training, source, count));
    if (values == NULL) {
        double *copied = NULL;
        PRAD_NEW_UNSET(arena, copied, count * training->columns);
        for (size_t column = 0; column < training->columns; column++) {
            prad_training_copy_column(training, column, copied + column * count);
        }
        values = copied;
    }
    prad_training_use_values(training, values);
    return PRAD_OK;
}

prad_status prad_training_keep(prad_arena *arena, prad_training *training, const size_t *kept,
                               size_t count) {
    training->columns = count;
    PRAD_TRY(choose(arena, &training->feature, kept, count));
    return choose(arena, &training->stored_column, kept, count);
}

void prad_training_copy_column(const prad_training *training, size_t column, double *values) {
    const size_t place = training->stored_column != NULL ? training->stored_column[column] : column;
    const double *source = training->stored + place * training->stored_rows;
    if (training->stored_row != NULL) {
        for (size_t row = 0; row < training->rows; row++) {
            values[row] = source[training->stored_row[row]];
        }
    } else if (values != source) {
        memcpy(values, source, training->rows * sizeof *values);
    }
}

prad_status prad_training_rewrite(prad_training *training, prad_column_change change, void *state) {
    if (change == NULL && training->stored_row == NULL && training->stored_column == NULL) {
        return PRAD_OK;
    }
    prad_workspace *workspace = training->workspace;
    /* Values that are already in it fit, and only ever move towards its start. */
    const size_t needed = training->rows * training->columns;
    if (workspace->capacity < needed) {
        /* With room for the next training set, which may be a little larger. */
        const size_t capacity = needed + needed / 8;
        prad_arena_free(&workspace->arena);
        workspace->capacity = 0;
        PRAD_NEW_UNSET(&workspace->arena, workspace->values, capacity);
        workspace->capacity = capacity;
    }
    for (size_t column = 0; column < training->columns; column++) {
        double *values = workspace->values + column * training->rows;
        prad_training_copy_column(training, column, values);
        if (change != NULL) {
            change(state, column, values, training->rows);
        }
    }
    prad_training_use_values(training, workspace->values);
    return PRAD_OK;
}
