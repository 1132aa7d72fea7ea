/* The votes of a forest. */
#include "learn/forest.h"

const prad_setting prad_forest_settings_table[] = {
    {PRAD_FIELD(prad_forest_settings, trees, INTEGER), .fallback = "300", .minimum = 1,
     .maximum = 10000, .help = "How many trees vote."},
    {PRAD_FIELD(prad_forest_settings, leaf, INTEGER), .fallback = "2", .minimum = 1,
     .maximum = 10000,
     .help = "The fewest rows in a leaf. It is at least a 400th of the training rows."},
    {PRAD_FIELD(prad_forest_settings, tries, NUMBER), .fallback = "1.5", .minimum = 0.1,
     .maximum = 1000, .help = "Each cut tries this times the square root of the features."},
    {PRAD_FIELD(prad_forest_settings, sample, NUMBER), .fallback = "0.632", .minimum = 0.05,
     .maximum = 1, .help = "The share of the patients that each tree learns from."},
    {0},
};

enum {
    /* So many rows descend side by side, so that none waits for the step before. */
    ROWS_AT_ONCE = 8
};

/* `values` are those of one row, `stride` apart. From a leaf it is 0. */
static size_t step_from(const prad_tree_node *node, const double *values, size_t stride) {
    const size_t goes_right = values[node->column * stride] > node->threshold;
    const size_t left = node->right != 0;
    return left + ((node->right - left) & -goes_right);
}

static void vote_together(const prad_forest *forest, const double *const *rows, size_t stride,
                          double *sums) {
    for (size_t tree = 0; tree < forest->count; tree++) {
        const prad_tree_node *nodes[ROWS_AT_ONCE];
        for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
            nodes[row] = forest->roots[tree];
        }
        for (unsigned descends = nodes[0]->right; descends != 0;) {
            descends = 0;
            for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
                nodes[row] += step_from(nodes[row], rows[row], stride);
                descends |= nodes[row]->right;
            }
        }
        for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
            sums[row] += nodes[row]->share;
        }
    }
}

static double mean_share(const prad_forest *forest, double sum) {
    return forest->count > 0 ? sum / ((double)forest->count * PRAD_FOREST_WHOLE_SHARE)
                             : forest->prevalence;
}

void prad_forest_vote(const prad_forest *forest, const prad_batch *batch, size_t first,
                      size_t count, double *votes) {
    for (size_t start = 0; start < count; start += ROWS_AT_ONCE) {
        const double *rows[ROWS_AT_ONCE];
        double sums[ROWS_AT_ONCE] = {0};
        for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
            rows[row] = batch->values + first + (start + row < count ? start + row : start);
        }
        vote_together(forest, rows, batch->rows, sums);
        for (size_t row = 0; row < ROWS_AT_ONCE && start + row < count; row++) {
            votes[start + row] = mean_share(forest, sums[row]);
        }
    }
}

double prad_forest_prior_vote(const prad_forest *forest) {
    double sum = 0;
    for (size_t tree = 0; tree < forest->count; tree++) {
        sum += forest->roots[tree]->share;
    }
    return mean_share(forest, sum);
}

void prad_forest_explain(const prad_forest *forest, const prad_batch *batch, size_t row,
                         double scale, double *contributions) {
    const double unit = scale * mean_share(forest, 1);
    for (size_t tree = 0; tree < forest->count; tree++) {
        for (const prad_tree_node *node = forest->roots[tree]; node->right != 0;) {
            const prad_tree_node *child = node + step_from(node, batch->values + row, batch->rows);
            contributions[node->column * batch->rows + row] += unit * (child->share - node->share);
            node = child;
        }
    }
}
