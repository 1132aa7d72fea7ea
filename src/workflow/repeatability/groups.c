/* The ICC, or any other figure, by group of features. */
#include "workflow/repeatability/repeatability.h"

#include "codec/html.h"
#include "num/order.h"
#include "workflow/table/feature_columns.h"

#include <math.h>
#include <string.h>

/* More filters than this are parts of names, and would make no plot. */
enum {
    MOST_FILTERS = 48
};

/* NULL once memory has run out. */
typedef const char *group_namer(prad_arena *arena, const char *feature, const char *image);

static const char *family_of(prad_arena *arena, const char *feature, const char *image) {
    (void)arena;
    (void)image;
    return prad_feature_group(feature);
}

static const char *filter_of(prad_arena *arena, const char *feature, const char *image) {
    feature += image != NULL ? strlen(image) + 1 : 0;
    const size_t length = prad_pyradiomics_prefix_length(feature);
    return length > 0 ? prad_arena_copy_text(arena, feature, length) : "other";
}

static prad_status group_image(prad_arena *arena, const prad_reliability *repeatability,
                               size_t image, group_namer *name_of, prad_grouping *grouping) {
    const prad_dataset *dataset = repeatability->dataset;
    const char *prefix =
        repeatability->images.count > 0 ? repeatability->images.items[image] : NULL;
    *grouping = (prad_grouping){.image = prefix != NULL ? prefix : "All features",
                                .features = dataset->features};
    PRAD_NEW(arena, grouping->group, dataset->features);
    for (size_t feature = 0; feature < dataset->features; feature++) {
        grouping->group[feature] = SIZE_MAX;
        if (grouping->names.count > MOST_FILTERS ||
            (dataset->image != NULL && dataset->image[feature] != image)) {
            continue;
        }
        const char *name = dataset->feature_names[feature];
        const bool has_prefix = prefix != NULL && prad_feature_is_of_image(name, prefix);
        PRAD_ASSIGN_OR_RETURN(name, name_of(arena, name, has_prefix ? prefix : NULL));
        grouping->group[feature] = prad_texts_find(&grouping->names, name);
        if (grouping->group[feature] == grouping->names.count) {
            PRAD_TRY(prad_texts_add(arena, &grouping->names, name));
        }
    }
    return PRAD_OK;
}

prad_status prad_repeatability_groupings(prad_arena *arena, const prad_reliability *repeatability,
                                         prad_groupings *groupings) {
    groupings->count = repeatability->images.count > 0 ? repeatability->images.count : 1;
    PRAD_NEW(arena, groupings->items, groupings->count);
    for (size_t image = 0; image < groupings->count; image++) {
        PRAD_TRY(group_image(arena, repeatability, image, family_of, &groupings->items[image]));
    }
    return PRAD_OK;
}

prad_status prad_grouping_split(prad_arena *arena, const prad_grouping *grouping,
                                const double *values, prad_numbers **groups) {
    double *room = NULL;
    PRAD_NEW(arena, room, grouping->features);
    PRAD_NEW(arena, *groups, grouping->names.count);
    for (size_t index = 0; index < grouping->names.count; index++) {
        size_t count = 0;
        for (size_t feature = 0; feature < grouping->features; feature++) {
            if (grouping->group[feature] == index && !isnan(values[feature])) {
                room[count++] = values[feature];
            }
        }
        prad_sort(room, count);
        (*groups)[index] = (prad_numbers){count, room};
        room += count;
    }
    return PRAD_OK;
}

prad_status prad_grouping_add_boxes(prad_chapter *chapter, const prad_grouping *grouping,
                                    const double *values, const prad_plot_axis *axis) {
    PRAD_SCRATCH(scratch);
    prad_numbers *groups = NULL;
    PRAD_TRY(prad_grouping_split(&scratch, grouping, values, &groups));
    prad_chapter_boxes(chapter, prad_html_plain(&scratch, "%s: %s", grouping->image, axis->title),
                       &(prad_box_plot){*axis, grouping->names, groups});
    return prad_arena_status(&scratch);
}

static prad_status add_table(const prad_reliability *repeatability, const prad_grouping *grouping,
                             prad_chapter *chapter) {
    PRAD_SCRATCH(scratch);
    prad_numbers *groups = NULL;
    PRAD_TRY(prad_grouping_split(&scratch, grouping, repeatability->icc, &groups));
    const char *bar = prad_html_plain(&scratch, "Above %.3g", repeatability->threshold);
    prad_chapter_table_begin(chapter,
                             (const char *[]){grouping->image, "Features with an ICC", "Median",
                                              "Quartiles", "Highest", bar, NULL});
    for (size_t index = 0; index < grouping->names.count; index++) {
        const double *sorted = groups[index].items;
        const size_t count = groups[index].count;
        size_t above = 0;
        while (above < count && sorted[count - 1 - above] > repeatability->threshold) {
            above++;
        }
        prad_chapter_row(chapter, "%s", grouping->names.items[index]);
        prad_chapter_cell(chapter, "%zu", count);
        prad_chapter_cell(chapter, "%.2f", prad_quantile_of_sorted(sorted, count, 0.5));
        prad_chapter_cell(chapter, "%.2f to %.2f", prad_quantile_of_sorted(sorted, count, 0.25),
                          prad_quantile_of_sorted(sorted, count, 0.75));
        prad_chapter_cell(chapter, "%.2f", prad_quantile_of_sorted(sorted, count, 1));
        prad_chapter_cell(chapter, "%zu", above);
    }
    prad_chapter_table_end(chapter);
    return prad_arena_status(&scratch);
}

prad_status prad_repeatability_add_groups(const prad_reliability *repeatability,
                                          prad_chapter *chapter) {
    const prad_plot_axis axes[] = {{"ICC(3,1) by group", 0, 1}, {"ICC(3,1) by filter", 0, 1}};
    PRAD_SCRATCH(scratch);
    prad_groupings groupings;
    PRAD_TRY(prad_repeatability_groupings(&scratch, repeatability, &groupings));
    for (size_t image = 0; image < groupings.count; image++) {
        prad_grouping filters;
        PRAD_TRY(prad_grouping_add_boxes(chapter, &groupings.items[image], repeatability->icc,
                                         &axes[0]));
        PRAD_TRY(group_image(&scratch, repeatability, image, filter_of, &filters));
        if (filters.names.count > 1 && filters.names.count <= MOST_FILTERS) {
            PRAD_TRY(prad_grouping_add_boxes(chapter, &filters, repeatability->icc, &axes[1]));
        }
    }
    prad_chapter_fold_begin(chapter, "The groups as a table");
    for (size_t image = 0; image < groupings.count; image++) {
        PRAD_TRY(add_table(repeatability, &groupings.items[image], chapter));
    }
    prad_chapter_fold_end(chapter);
    return PRAD_OK;
}
