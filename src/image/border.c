#include "image/border.h"

#include <string.h>

prad_rectangle prad_rectangle_clip(const prad_rectangle *area, const int size[2]) {
    const int x = area->x > 0 ? area->x : 0;
    const int y = area->y > 0 ? area->y : 0;
    const int right = area->x + area->width < size[0] ? area->x + area->width : size[0];
    const int bottom = area->y + area->height < size[1] ? area->y + area->height : size[1];
    return (prad_rectangle){x, y, right - x, bottom - y};
}

static void set_column(const prad_plane *plane, const prad_rectangle *inside, int x, int source) {
    double *to = prad_plane_at(plane, x, inside->y);
    for (int y = 0; y < inside->height; y++, to += plane->stride) {
        *to = source < 0 ? 0 : to[source - x];
    }
}

void prad_plane_set_border(const prad_plane *plane, const int size[2], prad_border border) {
    const prad_rectangle area = plane->area;
    const prad_rectangle inside = prad_rectangle_clip(&area, size);
    for (int x = area.x; x < area.x + area.width; x++) {
        const int source = prad_border_position(border, x, size[0]);
        if (x < 0 || x >= size[0]) {
            set_column(plane, &inside, x, source);
        }
    }
    const size_t bytes = (size_t)area.width * sizeof *plane->values;
    for (int y = area.y; y < area.y + area.height; y++) {
        const int source = prad_border_position(border, y, size[1]);
        if (source < 0) {
            memset(prad_plane_at(plane, area.x, y), 0, bytes);
        } else if (source != y) {
            memcpy(prad_plane_at(plane, area.x, y), prad_plane_at(plane, area.x, source), bytes);
        }
    }
}

prad_status prad_plane_extend(prad_arena *arena, const prad_plane *source, const int size[2],
                              prad_border border, const prad_rectangle *area, prad_plane *result) {
    const prad_plane given = *source;
    const prad_rectangle inside = prad_rectangle_clip(area, size);
    PRAD_TRY(prad_plane_create(arena, area, result));
    for (int y = inside.y; y < inside.y + inside.height; y++) {
        memcpy(prad_plane_at(result, inside.x, y), prad_plane_at(&given, inside.x, y),
               (size_t)inside.width * sizeof *given.values);
    }
    prad_plane_set_border(result, size, border);
    return PRAD_OK;
}

void prad_patch_paste(const prad_patch *patch, int z, const prad_plane *plane) {
    const prad_box *box = &patch->box;
    for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
        memcpy(patch->values + prad_box_offset(box, box->start[0], y, z),
               prad_plane_at(plane, box->start[0], y), (size_t)box->size[0] * sizeof(double));
    }
}

prad_status prad_plane_of_zeros(prad_arena *arena, const prad_rectangle *area, prad_plane *plane) {
    PRAD_TRY(prad_plane_create(arena, area, plane));
    memset(plane->values, 0, prad_plane_length(plane) * sizeof *plane->values);
    return PRAD_OK;
}
