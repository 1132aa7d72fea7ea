/* Four histograms follow the window: of pairs, their sums, their gaps and their levels. Every sum
 * is a whole number that each count updates from a table, so a window's value does not depend on the
 * path to it, nor its cost on the number of levels. */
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

/* Positions in the counts. */
typedef struct pair {
    uint32_t cell;
    uint16_t sum;
    uint16_t gap;
} __attribute__((may_alias)) pair;

typedef struct slider {
    prad_pooled_tables tables;
    const uint16_t *levels;
    const pair *pairs;
    uint32_t *counts; /* Of gaps, then sums, then levels, then cells. */
    ptrdiff_t stride;
    int side;
    ptrdiff_t corner; /* Negative while nothing is counted. */
    const prad_pair_sums *sums;
    prad_two_terms cell_sums;
    prad_two_terms gap_sums;
    uint64_t sum_information;
    uint64_t gap_information;
    uint64_t level_information;
    int64_t level;
    int64_t squared_level;
} slider;

VECTOR_INLINE void add_pair(slider *window, const pair *added) {
    const size_t cell = added->cell;
    const size_t sum = added->sum;
    const size_t gap = added->gap;
    window->cell_sums += window->tables.cell_gains[window->counts[cell]++];
    window->sum_information += window->tables.gains[window->counts[sum]++];
    window->gap_information += window->tables.gains[window->counts[gap]++];
    window->gap_sums += window->tables.gap_terms[gap];
}

VECTOR_INLINE void remove_pair(slider *window, const pair *removed) {
    const size_t cell = removed->cell;
    const size_t sum = removed->sum;
    const size_t gap = removed->gap;
    window->cell_sums -= window->tables.cell_gains[--window->counts[cell]];
    window->sum_information -= window->tables.gains[--window->counts[sum]];
    window->gap_information -= window->tables.gains[--window->counts[gap]];
    window->gap_sums -= window->tables.gap_terms[gap];
}

/* A pixel's level counts once for each neighbour that it has in the window. */
VECTOR_INLINE void weigh_pixel(slider *window, ptrdiff_t pixel, int64_t change) {
    const int64_t level = window->levels[pixel];
    uint32_t *count = window->counts + 3 * window->tables.levels + level;
    window->level_information -= window->tables.information[*count];
    *count += (uint32_t)change;
    window->level_information += window->tables.information[*count];
    window->level += change * level;
    window->squared_level += change * level * level;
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
            weigh_pixel(window, pixel, sign * (places_about(x, side) * places_about(y, side) - 1));
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                if (x + (direction != DOWN) < side && y + (direction != ACROSS) < side) {
                    const pair *counted = &window->pairs[DIRECTIONS * pixel + direction];
                    sign > 0 ? add_pair(window, counted) : remove_pair(window, counted);
                }
            }
        }
    }
}

static void jump(void *state, ptrdiff_t corner) {
    slider *window = state;
    if (window->corner >= 0) {
        count_window(window, -1);
    }
    window->corner = corner;
    count_window(window, 1);
}

/* A pixel leaves and the one behind it is now at the edge; the opposite happens at the far edge. */
VECTOR_INLINE void trade_pixels(slider *window, ptrdiff_t leaving, ptrdiff_t move, int64_t beside) {
    const ptrdiff_t entering = leaving + window->side * move;
    weigh_pixel(window, leaving, 1 - 2 * beside);
    weigh_pixel(window, leaving + move, -beside);
    weigh_pixel(window, entering - move, beside);
    weigh_pixel(window, entering, 2 * beside - 1);
}

VECTOR_INLINE void trade_pair(slider *window, const pair *leaving, ptrdiff_t pixels) {
    remove_pair(window, leaving);
    add_pair(window, leaving + DIRECTIONS * pixels);
}

static void step(void *state, bool is_down, int sign) {
    slider *window = state;
    const int side = window->side;
    const ptrdiff_t ahead = is_down ? window->stride : 1;
    const ptrdiff_t along = is_down ? 1 : window->stride;
    const ptrdiff_t move = sign * ahead;
    const int lengthwise = is_down ? DOWN : ACROSS;
    ptrdiff_t edge = window->corner + (sign > 0 ? 0 : (side - 1) * ahead);
    /* Pairs that span two lines are kept with the earlier. */
    const pair *spanning = window->pairs + DIRECTIONS * (edge - (sign > 0 ? 0 : ahead));
    for (int place = 0; place < side; place++, edge += along, spanning += DIRECTIONS * along) {
        trade_pixels(window, edge, move, places_about(place, side));
        trade_pair(window, spanning + lengthwise, (side - 1) * move);
        if (place < side - 1) {
            trade_pair(window, spanning + FALLING, (side - 1) * move);
            trade_pair(window, spanning + RISING, (side - 1) * move);
            trade_pair(window, window->pairs + DIRECTIONS * edge + (ACROSS + DOWN - lengthwise),
                       side * move);
        }
    }
    window->corner += move;
}

