/* ImageJ shapes, from one .roi file or a zip of them, gathered into segments. */
#include "io/mask_formats.h"

#include "base/sort.h"
#include "io/imagej_shape.h"
#include "io/zip.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHAPE_LIMIT = 5000,
    SHAPES_BYTE_LIMIT = 128 << 20
};

static const char DIGITS[] = "0123456789";

typedef struct shape_set {
    prad_arena *arena;
    prad_error *error;
    size_t count;
    prad_imagej_shape *shapes;
    size_t points_left;
} shape_set;

/* The ROI Manager names a shape SLICE-Y-X, or Y-X on a single image, with at least four digits in
 * each. It adds -1, -2 and so on to repeats. */
static bool is_automatic(const char *name, int *slice) {
    const char *rest = name;
    int fields = 0;
    while (strspn(rest, DIGITS) >= 4 && strspn(rest, DIGITS) <= 7) {
        rest += strspn(rest, DIGITS);
        rest += *rest == '-';
        fields++;
    }
    const bool is = fields >= 2 && rest[strspn(rest, DIGITS)] == '\0';
    if (is && fields == 3 && *slice == 0) {
        *slice = (int)strtol(name, NULL, 10);
    }
    return is;
}

/* The roifile package names each shape by a UUID. */
static bool is_uuid(const char *name) {
    return strlen(name) == 36 && strspn(name, "0123456789abcdef-") == 36 && name[8] == '-';
}

/* Afterwards the shape's name is that of its segment. */
static prad_status add_shape(shape_set *set, const prad_bytes *bytes, const char *path,
                             bool is_member) {
    if (set->count == SHAPE_LIMIT) {
        return PRAD_FAIL(set->error, PRAD_ERROR_INPUT,
                         "there are more shapes than the limit of %d. Save fewer in one file",
                         SHAPE_LIMIT);
    }
    PRAD_GROW(set->arena, set->shapes, set->count);
    prad_imagej_shape *shape = &set->shapes[set->count++];
    PRAD_TRY(prad_imagej_shape_read(set->arena, bytes, &set->points_left, shape, set->error));
    const char *stem = NULL;
    PRAD_ASSIGN_OR_RETURN(stem, prad_path_with_ending(set->arena, prad_path_name(path), ""));
    const char *name = *shape->name == '\0' && is_member ? stem : shape->name;
    const bool is_unnamed = is_automatic(name, &shape->slice) || is_uuid(name) || *name == '\0';
    is_automatic(stem, &shape->slice);
    PRAD_ASSIGN_OR_RETURN(shape->name, !is_unnamed ? name
                                       : shape->group > 0
                                           ? prad_arena_format(set->arena, "Group %d", shape->group)
                                           : "ROI");
    return PRAD_OK;
}

static prad_status add_members(shape_set *set, const prad_bytes *bytes) {
    PRAD_SCRATCH(listing);
    PRAD_ZIP(archive);
    PRAD_TRY(prad_zip_open(&listing, bytes, &archive, set->error));
    size_t bytes_left = SHAPES_BYTE_LIMIT;
    for (size_t index = 0; index < archive.count; index++) {
        PRAD_SCRATCH(scratch);
        const char *name = archive.members[index].name;
        /* macOS packs a ._NAME beside each file. */
        if (!prad_path_ends_with(name, ".roi") || *prad_path_name(name) == '.') {
            continue;
        }
        prad_bytes member;
        PRAD_TRY(prad_zip_read(&scratch, &archive, index, bytes_left, &member, set->error));
        bytes_left -= member.size;
        const prad_status status = add_shape(set, &member, name, true);
        PRAD_TRY(prad_blame(name, status, set->error));
    }
    return set->count > 0 ? PRAD_OK
                          : PRAD_FAIL(set->error, PRAD_ERROR_INPUT,
                                      "this zip archive holds no .roi file. Unpack it, or name the "
                                      "RoiSet.zip that ImageJ's ROI Manager saves");
}

/* A second "lesion" becomes "lesion-1". Without the first, that is a name that somebody chose. */
static void join_repeats(shape_set *set) {
    for (prad_imagej_shape *own = set->shapes; own < set->shapes + set->count; own++) {
        const char *hyphen = strrchr(own->name, '-');
        if (hyphen == NULL || hyphen[1] == '\0' || hyphen[1 + strspn(hyphen + 1, DIGITS)] != '\0') {
            continue;
        }
        const size_t length = (size_t)(hyphen - own->name);
        for (size_t index = 0; index < set->count; index++) {
            const char *bare = set->shapes[index].name;
            if (strncmp(bare, own->name, length) == 0 && bare[length] == '\0') {
                own->name = bare;
                break;
            }
        }
    }
}

