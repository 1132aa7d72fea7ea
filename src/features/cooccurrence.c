#include "features/cooccurrence.h"

#include <math.h>
#include <string.h>

const prad_setting prad_pair_setting_table[] = {
    {PRAD_FIELD(prad_pair_settings, levels, INTEGER), .fallback = "32", .minimum = 2,
     .maximum = 256, .help = "The number of grey levels that span the image's grey range"},
    {PRAD_FIELD(prad_pair_settings, distances, INTEGERS), .fallback = "1, 2, 3, 4", .minimum = 1,
     .maximum = 100, .fewest = 1, .help = "Distances between the pixels of a pair, in pixels"},
    {0},
};

static const char *const measure_names[PRAD_DIRECTED_MEASURES] = {
    "contrast", "dissimilarity", "homogeneity", "energy", "correlation", "ASM"};

static void fill_terms(unsigned levels, prad_pair_terms *terms) {
    for (unsigned high = 0; high < levels; high++) {
        for (unsigned low = 0; low <= high; low++) {
            const unsigned gap = high - low;
            terms[prad_pair_cell(high, low)] = (prad_pair_terms){
                .whole = {gap, gap * gap, high + low, high * high + low * low},
                .closeness = (uint64_t)llround(PRAD_CLOSENESS_UNIT / (1 + gap * gap)),
                .entry = gap == 0 ? 2 : 1,
            };
        }
    }
}

prad_status prad_pair_plans(prad_layout *layout, const prad_pair_settings *settings,
                            const prad_pair_plan **plans) {
    const prad_grey_scale scale = {PRAD_GREY_LENIENT_BINS, settings->levels,
                                   layout->scale->grey_low,
                                   layout->scale->grey_high - layout->scale->grey_low};
    if (!(scale.span > 0) || !isfinite(scale.levels * scale.span)) {
        return PRAD_FAIL(layout->error, PRAD_ERROR_USAGE,
                         "%s: grey levels cannot span %g to %g. Give a finite grey range with the "
                         "smaller end first",
                         layout->family->component.name, scale.low, layout->scale->grey_high);
    }
    const size_t cell_count = prad_pair_cell((unsigned)scale.levels, 0);
    prad_pair_terms *terms = NULL;
    prad_pair_plan *made = NULL;
    PRAD_NEW(layout->arena, terms, cell_count);
    PRAD_NEW(layout->arena, made, settings->distances.count);
    fill_terms((unsigned)scale.levels, terms);
    for (size_t index = 0; index < settings->distances.count; index++) {
        const int straight = settings->distances.items[index];
        const int slanted = (int)lround(straight * M_SQRT1_2);
        made[index] = (prad_pair_plan){
            .scale = scale,
            .cell_count = cell_count,
            .terms = terms,
            .distance = straight,
            .offsets = {{straight, 0}, {slanted, slanted}, {0, straight}, {-slanted, slanted}},
        };
    }
    *plans = made;
    return PRAD_OK;
}

/* As in "3-glcm(contrast,1,mean)", or NULL if memory runs out. With a thousand of these, printf
 * would take a tenth of the time of a small lesion. */
static const char *name_of(prad_arena *arena, const char *stem, size_t measure, int distance,
                           bool is_range) {
    prad_text name = {.arena = arena};
    prad_text_add(&name, stem);
    prad_text_add(&name, "(");
    prad_text_add(&name, measure_names[measure]);
    prad_text_add(&name, ",");
    prad_text_add_number(&name, distance);
    prad_text_add(&name, is_range ? ",range)" : ",mean)");
    return prad_arena_status(arena) == PRAD_OK ? name.bytes : NULL;
}

prad_status prad_pair_lay_out(prad_layout *layout, const prad_pair_plan *plans, size_t count,
                              double longest, prad_support support, const char *stem) {
    PRAD_SCRATCH(scratch);
    size_t *parts = NULL;
    PRAD_NEW(&scratch, parts, count);
    for (size_t measure = 0; measure < PRAD_DIRECTED_MEASURES; measure++) {
        for (size_t index = 0; index < count; index++) {
            if (plans[index].distance > longest) {
                continue;
            }
            if (measure == 0) {
                const prad_part_outline outline = {.plan = &plans[index],
                                                   .output_count = PRAD_PAIR_OUTPUTS};
                PRAD_TRY(prad_layout_part(layout, &outline, &parts[index]));
            }
            for (size_t is_range = 0; is_range < 2; is_range++) {
                PRAD_TRY(prad_layout_feature(
                    layout, parts[index], 2 * measure + is_range, support,
                    name_of(layout->arena, stem, measure, plans[index].distance, is_range)));
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_pair_levels(prad_arena *arena, prad_isa isa, const prad_grey_scale *scale,
                             const prad_plane *image, const prad_rectangle *area,
                             const uint16_t **levels) {
    const size_t width = (size_t)area->width;
    uint16_t *row = NULL;
    PRAD_NEW_UNSET(arena, row, width * (size_t)area->height + PRAD_MOST_LANES);
    *levels = row;
    for (int y = area->y; y < area->y + area->height; y++, row += width) {
        prad_grey_levels_kernels_for(isa)->quantise(prad_plane_at(image, area->x, y), width, scale,
                                                    row);
    }
    return PRAD_OK;
}

prad_status prad_pair_sums_create(prad_arena *arena, size_t kinds, size_t count, size_t directions,
                                  prad_pair_sums *sums) {
    const size_t room = prad_padded_to_lanes(count) + PRAD_MOST_LANES;
    double *next = NULL;
    PRAD_NEW_UNSET(arena, next, room * directions * kinds);
    for (size_t direction = 0; direction < directions; direction++) {
        sums[direction] = (prad_pair_sums){0};
        for (size_t sum = 0; sum < kinds; sum++, next += room) {
            sums[direction].of[sum] = next;
            memset(next + count, 0, PRAD_MOST_LANES * sizeof *next);
        }
    }
    return PRAD_OK;
}

prad_status prad_information_table_create(prad_arena *arena, size_t pairs,
                                          prad_information_table *table) {
    uint64_t *values = NULL;
    uint64_t *gains = NULL;
    PRAD_NEW(arena, values, 2 * pairs + 1);
    PRAD_NEW(arena, gains, 2 * pairs);
    /* The finest unit in which the largest value fits. */
    const double most = 2 * (double)pairs;
    const double unit = ldexp(1, ilogb(most * log2(most)) - 61);
    for (size_t count = 1; count <= 2 * pairs; count++) {
        values[count] = (uint64_t)llround((double)count * log2((double)count) / unit);
        gains[count - 1] = values[count] - values[count - 1];
    }
    *table = (prad_information_table){unit, values, gains};
    return PRAD_OK;
}

void prad_pair_outputs(prad_isa isa, const prad_pair_sums sums[PRAD_PAIR_DIRECTIONS], size_t count,
                       double *const values[PRAD_PAIR_OUTPUTS]) {
    for (size_t measure = 0; measure < PRAD_DIRECTED_MEASURES; measure++, values += 2) {
        if (values[0] != NULL || values[1] != NULL) {
            prad_pair_measures_kernels_for(isa)->measure((prad_pair_measure)measure, sums,
                                                         PRAD_PAIR_DIRECTIONS, count, values[0],
                                                         values[1]);
        }
    }
}
