#include "image/subregion.h"

#include <string.h>

prad_region prad_region_slice(const prad_region *region, int z) {
    const prad_box *box = &region->box;
    prad_region slice = {.grid = region->grid};
    if (prad_box_contains(box, box->start[0], box->start[1], z)) {
        slice.box = (prad_box){{box->start[0], box->start[1], z}, {box->size[0], box->size[1], 1}};
        slice.inside = region->inside + prad_box_offset(box, box->start[0], box->start[1], z);
        for (size_t pixel = 0; pixel < prad_box_count(&slice.box); pixel++) {
            slice.count += slice.inside[pixel];
        }
    }
    return slice;
}

prad_status prad_region_without(prad_arena *arena, const prad_region *region,
                                const prad_region *removed, prad_region *rest) {
    PRAD_SCRATCH(scratch);
    const prad_box box = region->box;
    const prad_box *cut = &removed->box;
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(&scratch, flags, prad_box_count(&box));
    if (prad_box_count(&box) > 0) {
        memcpy(flags, region->inside, prad_box_count(&box));
    }
    const uint8_t *inside = removed->inside;
    for (int z = cut->start[2]; z < cut->start[2] + cut->size[2]; z++) {
        for (int y = cut->start[1]; y < cut->start[1] + cut->size[1]; y++) {
            for (int x = cut->start[0]; x < cut->start[0] + cut->size[0]; x++) {
                if (*inside++ != 0 && prad_box_contains(&box, x, y, z)) {
                    flags[prad_box_offset(&box, x, y, z)] = 0;
                }
            }
        }
    }
    return prad_region_from_flags(arena, &region->grid, &box, flags, rest);
}
