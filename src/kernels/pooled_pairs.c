/* Four histograms follow the window: of pairs, their sums, their gaps and their levels. Every sum
 * is a whole number that each count updates from a table, so a window's value does not depend on
 * the path to it, nor its cost on the number of levels. */
#include "kernels/pooled_pairs.h"

#include "kernels/window_walk.h"

/* The pairs whose box has its top left corner at one pixel. */
enum {
    ACROSS,
    DOWN,
    FALLING,
    RISING,
    DIRECTIONS
};

/* A pair's three positions in the counts: its gap, 16 bits up its sum, and 32 bits up its cell. */
typedef uint64_t pair;

/* The histograms of pairs and that of levels are updated in loops of their own, each with a copy of
 * its state, because together they do not fit in the registers. */
typedef struct pair_tally {
    uint32_t *counts; /* Of gaps, then sums, then cells. */
    const uint64_t *gains;
    const prad_two_terms *cell_gains;
    const prad_two_terms *gap_terms;
    prad_two_terms cell_sums;
    prad_two_terms gap_sums;
    uint64_t sum_information;
    uint64_t gap_information;
} pair_tally;

typedef struct level_tally {
    uint32_t *counts;
    const uint64_t *table;
    const uint64_t *terms;
    uint64_t information;
    uint64_t sums;
} level_tally;

struct slider {
    pair_tally of_pairs;
    level_tally of_levels;
    const uint16_t *levels;
    const pair *pairs;
    ptrdiff_t stride;
    int side;
    ptrdiff_t corner; /* Negative while nothing is counted. */
    prad_information_table information;
    const prad_pair_sums *sums;
};

VECTOR_INLINE void add_pair(pair_tally *tally, pair added) {
    const size_t gap = (uint16_t)added;
    tally->cell_sums += tally->cell_gains[tally->counts[added >> 32]++];
    tally->sum_information += tally->gains[tally->counts[(uint32_t)added >> 16]++];
    tally->gap_information += tally->gains[tally->counts[gap]++];
    tally->gap_sums += tally->gap_terms[gap];
}

VECTOR_INLINE void remove_pair(pair_tally *tally, pair removed) {
    const size_t gap = (uint16_t)removed;
    tally->cell_sums -= tally->cell_gains[--tally->counts[removed >> 32]];
    tally->sum_information -= tally->gains[--tally->counts[(uint32_t)removed >> 16]];
    tally->gap_information -= tally->gains[--tally->counts[gap]];
    tally->gap_sums -= tally->gap_terms[gap];
}

/* A pixel's level counts once for each neighbour that it has in the window. */
VECTOR_INLINE void weigh_pixel(level_tally *tally, int64_t level, int64_t change) {
    const int64_t before = tally->counts[level];
    tally->counts[level] = (uint32_t)(before + change);
    tally->information += tally->table[before + change] - tally->table[before];
    tally->sums += (uint64_t)change * tally->terms[level];
}

/* How many of a line's three places about `place` lie in the window. */
VECTOR_INLINE int places_about(int place, int side) {
    return place == 0 || place == side - 1 ? 2 : 3;
}

static void count_window(slider *window, int64_t sign) {
    const int side = window->side;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const ptrdiff_t pixel = window->corner + y * window->stride + x;
            weigh_pixel(&window->of_levels, window->levels[pixel],
                        sign * (places_about(x, side) * places_about(y, side) - 1));
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                if (x + (direction != DOWN) < side && y + (direction != ACROSS) < side) {
                    const pair counted = window->pairs[DIRECTIONS * pixel + direction];
                    sign > 0 ? add_pair(&window->of_pairs, counted)
                             : remove_pair(&window->of_pairs, counted);
                }
            }
        }
    }
}

VECTOR_INLINE void jump(slider *window, ptrdiff_t corner) {
    if (window->corner >= 0) {
        count_window(window, -1);
    }
    window->corner = corner;
    count_window(window, 1);
}

/* A pixel leaves and the one behind it is now at the edge; the opposite happens at the far edge. */
VECTOR_INLINE void trade_pixel(level_tally *tally, const uint16_t *leaving, ptrdiff_t move,
                               ptrdiff_t span, int64_t beside) {
    weigh_pixel(tally, leaving[0], 1 - 2 * beside);
    weigh_pixel(tally, leaving[span - move], beside);
    weigh_pixel(tally, leaving[move], -beside);
    weigh_pixel(tally, leaving[span], 2 * beside - 1);
}

VECTOR_INLINE void trade_pixels(slider *window, const uint16_t *leaving, ptrdiff_t move,
                                ptrdiff_t along) {
    level_tally tally = window->of_levels;
    const ptrdiff_t span = window->side * move;
    const uint16_t *last = leaving + (window->side - 1) * along;
    trade_pixel(&tally, leaving, move, span, 2);
    for (leaving += along; leaving < last; leaving += along) {
        trade_pixel(&tally, leaving, move, span, 3);
    }
    trade_pixel(&tally, last, move, span, 2);
    window->of_levels = tally;
}

VECTOR_INLINE void trade_pair(pair_tally *tally, const pair *leaving, ptrdiff_t span) {
    remove_pair(tally, *leaving);
    add_pair(tally, leaving[span]);
}

