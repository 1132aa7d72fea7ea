/* The Haar transform of the window around each pixel. Windows share their blocks, so each block is
 * transformed once, and kept at the position of its first pixel. */
#include "features/naming.h"

#include "image/border.h"
#include "kernels/response.h"

enum {
    BANDS = 3
};

static const struct {
    const char *name;
    double across;
    double down;
} bands[BANDS] = {{"horizontal", 1, -1}, {"vertical", -1, 1}, {"diagonal", -1, -1}};

typedef struct window_haar_settings {
    int levels;
} window_haar_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(window_haar_settings, levels, INTEGER), .fallback = "4", .minimum = 1, .maximum = 6,
     .help = "Levels of the transform; the window's side is 2 to this power"},
    {0},
};

/* Output 0 is the approximation. Then come the levels, and then the bands of the first. */
static prad_status lay_out(prad_layout *layout, const void *settings) {
    int *levels = NULL;
    PRAD_NEW(layout->arena, levels, 1);
    *levels = ((const window_haar_settings *)settings)->levels;
    const int half = 1 << (*levels - 1);
    const prad_part_outline outline = {
        .plan = levels, .output_count = 1 + (size_t)*levels + BANDS, .margin = {half, half, 0}};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (int output = 0; output < (int)outline.output_count; output++) {
        const char *name =
            output > 0 && output <= *levels
                ? prad_arena_format(layout->arena, "wavelet(%d,detail%d)", 2 * half, output)
                : prad_arena_format(layout->arena, "wavelet(%d,%s)", 2 * half,
                                    output == 0 ? "smooth" : bands[output - *levels - 1].name);
        PRAD_TRY(
            prad_layout_feature(layout, part, (size_t)output, (prad_support){.side = 1}, name));
    }
    return PRAD_OK;
}

/* Joins blocks whose side is `gap` in fours. */
static prad_status step(const prad_slice_job *job, prad_plane source, int gap, double across,
                        double down, prad_plane *result) {
    prad_rectangle area = source.area;
    area.width -= gap;
    area.height -= gap;
    PRAD_TRY(prad_plane_create(job->scratch, &area, result));
    prad_response_kernels_for(job->isa)->haar_step(&source, gap, across, down, result);
    return PRAD_OK;
}

/* The windows' values lie at their first pixels. */
static void give(const prad_slice_job *job, size_t output, prad_plane windows) {
    windows.area = job->cover;
    prad_slice_job_sample(job, output, &windows);
}

/* The mean absolute coefficient of `count` bands at one level. Each further step adds four blocks
 * and halves the sum, so the weight holds the other halves. */
static prad_status give_detail(const prad_slice_job *job, const prad_plane *smooth, int level,
                               int first, int count, size_t output) {
    const int levels = *(const int *)job->plan;
    if (!prad_slice_job_wants(job, output, 1)) {
        return PRAD_OK;
    }
    prad_plane sum = {0};
    for (int band = first; band < first + count; band++) {
        prad_plane detail;
        PRAD_TRY(
            step(job, *smooth, 1 << (level - 1), bands[band].across, bands[band].down, &detail));
        if (band == first) {
            PRAD_TRY(prad_plane_of_zeros(job->scratch, &detail.area, &sum));
        }
        prad_filter_kernels_for(job->isa)->add_absolute(&detail, 1.0 / (count << (levels - level)),
                                                        &sum);
    }
    for (; level < levels; level++) {
        PRAD_TRY(step(job, sum, 1 << level, 1, 1, &sum));
    }
    give(job, output, sum);
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const int levels = *(const int *)job->plan;
    const int half = 1 << (levels - 1);
    prad_rectangle area = prad_rectangle_widen(&job->cover, half, half);
    area.width--;
    area.height--;
    prad_plane smooth = prad_plane_part(job->image, &area);
    for (int band = 0; band < BANDS; band++) {
        PRAD_TRY(give_detail(job, &smooth, 1, band, 1, (size_t)levels + 1 + (size_t)band));
    }
    for (int level = 1; level <= levels; level++) {
        PRAD_TRY(give_detail(job, &smooth, level, 0, BANDS, (size_t)level));
        PRAD_TRY(step(job, smooth, 1 << (level - 1), 1, 1, &smooth));
    }
    give(job, 0, smooth);
    return PRAD_OK;
}

const prad_family prad_window_haar_family = {
    .component = {.name = "window_haar",
                  .help = "Maps from the Haar transform of the window around each pixel",
                  .settings = setting_table,
                  .size = sizeof(window_haar_settings)},
    .kind = {.family = "Wavelet"},
    .stems = {"wavelet"},
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
