/* Short ways to lay out and name features. */
#ifndef PRAD_FEATURES_NAMING_H
#define PRAD_FEATURES_NAMING_H

#include "features/family.h"

/* Adds a part of a local family with one map, which reads `margin` pixels around each. */
static inline prad_status prad_layout_map(prad_layout *layout, const void *plan, int margin,
                                          const char *name) {
    const prad_part_outline outline = {
        .plan = plan, .output_count = 1, .margin = {margin, margin, 0}};
    size_t part = 0;
    PRAD_TRY(prad_layout_part(layout, &outline, &part));
    return prad_layout_feature(layout, part, 0, (prad_support){.side = 1}, name);
}

/* Adds a feature of a family of the whole region, with a formatted name. */
#define PRAD_REGION_FEATURE(layout, part, output, ...)                                             \
    prad_layout_feature((layout), (part), (output), (prad_support){0},                             \
                        prad_arena_format((layout)->arena, __VA_ARGS__))

#endif
