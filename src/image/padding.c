#include "image/padding.h"

#include <string.h>

prad_box prad_border_sources(prad_border border, const prad_grid *grid, const prad_box *box) {
    prad_box sources;
    for (int axis = 0; axis < 3; axis++) {
        int least = grid->size[axis];
        int greatest = 0;
        for (int index = 0; index < box->size[axis]; index++) {
            const int place =
                prad_border_position(border, box->start[axis] + index, grid->size[axis]);
            least = place >= 0 && place < least ? place : least;
            greatest = place > greatest ? place : greatest;
        }
        sources.start[axis] = least;
        sources.size[axis] = greatest + 1 - least;
    }
    return sources;
}

/* Copies `count` voxels along an axis from `start`. Any coordinate may lie beyond the grid. */
static void cut_line(const prad_patch *source, prad_border border, const int start[3], int axis,
                     int count, double *line) {
    int voxel[3];
    for (int other = 0; other < 3; other++) {
        voxel[other] = other == axis
                           ? source->box.start[axis]
                           : prad_border_position(border, start[other], source->grid.size[other]);
        if (voxel[other] < 0) {
            memset(line, 0, (size_t)count * sizeof *line);
            return;
        }
    }
    const double *values = prad_patch_at(source, voxel);
    const ptrdiff_t stride = prad_patch_stride(source, axis);
    const int size = source->grid.size[axis];
    for (int index = 0; index < count;) {
        const int place = prad_border_position(border, start[axis] + index, size);
        if (axis == 0 && place >= 0 && place == start[0] + index) {
            const int inside = size - place < count - index ? size - place : count - index;
            memcpy(line + index, values + (place - voxel[0]), (size_t)inside * sizeof *line);
            index += inside;
        } else {
            line[index++] = place < 0 ? 0 : values[(place - voxel[axis]) * stride];
        }
    }
}

prad_status prad_patch_pad(prad_arena *arena, const prad_patch *source, prad_border border,
                           const prad_box *box, prad_patch *padded) {
    const prad_patch given = *source;
    PRAD_TRY(prad_patch_create(arena, &given.grid, box, padded));
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const int start[] = {box->start[0], y, z};
            cut_line(&given, border, start, 0, box->size[0], prad_patch_at(padded, start));
        }
    }
    return PRAD_OK;
}

static void start_of_row(const prad_section *section, int x, int y, int voxel[3]) {
    voxel[section->axes[0]] = x;
    voxel[section->axes[1]] = y;
    voxel[section->axes[2]] = section->position;
}

void prad_section_cut(const prad_patch *source, prad_border border, const prad_section *section,
                      const prad_plane *plane) {
    const prad_rectangle area = plane->area;
    for (int y = area.y; y < area.y + area.height; y++) {
        int start[3] = {0};
        start_of_row(section, area.x, y, start);
        cut_line(source, border, start, section->axes[0], area.width,
                 prad_plane_at(plane, area.x, y));
    }
}

void prad_section_add(const prad_plane *plane, const prad_section *section,
                      const prad_patch *patch) {
    const prad_rectangle area = plane->area;
    const ptrdiff_t stride = prad_patch_stride(patch, section->axes[0]);
    for (int y = area.y; y < area.y + area.height; y++) {
        int start[3] = {0};
        start_of_row(section, area.x, y, start);
        double *line = prad_patch_at(patch, start);
        const double *row = prad_plane_at(plane, area.x, y);
        for (ptrdiff_t x = 0; x < area.width; x++) {
            line[x * stride] += row[x];
        }
    }
}
