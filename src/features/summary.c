#include "features/layout.h"

#include "features/listing.h"
#include "features/statistic_names.h"
#include "num/quotient.h"

#include <math.h>
#include <string.h>

const char prad_no_gland[] = "it needs the gland, and there is no gland mask";

typedef enum bin_range {
    SPAN_REGION,
    SPAN_GLAND,
} bin_range;

typedef struct summary_settings {
    prad_instances of;
    prad_texts statistics;
    prad_conventions conventions;
    bin_range bin_range;
} summary_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(summary_settings, of, COMPONENTS), .registry = prad_families, .fewest = 1,
     .help = "The families whose maps are summarised"},
    {PRAD_FIELD(summary_settings, statistics, TEXTS), .fallback = "median, sd, skewness, kurtosis",
     .fewest = 1,
     .help = "Over the lesion, or after gland_, relative_, difference_, ratio_ or separation_"},
    {PRAD_FIELD(summary_settings, conventions, SECTION), .section = &prad_conventions_section,
     .help = "How the statistics are defined"},
    {PRAD_FIELD(summary_settings, bin_range, CHOICE), .fallback = "lesion",
     .choices = (const char *const[]){"lesion", "gland", NULL},
     .help = "Where the map's least and greatest values, which the bins span, are taken"},
    {0},
};

static const char *const prefixes[] = {
    [PRAD_IN_REGION] = "",         [PRAD_IN_GLAND] = "gland_",
    [PRAD_RELATIVE] = "relative_", [PRAD_DIFFERENCE] = "difference_",
    [PRAD_RATIO] = "ratio_",       [PRAD_SEPARATION] = "separation_",
};

bool prad_measure_parse(const char *text, prad_measure *measure) {
    for (prad_gland_comparison comparison = 0; comparison < PRAD_COUNT_OF(prefixes); comparison++) {
        const size_t length = strlen(prefixes[comparison]);
        *measure = (prad_measure){.name = text, .comparison = comparison};
        if (strncmp(text, prefixes[comparison], length) == 0 &&
            prad_statistic_parse(text + length, &measure->statistic)) {
            return true;
        }
    }
    return false;
}

static prad_status check(const void *settings, prad_error *error) {
    const summary_settings *chosen = settings;
    for (size_t index = 0; index < chosen->statistics.count; index++) {
        if (!prad_is_measure(chosen->statistics.items[index])) {
            return prad_statistic_refuse(chosen->statistics.items[index], error);
        }
    }
    for (size_t index = 0; index < chosen->of.count; index++) {
        if (chosen->of.items[index].component->check == check) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "a summary has no maps to summarise. List the two side by side");
        }
    }
    return PRAD_OK;
}

static prad_status lay_out(prad_layout *layout, const void *settings) {
    const summary_settings *chosen = settings;
    prad_summary *summary = NULL;
    PRAD_NEW(layout->arena, summary, 1);
    *summary = (prad_summary){.count = chosen->statistics.count,
                              .conventions = chosen->conventions,
                              .bins_span_gland = chosen->bin_range == SPAN_GLAND};
    PRAD_NEW(layout->arena, summary->measures, summary->count);
    for (size_t index = 0; index < summary->count; index++) {
        prad_measure_parse(chosen->statistics.items[index], &summary->measures[index]);
    }
    prad_layout inner = *layout;
    inner.summary = summary;
    return prad_layout_families(&inner, &chosen->of);
}

const prad_family prad_summary_family = {
    .component = {.name = "summary",
                  .help = "Statistics of other families' maps over the lesion and the gland",
                  .settings = setting_table,
                  .size = sizeof(summary_settings),
                  .check = check},
    .kind = {.family = "Summaries of maps"},
    .lay_out = lay_out,
};

/* NULL unless the family is a summary. */
static const prad_instances *summarised_by(const prad_instance *family) {
    return family->component == &prad_summary_family.component
               ? &((const summary_settings *)family->settings)->of
               : NULL;
}

prad_status prad_family_titles(prad_arena *arena, const prad_instances *families,
                               prad_texts *titles) {
    for (size_t index = 0; index < families->count; index++) {
        const prad_instances *inner = summarised_by(&families->items[index]);
        const char *title = prad_family_title(families->items[index].component);
        if (inner != NULL) {
            PRAD_TRY(prad_family_titles(arena, inner, titles));
        } else if (prad_texts_find(titles, title) == titles->count) {
            PRAD_TRY(prad_texts_add(arena, titles, title));
        }
    }
    return PRAD_OK;
}

bool prad_families_use_grey_range(const prad_instances *families) {
    for (size_t index = 0; index < families->count; index++) {
        const prad_instances *inner = summarised_by(&families->items[index]);
        if (inner != NULL
                ? prad_families_use_grey_range(inner)
                : ((const prad_family *)families->items[index].component)->uses_grey_range) {
            return true;
        }
    }
    return false;
}

static bool has_gland_bins(const prad_summary *summary, const prad_measure *measure) {
    return summary->bins_span_gland && prad_statistic_has_bins(measure->statistic);
}

bool prad_summary_reads_gland(const prad_summary *summary, size_t measure) {
    const prad_measure *chosen = &summary->measures[measure];
    return chosen->comparison != PRAD_IN_REGION || has_gland_bins(summary, chosen);
}

static double compare(const prad_measure *measure, prad_map_values *map) {
    const prad_statistic spread = {.kind = PRAD_STATISTIC_DEVIATION};
    const double gland = prad_statistic_of(&map->around, measure->statistic);
    if (measure->comparison == PRAD_IN_GLAND) {
        return gland;
    }
    const double own = prad_statistic_of(&map->region, measure->statistic);
    switch (measure->comparison) {
    case PRAD_RELATIVE:
        return prad_quotient_or_zero(own, own + gland);
    case PRAD_DIFFERENCE:
        return own - gland;
    case PRAD_RATIO:
        return prad_quotient_or_zero(2 * fabs(own), own + gland);
    default:
        return prad_quotient_or_zero(2 * fabs(own - gland),
                                     prad_statistic_of(&map->region, spread) +
                                         prad_statistic_of(&map->around, spread));
    }
}

double prad_summary_measure(const prad_summary *summary, size_t measure, prad_map_values *map,
                            const char **reason) {
    const prad_measure *chosen = &summary->measures[measure];
    if (has_gland_bins(summary, chosen) && map->around.count > 0) {
        map->region.binned = map->around.binned;
    }
    if (chosen->comparison == PRAD_IN_REGION) {
        return prad_statistic_of(&map->region, chosen->statistic);
    }
    if (!map->has_gland) {
        *reason = prad_no_gland;
        return NAN;
    }
    return compare(chosen, map);
}