static bool differ_only_in_digits(const char *first, const char *second) {
    for (;; first++, second++) {
        first += strspn(first, DIGITS);
        second += strspn(second, DIGITS);
        if (*first != *second || *first == '\0') {
            return *first == *second;
        }
    }
}

static int compare_slices(const void *first, const void *second) {
    const prad_imagej_shape *one = first;
    const prad_imagej_shape *other = second;
    return PRAD_COMPARE(one->slice, other->slice);
}

static void span_of(const prad_imagej_shape *shape, int axis, double span[2]) {
    span[0] = PRAD_COORDINATE_LIMIT;
    span[1] = -PRAD_COORDINATE_LIMIT;
    for (size_t index = 0; index < shape->outline.count; index++) {
        const prad_contour *contour = &shape->outline.contours[index];
        for (size_t point = 0; point < contour->count; point++) {
            const double at = contour->points[point][axis];
            span[0] = at < span[0] ? at : span[0];
            span[1] = at > span[1] ? at : span[1];
        }
    }
}

static bool lies_on(const prad_imagej_shape *upper, const prad_imagej_shape *lower) {
    bool lies =
        lower->slice > 0 && upper->slice - 1 == lower->slice && upper->group == lower->group;
    for (int axis = 0; axis < 2; axis++) {
        double spans[2][2];
        span_of(upper, axis, spans[0]);
        span_of(lower, axis, spans[1]);
        lies &= spans[0][0] < spans[1][1] && spans[1][0] < spans[0][1];
    }
    return lies;
}

/* Names such as "slice 4" and "slice 5" count the slices of one lesion, if their shapes form one
 * stack. */
static prad_status join_stack(shape_set *set, prad_texts *notes) {
    if (set->count < 2) {
        return PRAD_OK;
    }
    PRAD_SCRATCH(scratch);
    prad_imagej_shape *sorted = NULL;
    PRAD_NEW_UNSET(&scratch, sorted, set->count);
    memcpy(sorted, set->shapes, set->count * sizeof *sorted);
    qsort(sorted, set->count, sizeof *sorted, compare_slices);
    bool is_stack = true;
    for (size_t index = 1; index < set->count && is_stack; index++) {
        const prad_imagej_shape *own = &sorted[index];
        is_stack = lies_on(own, own - 1) && strcmp(own->name, own[-1].name) != 0 &&
                   differ_only_in_digits(own->name, own[-1].name);
    }
    for (size_t index = 0; is_stack && index < set->count; index++) {
        set->shapes[index].name = "ROI";
    }
    return is_stack ? PRAD_NOTE(set->arena, notes,
                                "the %zu numbered shapes lie on one another, slice by slice, and "
                                "are taken as one segment",
                                set->count)
                    : PRAD_OK;
}

static prad_status add_to_segment(const shape_set *set, size_t index, prad_texts *names,
                                  prad_drawing *drawings, prad_mask *mask) {
    const prad_imagej_shape *shape = &set->shapes[index];
    const size_t position = prad_texts_find(names, shape->name);
    prad_drawing *drawing = &drawings[position];
    if (position == names->count) {
        const prad_segment segment = {
            .name = shape->name, .label = (double)position + 1, .drawing = drawing};
        PRAD_TRY(prad_texts_add(set->arena, names, shape->name));
        PRAD_TRY(prad_mask_add(set->arena, segment, mask, set->error));
    }
    for (size_t each = 0; each < shape->outline.count; each++) {
        PRAD_GROW(set->arena, drawing->contours, drawing->count);
        prad_contour *contour = &drawing->contours[drawing->count++];
        *contour = shape->outline.contours[each];
        contour->group = index;
        contour->level = shape->slice;
    }
    return PRAD_OK;
}

prad_status prad_imagej_read(prad_arena *arena, const char *path, prad_mask *mask,
                             prad_texts *notes, prad_error *error) {
    PRAD_SCRATCH(scratch);
    shape_set set = {.arena = arena, .error = error, .points_left = PRAD_POINT_LIMIT};
    prad_bytes bytes;
    PRAD_TRY(prad_file_read(&scratch, path, SHAPES_BYTE_LIMIT, &bytes, error));
    PRAD_TRY(prad_blame(path,
                        prad_zip_detect(&bytes) ? add_members(&set, &bytes)
                                                : add_shape(&set, &bytes, path, false),
                        error));
    join_repeats(&set);
    PRAD_TRY(join_stack(&set, notes));
    prad_texts names = {0};
    prad_drawing *drawings = NULL;
    PRAD_NEW(arena, drawings, set.count);
    *mask = (prad_mask){.form = PRAD_MASK_SHAPES};
    for (size_t index = 0; index < set.count; index++) {
        PRAD_TRY(prad_blame(path, add_to_segment(&set, index, &names, drawings, mask), error));
    }
    return PRAD_OK;
}
