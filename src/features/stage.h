/* A scene made ready for a bank's parts, for features and for maps alike. */
#ifndef PRAD_FEATURES_STAGE_H
#define PRAD_FEATURES_STAGE_H

#include "features/layout.h"

typedef struct prad_stage {
    const prad_bank *bank;
    /* Its patch has no voxel missing, and its gland is empty unless the bank uses one. */
    prad_scene scene;
    const prad_scene *given;
    const prad_patch *original; /* Its patch. */
    prad_span grey;
} prad_stage;

/* For features of the scene, and maps over `box`. Refuses a patch that lacks some of their reach.
 */
prad_status prad_stage_set(prad_arena *arena, const prad_bank *bank, const prad_scene *scene,
                           const prad_box *box, prad_stage *stage, prad_error *error);

/* What a slice job reads. */
typedef struct prad_stage_slice {
    int z;
    prad_plane image;
    prad_plane confined;
} prad_stage_slice;

/* How much of a slice the parts that are to run on it read. */
typedef struct prad_demand {
    int margin;
    bool is_confined;
} prad_demand;

static inline void prad_demand_add(prad_demand *demand, const prad_bank_part *part) {
    const int margin = prad_part_margin(part);
    demand->margin = margin > demand->margin ? margin : demand->margin;
    demand->is_confined |= part->outline.is_confined;
}

prad_status prad_stage_cut(prad_arena *arena, const prad_stage *stage, int z,
                           const prad_rectangle *area, bool is_confined, prad_stage_slice *slice);

/* Runs a part of a local family. There is some request, and each has some window. */
prad_status prad_stage_compute(const prad_stage *stage, const prad_stage_slice *slice,
                               const prad_bank_part *part, prad_isa isa,
                               const prad_window_request *requests, size_t count,
                               prad_error *error);

/* Who gets the maps that a part of a region family delivers: an extraction, or `take_image`. */
typedef struct prad_map_taker {
    const struct prad_region_extraction *extraction;
    const prad_bank_part *part;
    prad_status (*take_image)(const struct prad_map_taker *taker, size_t output,
                              const prad_patch *map);
} prad_map_taker;

/* Runs a part of a region family, after filling in what the stage knows and room for its results.
 */
prad_status prad_stage_compute_region(const prad_stage *stage, const prad_bank_part *part,
                                      prad_region_job *job);

/* As prad_bank_maps, for those of the columns whose part is not local. */
prad_status prad_stage_map_images(const prad_runtime *runtime, const prad_stage *stage,
                                  const prad_region *voxels, const prad_map_column *columns,
                                  size_t count, prad_error *error);

#endif
