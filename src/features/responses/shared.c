#include "features/responses/shared.h"

const char *const prad_padding_names[] = {
    [PRAD_BORDER_MIRROR] = "mirror",     [PRAD_BORDER_REFLECT] = "reflect",
    [PRAD_BORDER_ZERO] = "zero",         [PRAD_BORDER_NEAREST] = "nearest",
    [PRAD_BORDER_PERIODIC] = "periodic", NULL};
const char *const prad_pooling_names[] = {"none", "mean", "maximum", NULL};
const char *const prad_pooling_suffixes[] = {"", "-mean", "-max"};

_Static_assert(PRAD_WIDEST_REACH == 500, "the message states the limit");
const char prad_too_wide[] = "the filter would reach more than 500 voxels of this image each way";

prad_box prad_filter_reach(prad_border border, int dimensions, int radius, const prad_grid *grid,
                           const prad_box *box) {
    return prad_separable_reach(border, grid, box,
                                (int[]){radius, radius, dimensions == 3 ? radius : 0});
}

prad_box prad_filter_reads_all(const void *settings, const prad_grid *grid, const prad_box *box) {
    (void)settings;
    (void)box;
    return prad_grid_box(grid);
}

prad_status prad_filter_mean(prad_arena *arena, const prad_convolution *how, int dimensions,
                             int radius, const prad_patch *source, const prad_box *box,
                             prad_patch *mean) {
    const int side = 2 * radius + 1;
    double *ones = NULL;
    PRAD_NEW_UNSET(arena, ones, (size_t)side);
    for (int tap = 0; tap < side; tap++) {
        ones[tap] = 1;
    }
    const prad_cascade sum = {.count = 1, .taps = {{radius, ones}}};
    const prad_cascade none = {0};
    const double share = 1.0 / (side * side * (dimensions == 3 ? side : 1));
    const prad_separable filter = {
        .count = 1, .terms = {{{&sum, &sum, dimensions == 3 ? &sum : &none}, {share, share}}}};
    return prad_separable_apply(arena, how, &filter, source, box, mean);
}
