/* First-order statistics of the window around every pixel. */
#include "features/window_statistics.h"

#include "features/statistic_names.h"
#include "features/summary.h"

#include <string.h>

typedef enum window_pixels {
    PIXELS_ALL,
    PIXELS_OF_GLAND,
} window_pixels;

typedef struct window_settings {
    prad_integers windows;
    prad_texts statistics;
    prad_conventions conventions;
    window_pixels pixels;
    bool short_names;
} window_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(window_settings, windows, INTEGERS), .fallback = "3, 5, 7", .minimum = 3,
     .maximum = 35, .fewest = 1, .help = "Odd sides in pixels"},
    {PRAD_FIELD(window_settings, statistics, TEXTS), .fallback = "mean, sd, range", .fewest = 1,
     .help = "Of each window. Bins span the gland's least to greatest value"},
    {PRAD_FIELD(window_settings, conventions, SECTION), .section = &prad_conventions_section,
     .help = "How the statistics are defined"},
    {PRAD_FIELD(window_settings, pixels, CHOICE), .fallback = "all",
     .choices = (const char *const[]){"all", "gland", NULL},
     .help = "all mirrors the image at its border; gland counts only the gland and the lesion, or "
             "the whole slice if there is no gland mask"},
    {PRAD_FIELD(window_settings, short_names, FLAG), .fallback = "false",
     .help = "With one window, name each map by its statistic alone"},
    {0},
};

typedef struct window_plan {
    int side;
    bool is_confined;
    prad_window_survey survey;
} window_plan;

static prad_status check(const void *settings, prad_error *error) {
    const window_settings *chosen = settings;
    for (size_t index = 0; index < chosen->windows.count; index++) {
        PRAD_TRY(prad_check_odd_side(chosen->windows.items[index], error));
    }
    if (chosen->short_names && chosen->windows.count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "short names cannot tell windows apart. Give one window, or leave "
                         "short_names out");
    }
    for (size_t index = 0; index < chosen->statistics.count; index++) {
        if (!prad_statistic_parse(chosen->statistics.items[index], &(prad_statistic){0})) {
            return prad_statistic_refuse(chosen->statistics.items[index], error);
        }
    }
    return PRAD_OK;
}

/* Batcher's odd-even merge sort. Places past the end count as infinite, so their steps are left
 * out.
 */
prad_status prad_window_plan_sorting(prad_arena *arena, int size, prad_window_survey *survey) {
    prad_exchange *exchanges = NULL;
    for (int merged = 2; merged < 2 * size; merged *= 2) {
        for (int gap = merged / 2; gap > 0; gap /= 2) {
            for (int low = 0; low + gap < size; low++) {
                const bool is_upper = (low & gap) != 0;
                if (is_upper == (2 * gap < merged) && (low ^ (low + gap)) < merged) {
                    PRAD_GROW(arena, exchanges, survey->exchange_count);
                    exchanges[survey->exchange_count++] =
                        (prad_exchange){(uint16_t)low, (uint16_t)(low + gap)};
                }
            }
        }
    }
    survey->exchanges = exchanges;
    return PRAD_OK;
}

static prad_status add_window(prad_layout *layout, const window_settings *chosen, int side,
                              prad_part_outline outline, const prad_statistic *statistics) {
    window_plan *plan = NULL;
    PRAD_NEW(layout->arena, plan, 1);
    *plan = (window_plan){side,
                          outline.is_confined,
                          {.conventions = chosen->conventions,
                           .count = outline.output_count,
                           .statistics = statistics}};
    outline.plan = plan;
    outline.margin[0] = outline.margin[1] = side / 2;
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    for (size_t output = 0; output < outline.output_count; output++) {
        const char *name = chosen->statistics.items[output];
        PRAD_TRY(prad_layout_feature(
            layout, part, output, (prad_support){.side = 1},
            chosen->short_names ? name
                                : prad_arena_format(layout->arena, "%d-stats(%s)", side, name)));
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const window_settings *chosen = settings;
    prad_part_outline outline = {.output_count = chosen->statistics.count,
                                 .is_confined = chosen->pixels == PIXELS_OF_GLAND};
    prad_statistic *statistics = NULL;
    PRAD_NEW(layout->arena, statistics, outline.output_count);
    for (size_t index = 0; index < outline.output_count; index++) {
        prad_statistic_parse(chosen->statistics.items[index], &statistics[index]);
        outline.uses_gland |= prad_statistic_has_bins(statistics[index]);
    }
    for (size_t index = 0; index < chosen->windows.count; index++) {
        PRAD_TRY(add_window(layout, chosen, chosen->windows.items[index], outline, statistics));
    }
    return PRAD_OK;
}

prad_status prad_window_measure(const prad_slice_job *job, const prad_plane *plane,
                                const int radius[3], prad_window_survey *survey) {
    const int height = 2 * radius[1] + 1;
    ptrdiff_t *rows = NULL;
    survey->width = 2 * radius[0] + 1;
    survey->row_count = height * (2 * radius[2] + 1);
    PRAD_NEW_UNSET(job->scratch, rows, (size_t)survey->row_count);
    for (int row = 0; row < survey->row_count; row++) {
        const int down = (row / height - radius[2]) * plane->area.height + row % height - radius[1];
        rows[row] = down * plane->stride - radius[0];
    }
    survey->rows = rows;
    survey->values = job->requests->values;
    PRAD_NEW_UNSET(job->scratch, survey->room,
                   (size_t)(2 * PRAD_MOST_LANES * survey->width * survey->row_count));
    prad_window_statistics_kernels_for(job->isa)->measure(plane, &job->requests->windows, survey);
    return PRAD_OK;
}

static prad_status compute_slice(const prad_slice_job *job) {
    const window_plan *plan = job->plan;
    prad_window_survey survey = plan->survey;
    PRAD_TRY(prad_window_plan_sorting(job->scratch, plan->side * plan->side, &survey));
    survey.binned = job->grey;
    return prad_window_measure(job, plan->is_confined ? job->confined : job->image,
                               (int[]){plan->side / 2, plan->side / 2, 0}, &survey);
}

static const char title[] = "Local first order";

/* A short name is known by its summary, as in "cv-m". */
static const char *title_of(const char *name) {
    char statistic[32] = {0};
    const size_t length = strcspn(name, "-");
    if (name[length] == '\0' || length >= sizeof statistic || !prad_is_measure(name + length + 1)) {
        return NULL;
    }
    memcpy(statistic, name, length);
    return prad_statistic_parse(statistic, &(prad_statistic){0}) ? title : NULL;
}

const prad_family prad_window_statistics_family = {
    .component = {.name = "window_statistics",
                  .help = "Maps of first-order statistics of the window around each pixel",
                  .settings = setting_table,
                  .size = sizeof(window_settings),
                  .check = check},
    .kind = {.family = title},
    .stems = {"#-stats"},
    .title_of = title_of,
    .lay_out = lay_out,
    .compute_slice = compute_slice,
};
