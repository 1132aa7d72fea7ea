#include "io/nrrd_write.h"

#include "base/file.h"
#include "io/payload.h"

#include <string.h>

static void add_column(prad_text *header, const prad_affine *affine, int column, int dimensions) {
    for (int row = 0; row < dimensions; row++) {
        prad_text_add(header, row == 0 ? " (" : ",");
        prad_text_add_number(header, affine->rows[row][column]);
    }
    prad_text_add(header, ")");
}

/* Raw, since deflate gains little on the noise in doubles and would take most of the time. */
static void add_header(prad_text *header, const prad_stated_grid *stated) {
    const prad_grid grid = prad_stated_grid_placed(stated);
    const int dimensions = stated->dimensions;
    prad_text_add_format(header, "NRRD0004\ntype: double\ndimension: %d\n%s\nsizes:", dimensions,
                         dimensions == 3 ? "space: left-posterior-superior" : "space dimension: 2");
    for (int axis = 0; axis < dimensions; axis++) {
        prad_text_add_format(header, " %d", grid.size[axis]);
    }
    prad_text_add(header, "\nspace directions:");
    for (int axis = 0; axis < dimensions; axis++) {
        add_column(header, &grid.index_to_world, axis, dimensions);
    }
    prad_text_add_format(header,
                         "\nkinds: domain domain%s\nendian: %s\nencoding: raw\nspace origin:",
                         dimensions == 3 ? " domain" : "", PRAD_IS_BIG_ENDIAN ? "big" : "little");
    add_column(header, &grid.index_to_world, 3, dimensions);
    prad_text_add(header, "\n\n");
}

prad_status prad_nrrd_write_map(const char *path, const prad_stated_grid *stated,
                                const prad_box *box, const prad_region *region,
                                const double *values, double blank, prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_text header = {.arena = &scratch};
    add_header(&header, stated);
    const size_t count = prad_box_count(box);
    const size_t lead = header.length / sizeof(double) + 1;
    double *room = NULL;
    PRAD_NEW_UNSET(&scratch, room, lead + count);
    PRAD_TRY(prad_arena_status(&scratch));
    double *voxels = room + lead;
    prad_region_spread(region, values, blank, box, voxels);
    char *start = (char *)voxels - header.length;
    memcpy(start, prad_text_get(&header), header.length);
    return prad_file_write(path, start, header.length + count * sizeof *voxels, error);
}
