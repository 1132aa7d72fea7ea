/* Haralick's maximal correlation coefficient of a co-occurrence matrix. */
#include "features/grey/matrix.h"

#include "num/eigenvalue.h"
#include "num/symmetric.h"

#include <math.h>
#include <string.h>

/* The matrix p(i, j) / sqrt(px(i) py(j)), whose largest singular value is 1, between the roots of
 * the margins. The maximal correlation coefficient is the next one. */
typedef struct scaled_matrix {
    size_t size; /* Of the levels that occur, which are numbered from 0. */
    size_t count;
    prad_cell *cells;
    bool is_symmetric;
    double *entries;  /* By cell; on a symmetric diagonal, half. */
    double *roots[2]; /* Of px and py. */
    double *between;  /* Room for two vectors. */
} scaled_matrix;

/* Adds the cells times `right` to `by_row`, and their transpose times `left` to `by_column`. */
static void multiply_cells(const scaled_matrix *matrix, const double *left, const double *right,
                           double *by_row, double *by_column) {
    const prad_cell *cells = matrix->cells;
    for (size_t index = 0, count = matrix->count; index < count;) {
        const uint32_t row = cells[index].row;
        const double factor = left[row];
        double total = 0;
        for (; index < count && cells[index].row == row; index++) {
            total += matrix->entries[index] * right[cells[index].column];
            by_column[cells[index].column] += matrix->entries[index] * factor;
        }
        by_row[row] += total;
    }
}

/* By the matrix less its largest singular value, or for a `side` of 1 by the transpose of that. */
static void multiply_once(const scaled_matrix *matrix, int side, const double *vector,
                          double *product) {
    double along = 0;
    for (size_t level = 0; level < matrix->size; level++) {
        along += matrix->roots[1 - side][level] * vector[level];
    }
    for (size_t level = 0; level < matrix->size; level++) {
        product[level] = -along * matrix->roots[side][level];
    }
    double *unread = matrix->between + matrix->size;
    multiply_cells(matrix, vector, vector, matrix->is_symmetric || side == 0 ? product : unread,
                   matrix->is_symmetric || side == 1 ? product : unread);
}

static void multiply_twice(const void *operand, const double *vector, double *product) {
    const scaled_matrix *matrix = operand;
    multiply_once(matrix, 0, vector, matrix->between);
    multiply_once(matrix, 1, matrix->between, product);
}

/* The same with every entry held, which vectors make quicker for few levels. */
typedef struct dense_matrix {
    const prad_matrix_kernels *kernels;
    prad_matrix entries; /* Less the largest singular value. Its size is padded with zeros. */
    double *between;
} dense_matrix;

static void multiply_densely(const void *operand, const double *vector, double *product) {
    const dense_matrix *matrix = operand;
    const size_t length = matrix->entries.length;
    matrix->kernels->dots(&(prad_matrix){(double *)vector, 1, length, length}, &matrix->entries,
                          matrix->between, length);
    memset(product, 0, length * sizeof *product);
    matrix->kernels->combine(&matrix->entries, &(prad_multipliers){matrix->between, 0, 1, 1},
                             &(prad_matrix){product, 1, length, length});
}

static prad_status fill_densely(prad_arena *arena, const scaled_matrix *cells,
                                dense_matrix *matrix) {
    const prad_matrix *entries = &matrix->entries;
    matrix->entries = prad_matrix_new(arena, cells->size, cells->size);
    PRAD_NEW(arena, matrix->between, entries->length);
    PRAD_TRY(prad_arena_status(arena));
    for (size_t row = 0; row < cells->size; row++) {
        for (size_t column = 0; column < cells->size; column++) {
            prad_matrix_line(entries, row)[column] =
                -cells->roots[0][row] * cells->roots[1][column];
        }
    }
    for (size_t index = 0; index < cells->count; index++) {
        const prad_cell cell = cells->cells[index];
        prad_matrix_line(entries, cell.row)[cell.column] += cells->entries[index];
        prad_matrix_line(entries, cell.column)[cell.row] +=
            cells->is_symmetric ? cells->entries[index] : 0;
    }
    return PRAD_OK;
}

