/* Zones, which are voxels of one level that touch by a face, an edge or a corner: their sizes, and
 * their distances from the edge of the region as it was drawn. */
#include "features/grey/matrix.h"

#include <string.h>

enum {
    /* Of the 13 earlier neighbours, bit 0 is the one before in the row. Then come three from each
     * row that touches, from left to right. */
    EARLIER_IN_SLICE = 4,
    EARLIER_IN_VOLUME = 13,
    MIDDLES = 04444,
    RIGHTS = MIDDLES << 1,
    MOST_MEETINGS = 256,
};

static void list_earlier(const prad_crop_shape *shape, ptrdiff_t offsets[EARLIER_IN_VOLUME]) {
    const ptrdiff_t row = shape->strides[1];
    const ptrdiff_t slice = shape->strides[2];
    const ptrdiff_t middles[] = {-row, -slice - row, -slice, -slice + row};
    offsets[0] = -1;
    for (int index = 1; index < EARLIER_IN_VOLUME; index++) {
        offsets[index] = middles[(index - 1) / 3] + (index - 1) % 3 - 1;
    }
}

/* Drops links to neighbours that are joined already: through the voxel before, or to a middle. */
static uint32_t needed_links(uint32_t links) {
    const uint32_t middles = links & MIDDLES;
    links &= ~(middles << 1 | middles >> 1);
    return (links & 1) != 0 ? links & (RIGHTS | 1) : links;
}

/* Zones are numbered as they are met, and each points to an earlier one that it has joined. */
static uint32_t root_of(uint32_t *joined, uint32_t zone) {
    while (joined[zone] != zone) {
        joined[zone] = joined[joined[zone]];
        zone = joined[zone];
    }
    return zone;
}

/* A voxel with earlier neighbours besides the one whose zone it took. */
typedef struct meeting {
    uint32_t place;
    uint32_t links;
} meeting;

/* Takes one link of each meeting at a time, so that no branch depends on how many it has. */
static void join_zones(const prad_grey_scope *scope, const ptrdiff_t *offsets, meeting *meetings,
                       size_t count) {
    uint32_t *joined = scope->totals;
    while (count > 0) {
        uint32_t pairs[MOST_MEETINGS][2];
        size_t unlike = 0;
        size_t left = 0;
        for (size_t index = 0; index < count; index++) {
            const meeting met = meetings[index];
            const uint32_t *here = scope->zones + met.place;
            pairs[unlike][0] = joined[*here];
            pairs[unlike][1] = joined[here[offsets[__builtin_ctz(met.links)]]];
            unlike += pairs[unlike][0] != pairs[unlike][1];
            meetings[left] = (meeting){met.place, met.links & (met.links - 1)};
            left += meetings[left].links != 0;
        }
        for (size_t index = 0; index < unlike; index++) {
            const uint32_t roots[] = {root_of(joined, pairs[index][0]),
                                      root_of(joined, pairs[index][1])};
            joined[roots[0]] = joined[roots[1]] = roots[0] < roots[1] ? roots[0] : roots[1];
        }
        count = left;
    }
}

/* Leaves each voxel's zone in `columns`, each zone's level in `rows` and its root in `totals`, and
 * returns the number of zones, some of which have joined others. */
static size_t label_zones(const prad_grey_scope *scope) {
    const prad_voxel_list *voxels = &scope->voxels;
    /* The last leads to the voxel itself, for one that starts a zone. */
    ptrdiff_t offsets[EARLIER_IN_VOLUME + 1] = {0};
    list_earlier(&scope->grey->shape, offsets);
    prad_grey_voxels_kernels_for(scope->isa)
        ->link(voxels, offsets, scope->is_planar ? EARLIER_IN_SLICE : EARLIER_IN_VOLUME,
               scope->columns);
    uint32_t *joined = scope->totals;
    uint32_t *zones = scope->zones;
    uint32_t *columns = scope->columns;
    uint32_t count = 0;
    size_t voxel = 0;
    meeting meetings[MOST_MEETINGS];
    size_t met = 0;
    for (size_t index = 0; index < voxels->stretch_count; index++) {
        const prad_stretch stretch = voxels->stretches[index];
        for (uint32_t place = stretch.start; place < stretch.start + stretch.length; place++) {
            const uint32_t links = needed_links(columns[voxel]);
            scope->rows[count] = voxels->levels[voxel];
            zones[place] = joined[count] = count;
            count += links == 0;
            const ptrdiff_t first = offsets[__builtin_ctz(links | 1U << EARLIER_IN_VOLUME)];
            columns[voxel++] = zones[place] = zones[place + first];
            meetings[met] = (meeting){place, links & (links - 1)};
            met += meetings[met].links != 0;
            if (met == MOST_MEETINGS) {
                join_zones(scope, offsets, meetings, met);
                met = 0;
            }
        }
    }
    join_zones(scope, offsets, meetings, met);
    for (uint32_t zone = 0; zone < count; zone++) {
        joined[zone] = joined[joined[zone]];
    }
    return count;
}