VECTOR_INLINE double number_of(uint64_t whole) {
    return (double)(int64_t)whole;
}

static void record(void *state, size_t position) {
    const slider *window = state;
    double *const *of = window->sums->of;
    const size_t pairs = prad_pooled_pair_count(window->side);
    const uint64_t *information = window->tables.information;
    const double share = 1 / window->tables.bit;
    of[PRAD_SUM_DIFFERENCE][position] =
        number_of(window->gap_sums[0] & ((1U << PRAD_POOLED_GAP_BITS) - 1));
    of[PRAD_SUM_SQUARED_DIFFERENCE][position] =
        number_of(window->gap_sums[0] >> PRAD_POOLED_GAP_BITS);
    of[PRAD_SUM_LEVEL][position] = (double)window->level;
    of[PRAD_SUM_SQUARED_LEVEL][position] = (double)window->squared_level;
    of[PRAD_SUM_CLOSENESS][position] =
        number_of(window->gap_sums[1]) * PRAD_POOLED_CLOSENESS_DIVISOR;
    of[PRAD_SUM_SQUARED_COUNT][position] = number_of(window->cell_sums[1]);
    of[PRAD_SUM_PAIRS][position] = number_of(pairs);
    /* A pair of unlike levels is spread over two entries, which adds a bit. */
    of[PRAD_SUM_JOINT_ENTROPY][position] =
        number_of(information[pairs] - window->cell_sums[0]) * share +
        number_of(pairs - window->counts[0]);
    of[PRAD_SUM_FIRST_ENTROPY][position] =
        number_of(information[2 * pairs] - window->level_information) * (share / 2);
    of[PRAD_SUM_SUM_ENTROPY][position] =
        number_of(information[pairs] - window->sum_information) * share;
    of[PRAD_SUM_DIFFERENCE_ENTROPY][position] =
        number_of(information[pairs] - window->gap_information) * share;
}

VECTOR_INLINE void set_pair(uint32_t *halves, uint32_t first, uint32_t second, uint32_t levels) {
    const uint32_t gap = first > second ? first - second : second - first;
    const uint32_t sum = levels + first + second;
    halves[0] = 4 * levels + prad_pair_cell(first, second);
    halves[1] = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? gap << 16 | sum : sum << 16 | gap;
}

/* Words of one size let the compiler take many pixels at once. */
static void number_pairs(const prad_pooled_field *field) {
    const ptrdiff_t stride = field->area.width;
    const ptrdiff_t last_row = (field->area.height - 1) * stride;
    const uint32_t levels = (uint32_t)field->tables.levels;
    const uint16_t *restrict level = field->levels;
    uint32_t(*restrict pairs)[DIRECTIONS][2] = (uint32_t(*)[DIRECTIONS][2])field->pairs;
    for (ptrdiff_t pixel = 0; pixel < last_row - 1; pixel++) {
        set_pair(pairs[pixel][ACROSS], level[pixel], level[pixel + 1], levels);
        set_pair(pairs[pixel][DOWN], level[pixel], level[pixel + stride], levels);
        set_pair(pairs[pixel][FALLING], level[pixel], level[pixel + stride + 1], levels);
        set_pair(pairs[pixel][RISING], level[pixel + 1], level[pixel + stride], levels);
    }
    set_pair(pairs[last_row - 1][DOWN], level[last_row - 1], level[last_row - 1 + stride], levels);
    for (ptrdiff_t pixel = last_row; pixel < last_row + stride - 1; pixel++) {
        set_pair(pairs[pixel][ACROSS], level[pixel], level[pixel + 1], levels);
    }
}

__attribute__((flatten)) static void
gather(const prad_pooled_field *field, const prad_windows *windows, const prad_pair_sums *sums) {
    const unsigned levels = (unsigned)field->tables.levels;
    number_pairs(field);
    /* The diagonal counts from where its gains begin. */
    for (unsigned level = 0; level < levels; level++) {
        field->counts[4 * levels + prad_pair_cell(level, level)] =
            (uint32_t)prad_pooled_pair_count(windows->side);
    }
    slider window = {.tables = field->tables,
                     .levels = field->levels,
                     .pairs = (const pair *)field->pairs,
                     .counts = field->counts,
                     .stride = field->area.width,
                     .side = windows->side,
                     .corner = -1,
                     .sums = sums};
    walk_windows(windows, &field->area, windows->side, (window_moves){jump, step, record}, &window);
}

PRAD_DEFINE_KERNELS(pooled_pairs) = {.gather = gather};