static prad_status number_levels(prad_arena *arena, const prad_grey_counts *counts, size_t highest,
                                 scaled_matrix *matrix) {
    uint16_t *numbers = NULL;
    PRAD_NEW(arena, numbers, highest + 1);
    PRAD_NEW_UNSET(arena, matrix->cells, counts->count);
    for (size_t index = 0; index < counts->count; index++) {
        numbers[counts->cells[index].row] = numbers[counts->cells[index].column] = 1;
    }
    size_t size = 0;
    for (size_t level = 0; level <= highest; level++) {
        const size_t occurs = numbers[level];
        numbers[level] = (uint16_t)size;
        size += occurs;
    }
    for (size_t index = 0; index < counts->count; index++) {
        const prad_cell cell = counts->cells[index];
        matrix->cells[index] = (prad_cell){numbers[cell.row], numbers[cell.column]};
    }
    matrix->size = size;
    return PRAD_OK;
}

static prad_status scale_matrix(prad_arena *arena, const double *weights, scaled_matrix *matrix) {
    const size_t size = matrix->size;
    double *margins = NULL;
    PRAD_NEW(arena, margins, 4 * size + matrix->count);
    matrix->roots[0] = margins;
    matrix->roots[1] = matrix->is_symmetric ? margins : margins + size;
    matrix->between = margins + 2 * size;
    matrix->entries = margins + 4 * size;
    double total = 0;
    for (size_t index = 0; index < matrix->count; index++) {
        matrix->roots[0][matrix->cells[index].row] += weights[index];
        matrix->roots[1][matrix->cells[index].column] += weights[index];
        total += matrix->is_symmetric ? 2 * weights[index] : weights[index];
    }
    for (size_t level = 0; level < 2 * size; level++) {
        margins[level] = sqrt(margins[level] / total);
    }
    for (size_t index = 0; index < matrix->count; index++) {
        const prad_cell cell = matrix->cells[index];
        matrix->entries[index] =
            weights[index] / total / matrix->roots[0][cell.row] / matrix->roots[1][cell.column];
    }
    return PRAD_OK;
}

prad_status prad_maximal_correlation(const prad_grey_scope *scope, const prad_grey_counts *counts,
                                     double *value) {
    PRAD_SCRATCH(scratch);
    const prad_grey_levels *levels = &scope->grey->levels;
    scaled_matrix matrix = {.count = counts->count, .is_symmetric = scope->is_symmetric};
    PRAD_TRY(number_levels(&scratch, counts, (size_t)levels->highest, &matrix));
    if (matrix.size == 1) {
        /* PyRadiomics asks whether the region has one level, and not just this matrix. */
        *value = scope->convention == PRAD_GREY_IBSI || levels->lowest == levels->highest;
        return PRAD_OK;
    }
    PRAD_TRY(scale_matrix(&scratch, counts->weights, &matrix));
    double *start = NULL;
    PRAD_NEW(&scratch, start, prad_padded_to_lanes(matrix.size));
    for (size_t level = 0; level < matrix.size; level++) {
        /* The answer is often near a ramp; the scatter keeps any other within reach. */
        const double scatter = (double)(uint32_t)(level * level * 2654435761U) * 0x1p-32;
        start[level] = matrix.roots[1][level] * (double)level + scatter - 0.5;
    }
    prad_symmetric_operator square = {matrix.size, multiply_twice, &matrix};
    dense_matrix dense = {.kernels = prad_matrix_kernels_for(scope->isa)};
    if (matrix.size * matrix.size <= 8 * matrix.count) {
        PRAD_TRY(fill_densely(&scratch, &matrix, &dense));
        square = (prad_symmetric_operator){dense.entries.length, multiply_densely, &dense};
    }
    PRAD_TRY(prad_largest_eigenvalue(&square, start, value));
    *value = sqrt(*value);
    return PRAD_OK;
}
