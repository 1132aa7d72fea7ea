/* Named columns of text or numbers. */
#ifndef PRAD_DATA_TABLE_H
#define PRAD_DATA_TABLE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A column that was read has both forms. One to be written needs one, and `texts` is preferred. */
typedef struct prad_column {
    const char *name;
    const char **texts; /* Trimmed and never NULL; "" for an empty cell. */
    double *numbers;    /* NaN where the cell is missing or is not a number. */
    size_t words;       /* The cells that are neither missing nor a number. */
} prad_column;

typedef struct prad_table {
    const char *path; /* For messages, and the base of relative paths. */
    size_t row_count;
    size_t column_count;
    prad_column *columns;
    size_t *lines; /* The line of the file on which each row starts, from 1. */
} prad_table;

static inline size_t prad_table_count_numbers(const prad_table *table, const prad_column *column) {
    size_t numbers = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        numbers += !isnan(column->numbers[row]);
    }
    return numbers;
}

/* The first with exactly this name, or NULL. */
static inline prad_column *prad_table_column(const prad_table *table, const char *name) {
    for (size_t index = 0; index < table->column_count; index++) {
        if (strcmp(table->columns[index].name, name) == 0) {
            return &table->columns[index];
        }
    }
    return NULL;
}

#endif
