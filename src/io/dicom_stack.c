#include "io/dicom_stack.h"

#include "base/file.h"
#include "base/sort.h"
#include "data/distance.h"

#include <math.h>
#include <string.h>

/* Frames that lie closer along the normal are at one position. */
static const double SAME_POSITION_MM = 0.02;
/* The most by which direction cosines, or spacings as a share, may differ through rounding. */
static const double SAME_PLANE = 1e-3;
/* How far a slice may lie from its place on the grid, as a share of the spacing. */
static const double NOTED_OFFSET = 0.01;
static const double REFUSED_OFFSET = 0.05;

static const char *name_of(const prad_dicom_frame *frame) {
    return prad_path_name(frame->path);
}

bool prad_dicom_normal(const prad_dicom_frame *frame, double normal[3]) {
    const double *row = frame->orientation;
    const double *column = frame->orientation + 3;
    for (int i = 0; i < 3; i++) {
        normal[i] = row[(i + 1) % 3] * column[(i + 2) % 3] - row[(i + 2) % 3] * column[(i + 1) % 3];
    }
    const double length = sqrt(prad_dot(normal, normal));
    const bool usable = fabs(prad_dot(row, row) - 1) < 0.05 &&
                        fabs(prad_dot(column, column) - 1) < 0.05 && length > 0.9;
    for (int i = 0; i < 3; i++) {
        normal[i] = usable ? normal[i] / length : 0;
    }
    return usable;
}

bool prad_dicom_shares_plane(const prad_dicom_frame *frame, const prad_dicom_frame *model) {
    bool same = true;
    for (int i = 0; i < 6; i++) {
        same = same && fabs(frame->orientation[i] - model->orientation[i]) <= SAME_PLANE;
    }
    for (int i = 0; i < 2; i++) {
        same = same && frame->size[i] == model->size[i] &&
               fabs(frame->spacing_mm[i] / model->spacing_mm[i] - 1) <= SAME_PLANE;
    }
    return same;
}

static prad_status check_plane(const prad_dicom_frame *frame, const prad_dicom_frame *model,
                               prad_error *error) {
    double normal[3];
    if (frame->is_mosaic) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s is a mosaic, with many slices tiled in one picture. Convert "
                         "the series with dcm2niix, and name the NIfTI file",
                         name_of(frame));
    }
    if (!prad_dicom_normal(frame, normal) ||
        !(prad_dot(frame->position_mm, frame->position_mm) < 1e18) ||
        !(frame->spacing_mm[0] > 0 && frame->spacing_mm[1] > 0 && frame->size[0] >= 1 &&
          frame->size[1] >= 1)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s has no usable position, orientation, size or pixel spacing. Export "
                         "the original series, not a screen capture",
                         name_of(frame));
    }
    if (!prad_dicom_shares_plane(frame, model)) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%s and %s differ in orientation, size or pixel spacing, as the pictures of "
            "a localiser do. Put the files of one stack in a folder of their own",
            name_of(model), name_of(frame));
    }
    return PRAD_OK;
}

/* No series lasts twelve hours, so one that seems to has run past midnight. */
static void pass_midnight(prad_dicom_frames *frames) {
    const double day_s = 24 * 3600;
    double latest = NAN;
    for (size_t i = 0; i < frames->count; i++) {
        latest = fmax(latest, frames->items[i].time_of_day_s);
    }
    for (size_t i = 0; i < frames->count; i++) {
        if (latest - frames->items[i].time_of_day_s > day_s / 2) {
            frames->items[i].time_of_day_s += day_s;
        }
    }
}

/* The echo time of a dynamic series may wander a little, and must not then decide the order. */
static void level_echo_times(prad_dicom_frames *frames) {
    const double shortest_over_longest = 0.98;
    double shortest = NAN;
    double longest = NAN;
    for (size_t i = 0; i < frames->count; i++) {
        shortest = fmin(shortest, frames->items[i].echo_time_ms);
        longest = fmax(longest, frames->items[i].echo_time_ms);
    }
    for (size_t i = 0; i < frames->count && shortest >= shortest_over_longest * longest; i++) {
        frames->items[i].echo_time_ms = shortest;
    }
}

typedef struct placement {
    const prad_dicom_frame *frames;
    double *heights_mm; /* Along the normal. */
    size_t *slice_of;
    size_t slices;
} placement;

static int compare_heights(const void *shared, size_t first, size_t second) {
    const double *heights = shared;
    return PRAD_COMPARE(heights[first], heights[second]);
}

