#include "kernels/cooccurrence.h"

#include "kernels/window_walk.h"

/* A matrix that follows a window. Pairs are placed at the top left of the box around them, so those
 * of a window form a rectangle. */
typedef struct tally {
    uint32_t whole __attribute__((vector_size(16)));
    uint64_t closeness;
    uint32_t squared_count;
} tally;

/* Half the sum of squares gains the old plus the new entry, on the diagonal and off it. */
VECTOR_INLINE void add_pair(tally *sums, const prad_pair_terms *terms, uint32_t *entry) {
    sums->whole += terms->whole;
    sums->closeness += terms->closeness;
    sums->squared_count += 2 * *entry + terms->entry;
    *entry += terms->entry;
}

VECTOR_INLINE void remove_pair(tally *sums, const prad_pair_terms *terms, uint32_t *entry) {
    sums->whole -= terms->whole;
    sums->closeness -= terms->closeness;
    *entry -= terms->entry;
    sums->squared_count -= 2 * *entry + terms->entry;
}

struct slider {
    const prad_pair_field *field;
    const prad_pair_sums *recorded;
    const prad_pair_terms *terms;
    uint32_t *entries;
    ptrdiff_t stride;
    int width; /* Of the rectangle of pairs. */
    int height;
    const uint16_t *corner;
    tally sums;
};

VECTOR_INLINE void jump(slider *window, ptrdiff_t corner) {
    memset(window->entries, 0, window->field->cell_count * sizeof *window->entries);
    window->sums = (tally){0};
    window->corner = window->field->cells + corner;
    const uint16_t *row = window->corner;
    for (int y = 0; y < window->height; y++, row += window->stride) {
        for (int x = 0; x < window->width; x++) {
            add_pair(&window->sums, &window->terms[row[x]], &window->entries[row[x]]);
        }
    }
}

/* Trades one line of pairs for another. */
VECTOR_INLINE void step(slider *window, bool is_down, int sign) {
    const ptrdiff_t ahead = is_down ? window->stride : 1;
    const ptrdiff_t along = is_down ? 1 : window->stride;
    const int depth = is_down ? window->height : window->width;
    const int length = is_down ? window->width : window->height;
    const uint16_t *leaving = window->corner + (sign > 0 ? 0 : (depth - 1) * ahead);
    const uint16_t *entering = leaving + ahead * depth * sign;
    for (ptrdiff_t place = 0; place < length * along; place += along) {
        const size_t old = leaving[place];
        const size_t new = entering[place];
        remove_pair(&window->sums, &window->terms[old], &window->entries[old]);
        add_pair(&window->sums, &window->terms[new], &window->entries[new]);
    }
    window->corner += sign * ahead;
}

VECTOR_INLINE void record(const slider *window, size_t position) {
    double *const *of = window->recorded->of;
    for (int sum = 0; sum < PRAD_SUM_CLOSENESS; sum++) {
        of[sum][position] = (int32_t)window->sums.whole[sum];
    }
    of[PRAD_SUM_CLOSENESS][position] = (double)(int64_t)window->sums.closeness;
    of[PRAD_SUM_SQUARED_COUNT][position] = window->sums.squared_count;
    of[PRAD_SUM_PAIRS][position] = window->width * window->height;
}

static void number_cells(const prad_pair_field *field) {
    const ptrdiff_t stride = field->area.width;
    const uint16_t *restrict first = field->levels + (field->across < 0 ? -field->across : 0);
    const uint16_t *restrict second = first + field->down * stride + field->across;
    uint16_t *restrict cells = field->cells;
    const ptrdiff_t count = (field->area.height - field->down) * stride - abs(field->across);
    for (ptrdiff_t index = 0; index < count; index++) {
        cells[index] = (uint16_t)prad_pair_cell(first[index], second[index]);
    }
}

static void gather(const prad_pair_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums) {
    const int side = windows->side;
    slider window = {.field = field,
                     .recorded = sums,
                     .terms = field->terms,
                     .entries = field->entries,
                     .stride = field->area.width,
                     .width = side - abs(field->across),
                     .height = side - field->down};
    if (window.width <= 0 || window.height <= 0) {
        for (int sum = 0; sum < PRAD_DIRECTED_SUMS; sum++) {
            memset(sums->of[sum], 0, windows->count * sizeof(double));
        }
        return;
    }
    number_cells(field);
    /* A step costs two lines of pairs; starting afresh costs all lines and clearing the cells. */
    walk_windows(windows, &field->area, side / 2 + 8, &window);
}

PRAD_DEFINE_KERNELS(cooccurrence) = {.gather = gather};
