/* Reading a forest that was grown. */
#include "learn/forest.h"

const prad_setting prad_forest_settings_table[] = {
    {PRAD_FIELD(prad_forest_settings, trees, INTEGER), .fallback = "300", .minimum = 1,
     .maximum = 10000, .help = "How many trees vote."},
    {PRAD_FIELD(prad_forest_settings, leaf, INTEGER), .fallback = "2", .minimum = 1, .maximum = 10000,
     .help = "The fewest rows in a leaf. It is at least a 400th of the training rows."},
    {PRAD_FIELD(prad_forest_settings, tries, NUMBER), .fallback = "1.5", .minimum = 0.1,
     .maximum = 1000, .help = "Each cut tries this times the square root of the features."},
    {PRAD_FIELD(prad_forest_settings, sample, NUMBER), .fallback = "0.632", .minimum = 0.05,
     .maximum = 1, .help = "The share of the patients that each tree learns from."},
    {0},
};

const prad_setting prad_forest_table[] = {
    {PRAD_FIELD(prad_forest, columns, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(prad_forest, prevalence, NUMBER), .minimum = 1e-9, .maximum = 1 - 1e-9},
    {PRAD_FIELD(prad_forest, inputs, INTEGERS), .minimum = PRAD_FOREST_LEAF, .maximum = INT32_MAX},
    {PRAD_FIELD(prad_forest, thresholds, NUMBERS)},
    {PRAD_FIELD(prad_forest, sizes, INTEGERS), .minimum = 1, .maximum = INT32_MAX},
    {PRAD_FIELD(prad_forest, shares, INTEGERS), .maximum = PRAD_FOREST_WHOLE_SHARE},
    {0},
};

static size_t after(const prad_forest *forest, size_t node) {
    return node + (size_t)forest->sizes.items[node];
}

static bool is_sound(const prad_forest *forest, size_t node) {
    const size_t count = forest->inputs.count;
    if (forest->inputs.items[node] == PRAD_FOREST_LEAF) {
        return after(forest, node) == node + 1;
    }
    return forest->inputs.items[node] < forest->columns && node + 1 < count &&
           after(forest, node + 1) < count &&
           after(forest, after(forest, node + 1)) == after(forest, node);
}

prad_status prad_forest_check(const void *learned, prad_error *error) {
    const prad_forest *forest = learned;
    const size_t count = forest->inputs.count;
    if (forest->thresholds.count != count || forest->sizes.count != count ||
        forest->shares.count != count) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "the lists of the forest differ in length");
    }
    for (size_t node = 0; node < count; node++) {
        if (!is_sound(forest, node)) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "node %zu of the forest is no part of a tree",
                             node + 1);
        }
    }
    return PRAD_OK;
}

/* `values` are those of one row, `stride` apart. */
static size_t child_of(const prad_forest *forest, size_t node, const double *values, size_t stride) {
    const bool goes_right =
        values[(size_t)forest->inputs.items[node] * stride] > forest->thresholds.items[node];
    return node + 1 + (size_t)(forest->sizes.items[node + 1] & -(int)goes_right);
}

static double count_trees(const prad_forest *forest) {
    double trees = 0;
    for (size_t root = 0; root < forest->inputs.count; root = after(forest, root)) {
        trees++;
    }
    return trees;
}

void prad_forest_vote(const prad_forest *forest, const prad_batch *batch, size_t first, size_t count,
                      double *votes) {
    for (size_t row = 0; row < count; row++) {
        votes[row] = 0;
    }
    for (size_t root = 0; root < forest->inputs.count; root = after(forest, root)) {
        for (size_t row = 0; row < count; row++) {
            size_t node = root;
            while (forest->inputs.items[node] != PRAD_FOREST_LEAF) {
                node = child_of(forest, node, batch->values + first + row, batch->rows);
            }
            votes[row] += forest->shares.items[node];
        }
    }
    const double whole = count_trees(forest) * PRAD_FOREST_WHOLE_SHARE;
    for (size_t row = 0; row < count; row++) {
        votes[row] = whole > 0 ? votes[row] / whole : forest->prevalence;
    }
}

double prad_forest_prior_vote(const prad_forest *forest) {
    double sum = 0;
    for (size_t root = 0; root < forest->inputs.count; root = after(forest, root)) {
        sum += forest->shares.items[root];
    }
    const double whole = count_trees(forest) * PRAD_FOREST_WHOLE_SHARE;
    return whole > 0 ? sum / whole : forest->prevalence;
}

void prad_forest_explain(const prad_forest *forest, const prad_batch *batch, size_t row, double scale,
                         double *contributions) {
    const double whole = count_trees(forest) * PRAD_FOREST_WHOLE_SHARE;
    for (size_t root = 0; root < forest->inputs.count; root = after(forest, root)) {
        for (size_t node = root; forest->inputs.items[node] != PRAD_FOREST_LEAF;) {
            const size_t child = child_of(forest, node, batch->values + row, batch->rows);
            contributions[(size_t)forest->inputs.items[node] * batch->rows + row] +=
                scale * (forest->shares.items[child] - forest->shares.items[node]) / whole;
            node = child;
        }
    }
}