/* Pairs that span two lines are kept with the earlier; the others lie in the line that leaves. */
VECTOR_INLINE void trade_pairs(slider *window, ptrdiff_t edge, ptrdiff_t move, ptrdiff_t along,
                               int lengthwise) {
    pair_tally tally = window->of_pairs;
    const ptrdiff_t span = DIRECTIONS * move * (window->side - 1);
    const ptrdiff_t within = (move > 0 ? 0 : -DIRECTIONS * move) + ACROSS + DOWN - lengthwise;
    const pair *next = window->pairs + DIRECTIONS * (move > 0 ? edge : edge + move);
    for (const pair *last = next + DIRECTIONS * along * (window->side - 1); next < last;
         next += DIRECTIONS * along) {
        trade_pair(&tally, next + lengthwise, span);
        trade_pair(&tally, next + FALLING, span);
        trade_pair(&tally, next + RISING, span);
        trade_pair(&tally, next + within, span + DIRECTIONS * move);
    }
    trade_pair(&tally, next + lengthwise, span);
    window->of_pairs = tally;
}

VECTOR_INLINE void step(slider *window, bool is_down, int sign) {
    const ptrdiff_t ahead = is_down ? window->stride : 1;
    const ptrdiff_t edge = window->corner + (sign > 0 ? 0 : (window->side - 1) * ahead);
    window->corner += sign * ahead;
    if (is_down) {
        trade_pairs(window, edge, sign * ahead, 1, DOWN);
    } else {
        trade_pairs(window, edge, sign, window->stride, ACROSS);
    }
    trade_pixels(window, window->levels + edge, sign * ahead, is_down ? 1 : window->stride);
}

VECTOR_INLINE void record(const slider *window, size_t position) {
    const pair_tally *tally = &window->of_pairs;
    const prad_pooled_totals totals = {.information = {.gaps = tally->gap_information,
                                                       .sums = tally->sum_information,
                                                       .levels = window->of_levels.information,
                                                       .cells = tally->cell_sums[0]},
                                       .gap_terms = tally->gap_sums,
                                       .level_terms = window->of_levels.sums,
                                       .squared_counts = tally->cell_sums[1],
                                       .equal_pairs = tally->counts[0]};
    prad_pooled_record(&window->information, prad_pooled_pair_count(window->side), totals,
                       window->sums->of, position);
}

VECTOR_INLINE pair pair_of(uint32_t first, uint32_t second, uint32_t levels) {
    const uint32_t gap = first > second ? first - second : second - first;
    const uint32_t cell = 3 * levels + prad_pair_cell(first, second);
    return (pair)cell << 32 | ((levels + first + second) << 16 | gap);
}

static void number_pairs(const prad_pooled_field *field) {
    const ptrdiff_t stride = field->area.width;
    const ptrdiff_t last_row = (field->area.height - 1) * stride;
    const uint32_t levels = (uint32_t)field->tables.levels;
    const uint16_t *restrict level = field->levels;
    pair(*restrict pairs)[DIRECTIONS] = (pair(*)[DIRECTIONS])field->pairs;
    for (ptrdiff_t pixel = 0; pixel < last_row - 1; pixel++) {
        pairs[pixel][ACROSS] = pair_of(level[pixel], level[pixel + 1], levels);
        pairs[pixel][DOWN] = pair_of(level[pixel], level[pixel + stride], levels);
        pairs[pixel][FALLING] = pair_of(level[pixel], level[pixel + stride + 1], levels);
        pairs[pixel][RISING] = pair_of(level[pixel + 1], level[pixel + stride], levels);
    }
    pairs[last_row - 1][DOWN] = pair_of(level[last_row - 1], level[last_row - 1 + stride], levels);
    for (ptrdiff_t pixel = last_row; pixel < last_row + stride - 1; pixel++) {
        pairs[pixel][ACROSS] = pair_of(level[pixel], level[pixel + 1], levels);
    }
}

static void gather(const prad_pooled_field *field, const prad_windows *windows,
                   const prad_pair_sums *sums) {
    const prad_pooled_tables *tables = &field->tables;
    const unsigned levels = (unsigned)tables->levels;
    number_pairs(field);
    /* The diagonal counts from where its gains begin. */
    for (unsigned level = 0; level < levels; level++) {
        field->counts[3 * levels + prad_pair_cell(level, level)] =
            (uint32_t)prad_pooled_pair_count(windows->side);
    }
    slider window = {
        .of_pairs = {.counts = field->counts,
                     .gains = tables->information.gains,
                     .cell_gains = tables->cell_gains,
                     .gap_terms = tables->gap_terms},
        .of_levels = {.counts = field->counts + prad_pooled_count_room(levels) - levels,
                      .table = tables->information.values,
                      .terms = tables->level_terms},
        .levels = field->levels,
        .pairs = field->pairs,
        .stride = field->area.width,
        .side = windows->side,
        .corner = -1,
        .information = tables->information,
        .sums = sums};
    walk_windows(windows, &field->area, windows->side, &window);
}

PRAD_DEFINE_KERNELS(pooled_pairs) = {.gather = gather};
