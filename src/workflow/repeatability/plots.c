/* Bland–Altman plots, and AUC against ICC. */
#include "workflow/repeatability/repeatability.h"

#include "codec/html.h"
#include "num/moments.h"

#include <math.h>

static prad_status add_differences(const prad_reliability *repeatability, size_t feature,
                                   const char *difference_title, prad_chapter *chapter) {
    const prad_repeats *repeats = &repeatability->repeats;
    PRAD_SCRATCH(scratch);
    prad_measurements measured;
    PRAD_TRY(prad_measurements_new(&scratch, repeats->count, repeats->lesions, &measured));
    prad_repeats_gather(repeats, feature, &measured);
    double *means = prad_matrix_line(&measured.repeats, 0);
    double *differences = prad_matrix_line(&measured.repeats, 1);
    size_t count = 0;
    for (size_t lesion = 0; lesion < repeats->lesions; lesion++) {
        const double first = means[lesion];
        const double second = differences[lesion];
        means[count] = first / 2 + second / 2;
        differences[count] = second - first;
        count += isfinite(second - first) != 0;
    }
    const prad_moments moments = prad_moments_of(differences, count);
    const double reach = 1.96 * moments.deviation * sqrt((double)count / ((double)count - 1));
    const prad_plot_rule rules[] = {
        {.at = moments.mean - reach}, {.at = moments.mean}, {.at = moments.mean + reach}};
    const prad_point_plot plot = {
        .x = {.title = "Mean of the two"},
        .y = {difference_title, rules[0].at, rules[2].at},
        .series_count = 1,
        .series = &(prad_point_series){.count = count, .x = means, .y = differences},
        .rule_count = PRAD_COUNT_OF(rules),
        .rules = rules};
    if (isfinite(reach)) {
        prad_chapter_points(
            chapter,
            prad_html_plain(&scratch, "%s: ICC %.2f, bias %.3g, limits %.3g to %.3g",
                            repeatability->dataset->feature_names[feature],
                            repeatability->icc[feature], moments.mean, rules[0].at, rules[2].at),
            &plot);
    }
    return prad_arena_status(&scratch);
}

prad_status prad_repeatability_add_differences(const prad_reliability *repeatability,
                                               const size_t *features, size_t count,
                                               prad_chapter *chapter) {
    prad_arena *arena = chapter->html.arena;
    const char *title =
        prad_html_plain(arena, "%s less %s", prad_repeat_name(arena, repeatability, 1),
                        prad_repeat_name(arena, repeatability, 0));
    for (size_t index = 0; index < count; index++) {
        PRAD_TRY(add_differences(repeatability, features[index], title, chapter));
    }
    prad_chapter_aside(chapter, "Each point is a lesion. The lines are the mean difference, and "
                                "the limits of agreement at 1.96 standard deviations from it.");
    return PRAD_OK;
}

/* A series for each image, of the features whose ICC is above `lowest`. */
static prad_status add_aucs(const prad_reliability *repeatability, const double *aucs,
                            double lowest, const char *caption, prad_chapter *chapter) {
    const prad_dataset *dataset = repeatability->dataset;
    const size_t images = dataset->image != NULL ? repeatability->images.count : 1;
    PRAD_SCRATCH(scratch);
    prad_point_series *series = NULL;
    double *x = NULL;
    double *y = NULL;
    PRAD_NEW(&scratch, series, images);
    PRAD_NEW(&scratch, x, dataset->features);
    PRAD_NEW(&scratch, y, dataset->features);
    size_t count = 0;
    for (size_t image = 0; image < images; image++) {
        series[image] =
            (prad_point_series){.label = images > 1 ? repeatability->images.items[image] : NULL,
                                .x = x + count,
                                .y = y + count};
        for (size_t feature = 0; feature < dataset->features; feature++) {
            if ((images == 1 || dataset->image[feature] == image) &&
                repeatability->icc[feature] > lowest) {
                x[count] = repeatability->icc[feature];
                y[count++] = aucs[feature];
                series[image].count++;
            }
        }
    }
    const prad_plot_rule rules[] = {{0.5, false}, {repeatability->threshold, true}};
    const prad_point_plot plot = {
        {"ICC(3,1)", fmax(lowest, 0), 1}, {"AUC", 0.5, 1}, images, series, 2, rules};
    if (count > 0) {
        prad_chapter_points(chapter, caption, &plot);
    }
    return PRAD_OK;
}

prad_status prad_repeatability_add_aucs(const prad_reliability *repeatability, const double *aucs,
                                        prad_chapter *chapter) {
    PRAD_TRY(add_aucs(repeatability, aucs, -INFINITY, "All features", chapter));
    return add_aucs(repeatability, aucs, repeatability->threshold,
                    prad_html_plain(chapter->html.arena, "Those with an ICC above %.3g",
                                    repeatability->threshold),
                    chapter);
}