prad_status prad_gather_zone_sizes(prad_arena *arena, const prad_grey_scope *scope,
                                   const prad_offsets *offsets, prad_grey_counts *counts) {
    (void)offsets;
    PRAD_SCRATCH(scratch);
    const size_t zones = label_zones(scope);
    uint32_t *sizes = NULL;
    PRAD_NEW(&scratch, sizes, zones);
    for (size_t voxel = 0; voxel < scope->voxels.count; voxel++) {
        sizes[scope->totals[scope->columns[voxel]]]++;
    }
    return prad_count_cells(arena, scope->isa, scope->rows, sizes, zones, counts);
}

static uint16_t lesser(uint16_t first, uint16_t second) {
    return first < second ? first : second;
}

/* The fewest steps through faces that leave the outline, in one sweep forwards and one back. */
static void measure_depths(const prad_grey_scope *scope, uint16_t *depths) {
    const prad_crop_shape *shape = &scope->grey->shape;
    const prad_crop_cover *outline = &scope->grey->outline;
    const size_t first = outline->first_stretch[scope->first_slice];
    const size_t end = outline->first_stretch[scope->end_slice];
    const ptrdiff_t row = shape->strides[1];
    const ptrdiff_t slice = scope->is_planar ? row : shape->strides[2];
    const size_t reach = scope->is_planar ? 0 : 1;
    memset(depths + (size_t)(shape->margin + scope->first_slice - (int)reach) * shape->strides[2],
           0,
           ((size_t)(scope->end_slice - scope->first_slice) + 2 * reach) * shape->strides[2] *
               sizeof *depths);
    for (size_t index = first; index < end; index++) {
        uint16_t *here = depths + outline->stretches[index].start;
        uint16_t depth = 0;
        for (ptrdiff_t x = 0; x < outline->stretches[index].length; x++) {
            here[x] = depth = lesser(depth, lesser(here[x - row], here[x - slice])) + 1;
        }
    }
    for (size_t index = end; index-- > first;) {
        uint16_t *here = depths + outline->stretches[index].start;
        uint16_t depth = 0;
        for (ptrdiff_t x = outline->stretches[index].length; x-- > 0;) {
            here[x] = depth =
                lesser(here[x], lesser(depth, lesser(here[x + row], here[x + slice])) + 1);
        }
    }
}

prad_status prad_gather_zone_depths(prad_arena *arena, const prad_grey_scope *scope,
                                    const prad_offsets *offsets, prad_grey_counts *counts) {
    (void)offsets;
    PRAD_SCRATCH(scratch);
    const size_t zones = label_zones(scope);
    uint32_t *least = NULL;
    PRAD_NEW_UNSET(&scratch, least, zones);
    for (size_t zone = 0; zone < zones; zone++) {
        least[zone] = scope->totals[zone] == zone ? UINT16_MAX : 0;
    }
    measure_depths(scope, scope->lengths);
    const uint32_t *zone = scope->columns;
    for (size_t index = 0; index < scope->voxels.stretch_count; index++) {
        const prad_stretch stretch = scope->voxels.stretches[index];
        for (size_t here = stretch.start; here < stretch.start + stretch.length; here++) {
            uint32_t *depth = &least[scope->totals[*zone++]];
            *depth = lesser((uint16_t)*depth, scope->lengths[here]);
        }
    }
    return prad_count_cells(arena, scope->isa, scope->rows, least, zones, counts);
}