static prad_status place(prad_arena *arena, const prad_dicom_frames *frames, const double normal[3],
                         placement *placed) {
    *placed = (placement){.frames = frames->items};
    PRAD_NEW(arena, placed->heights_mm, frames->count);
    PRAD_NEW(arena, placed->slice_of, frames->count);
    for (size_t i = 0; i < frames->count; i++) {
        placed->heights_mm[i] = fmax(prad_dot(frames->items[i].position_mm, normal), -INFINITY);
    }
    size_t *order = NULL;
    PRAD_TRY(
        prad_sort_positions(arena, frames->count, compare_heights, placed->heights_mm, &order));
    double start = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (i == 0 || placed->heights_mm[order[i]] - start > SAME_POSITION_MM) {
            start = placed->heights_mm[order[i]];
            placed->slices++;
        }
        placed->slice_of[order[i]] = placed->slices - 1;
    }
    return PRAD_OK;
}

prad_status prad_dicom_count_slices(const prad_dicom_frames *frames, const double normal[3],
                                    size_t *slices) {
    PRAD_SCRATCH(scratch);
    placement placed;
    PRAD_TRY(place(&scratch, frames, normal, &placed));
    *slices = placed.slices;
    return PRAD_OK;
}

static int compare_identities(const prad_dicom_frame *first, const prad_dicom_frame *second) {
    const double a = fmax(first->instance_number, -INFINITY);
    const double b = fmax(second->instance_number, -INFINITY);
    if (a != b) {
        return a < b ? -1 : 1;
    }
    if (first->index != second->index) {
        return first->index < second->index ? -1 : 1;
    }
    return strcmp(first->instance_uid, second->instance_uid);
}

static int compare_frames(const void *shared, size_t first, size_t second) {
    const placement *placed = shared;
    if (placed->slice_of[first] != placed->slice_of[second]) {
        return placed->slice_of[first] < placed->slice_of[second] ? -1 : 1;
    }
    const int order = prad_dicom_compare_volumes(&placed->frames[first], &placed->frames[second]);
    return order != 0 ? order : compare_identities(&placed->frames[first], &placed->frames[second]);
}

static prad_status refuse_duplicate(const prad_dicom_frame *first, const prad_dicom_frame *second,
                                    prad_error *error) {
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "a slice is duplicated: %s and %s lie at the same position, and no b-value, "
                     "echo or time tells them apart. Remove the one that does not belong",
                     name_of(first), name_of(second));
}

/* Fills `frames` and `copies`, and counts the frames at each position. */
static prad_status arrange(prad_arena *arena, const placement *placed, size_t count,
                           prad_dicom_stack *stack, size_t *depths, prad_error *error) {
    size_t *order = NULL;
    PRAD_TRY(prad_sort_positions(arena, count, compare_frames, placed, &order));
    PRAD_NEW(arena, stack->frames, count);
    PRAD_NEW(arena, stack->copies, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const prad_dicom_frame *frame = &placed->frames[order[i]];
        size_t *depth = &depths[placed->slice_of[order[i]]];
        const prad_dicom_frame *last = *depth > 0 ? stack->frames[kept - 1] : NULL;
        if (last != NULL && prad_dicom_compare_volumes(last, frame) == 0) {
            if (compare_identities(last, frame) == 0) {
                stack->copies[stack->copy_count][0] = last;
                stack->copies[stack->copy_count++][1] = frame;
                continue;
            }
            /* Repeats and directions of one b-value may differ in nothing but their numbers. */
            const bool is_numbered =
                frame->index != last->index || frame->instance_number > last->instance_number;
            if (!(frame->is_diffusion && frame->b_value >= 0 && is_numbered)) {
                return refuse_duplicate(last, frame, error);
            }
        }
        stack->frames[kept++] = frame;
        ++*depth;
    }
    return PRAD_OK;
}

static prad_status check_depths(const prad_dicom_stack *stack, const size_t *depths,
                                prad_error *error) {
    for (size_t slice = 1; slice < stack->slices; slice++) {
        if (depths[slice] != depths[0]) {
            return PRAD_FAIL(
                error, PRAD_ERROR_INPUT,
                "a slice is missing or duplicated: the pictures number %zu at the position of "
                "%s, but %zu at that of %s. Copy or export the whole series again",
                depths[0], name_of(stack->frames[0]), depths[slice],
                name_of(stack->frames[slice * depths[0]]));
        }
    }
    return PRAD_OK;
}

static prad_status explain_offset(const prad_dicom_stack *stack, const double normal[3],
                                  const prad_dicom_frame *worst, double offset_mm,
                                  prad_error *error) {
    double narrowest = INFINITY;
    double widest = 0;
    size_t after = 0;
    for (size_t i = stack->volumes; i < stack->slices * stack->volumes; i += stack->volumes) {
        const double gap = prad_dot(stack->frames[i]->position_mm, normal) -
                           prad_dot(stack->frames[i - stack->volumes]->position_mm, normal);
        narrowest = fmin(narrowest, gap);
        after = gap > widest ? i : after;
        widest = fmax(widest, gap);
    }
    if (widest > (1 + REFUSED_OFFSET) * narrowest) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: %s and %s are neighbours %.4g mm apart, and others %.4g mm. Copy or "
                         "export the whole series again",
                         widest > 1.9 * narrowest ? "a slice is missing"
                                                  : "the slices are unevenly spaced",
                         name_of(stack->frames[after - stack->volumes]),
                         name_of(stack->frames[after]), widest, narrowest);
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                     "%s lies %.3g mm from its place in an evenly spaced stack. Export the series "
                     "as it was acquired",
                     name_of(worst), offset_mm);
}

static prad_status check_offsets(prad_arena *arena, const prad_dicom_stack *stack,
                                 const double normal[3], const double step[3], prad_texts *notes,
                                 prad_error *error) {
    const prad_dicom_frame *worst = stack->frames[0];
    double greatest_mm = 0;
    for (size_t i = 0; i < stack->slices * stack->volumes; i++) {
        const size_t slice = i / stack->volumes;
        double offset[3];
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = stack->frames[i]->position_mm[axis] -
                           stack->frames[0]->position_mm[axis] - (double)slice * step[axis];
        }
        if (sqrt(prad_dot(offset, offset)) > greatest_mm) {
            greatest_mm = sqrt(prad_dot(offset, offset));
            worst = stack->frames[i];
        }
    }
    const double spacing_mm = prad_dot(step, normal);
    if (greatest_mm > REFUSED_OFFSET * spacing_mm) {
        return explain_offset(stack, normal, worst, greatest_mm, error);
    }
    if (greatest_mm > NOTED_OFFSET * spacing_mm) {
        PRAD_TRY(PRAD_NOTE(arena, notes,
                           "its slices lie up to %.2g mm from an even spacing of %.4g mm",
                           greatest_mm, spacing_mm));
    }
    const double stated_mm =
        worst->slice_spacing_mm > 0 ? worst->slice_spacing_mm : worst->thickness_mm;
    if (stated_mm > 0 && spacing_mm > 1.5 * stated_mm) {
        return PRAD_NOTE(
            arena, notes,
            "its slices are %.4g mm apart, but their headers say %.4g mm: some may be missing",
            spacing_mm, stated_mm);
    }
    return PRAD_OK;
}

/* The third axis joins the slices' corners, so a tilted gantry shears the grid. */
static prad_status find_grid(prad_arena *arena, prad_dicom_stack *stack, const double normal[3],
                             prad_texts *notes, prad_error *error) {
    const prad_dicom_frame *first = stack->frames[0];
    const prad_dicom_frame *last = stack->frames[(stack->slices - 1) * stack->volumes];
    double lone_mm = first->slice_spacing_mm > 0 ? first->slice_spacing_mm : first->thickness_mm;
    if (stack->slices == 1 && !(lone_mm > 0)) {
        lone_mm = 1;
        PRAD_TRY(PRAD_NOTE(arena, notes, "its one slice has no thickness, so 1 mm is assumed"));
    }
    double step[3];
    for (int i = 0; i < 3; i++) {
        step[i] = stack->slices == 1 ? lone_mm * normal[i]
                                     : (last->position_mm[i] - first->position_mm[i]) /
                                           (double)(stack->slices - 1);
        double *row = stack->index_to_world.rows[i];
        for (size_t axis = 0; axis < 2; axis++) {
            const double *direction = first->orientation + 3 * axis;
            row[axis] =
                direction[i] / sqrt(prad_dot(direction, direction)) * first->spacing_mm[axis];
        }
        row[2] = step[i];
        row[3] = first->position_mm[i];
    }
    return check_offsets(arena, stack, normal, step, notes, error);
}

prad_status prad_dicom_stack_build(prad_arena *arena, prad_dicom_frames *frames,
                                   prad_dicom_stack *stack, prad_texts *notes, prad_error *error) {
    for (size_t i = 0; i < frames->count; i++) {
        PRAD_TRY(check_plane(&frames->items[i], &frames->items[0], error));
    }
    pass_midnight(frames);
    level_echo_times(frames);
    double normal[3];
    prad_dicom_normal(&frames->items[0], normal);
    placement placed;
    PRAD_TRY(place(arena, frames, normal, &placed));
    size_t *depths = NULL;
    PRAD_NEW(arena, depths, placed.slices);
    *stack = (prad_dicom_stack){.slices = placed.slices};
    PRAD_TRY(arrange(arena, &placed, frames->count, stack, depths, error));
    PRAD_TRY(check_depths(stack, depths, error));
    stack->volumes = depths[0];
    PRAD_TRY(find_grid(arena, stack, normal, notes, error));
    return prad_dicom_stack_axes(arena, stack, notes, error);
}
