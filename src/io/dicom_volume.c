#include "io/dicom_volume.h"

#include "io/dicom_stack.h"
#include "io/dicom_tags.h"
#include "io/diffusivity.h"
#include "io/payload.h"
#include "io/remarks.h"
#include "io/storage_order.h"

#include <math.h>
#include <string.h>

enum {
    VALUES_AT_ONCE = 1024
};

typedef struct assembly {
    prad_arena *scratch;
    const prad_dicom_group *group;
    prad_dicom_frames frames; /* In the order of their files. */
    prad_dicom_stack stack;
    prad_texts remarks;
    bool undoes_gain;
    bool rescales; /* The frames differ in type or scale, so each is converted to real numbers. */
    bool is_lossy;
    prad_payload payload;
    size_t plane; /* The pixels in a frame. */
    char *voxels;
} assembly;

/* Philips' "floating point value" is the displayed value over both slopes. */
static prad_dicom_scale scale_of(const assembly *state, const prad_dicom_frame *frame) {
    const prad_dicom_scale declared = frame->declared;
    if (!state->undoes_gain) {
        return declared;
    }
    return (prad_dicom_scale){1 / frame->philips_slope,
                              declared.intercept / (declared.slope * frame->philips_slope)};
}

static prad_status choose_gain(assembly *state, prad_volume_use use, prad_error *error) {
    const prad_dicom_frame *first = &state->frames.items[0];
    const bool is_map = first->content >= PRAD_CONTENT_ADC && first->content <= PRAD_CONTENT_PHASE;
    if (is_map && use == PRAD_USE_SERIES) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "this is a finished map or phase, where signal to fit is needed. Name "
                         "the series that it was made from");
    }
    if (first->content == PRAD_CONTENT_COMPUTED_B && use == PRAD_USE_SERIES) {
        return prad_refuse_computed_b(error);
    }
    /* One b-value alone may be converted now, and joined to the others later. */
    const bool could_be_fitted = state->stack.volumes > 1 || state->stack.b_values.count > 0;
    const bool is_signal =
        !is_map && (use == PRAD_USE_SERIES || (use == PRAD_USE_ANY && could_be_fitted));
    state->undoes_gain = is_signal && !isnan(first->philips_slope);
    for (size_t i = 0; i < state->frames.count && is_signal; i++) {
        if (isnan(state->frames.items[i].philips_slope) == state->undoes_gain) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "only one of %s and %s has Philips' scale slope, so their signal "
                             "cannot be compared. Export the series again with its private tags",
                             prad_path_name(first->path),
                             prad_path_name(state->frames.items[i].path));
        }
    }
    return PRAD_OK;
}

static prad_status choose_scale(assembly *state, prad_error *error) {
    const prad_dicom_frame *first = &state->frames.items[0];
    const prad_dicom_scale common = scale_of(state, first);
    for (size_t i = 0; i < state->frames.count; i++) {
        const prad_dicom_frame *frame = &state->frames.items[i];
        const prad_dicom_scale scale = scale_of(state, frame);
        if (frame->has_curved_scale) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s maps its pixels to an ADC through a table or several lines. "
                             "Export the map with one slope, or as real numbers",
                             prad_path_name(frame->path));
        }
        if (!isfinite(scale.slope) || scale.slope == 0 || !isfinite(scale.intercept) ||
            frame->adc_unit != first->adc_unit) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "the rescaling of %s is zero, no number, or in another unit than the "
                             "rest. Export the series again",
                             prad_path_name(frame->path));
        }
        state->rescales =
            state->rescales || scale.slope != common.slope || scale.intercept != common.intercept ||
            frame->bits_allocated != first->bits_allocated || frame->is_signed != first->is_signed;
    }
    state->payload.slope = state->rescales ? 1 : common.slope;
    state->payload.intercept = state->rescales ? 0 : common.intercept;
    return PRAD_OK;
}

static prad_status plan(assembly *state, prad_volume_use use, prad_error *error) {
    PRAD_TRY(prad_dicom_group_frames(state->scratch, state->group, &state->frames));
    if (state->frames.count > PRAD_DICOM_FRAME_LIMIT) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the series has %zu pictures, past the limit of %d", state->frames.count,
                         PRAD_DICOM_FRAME_LIMIT);
    }
    PRAD_TRY(prad_dicom_select(state->scratch, &state->frames, use == PRAD_USE_IMAGE,
                               &state->remarks, error));
    PRAD_TRY(prad_dicom_stack_build(state->scratch, &state->frames, &state->stack, &state->remarks,
                                    error));
    PRAD_TRY(choose_gain(state, use, error));
    return choose_scale(state, error);
}

/* Opens the frame's file if the scan left it closed, and refuses pixels that are not plain values.
 */
static prad_status open_pixels(assembly *state, const prad_dicom_frame *frame,
                               prad_dicom_file **file, prad_dicom_pixels *pixels,
                               prad_error *error) {
    prad_dicom_header *header = state->group->headers[frame->file];
    if (header->file == NULL) {
        PRAD_TRY(prad_dicom_open(header->path, &header->file, error));
    }
    *file = header->file;
    PRAD_TRY(prad_dicom_describe(*file, pixels, error));
    if (pixels->frames != header->frames.count || (double)pixels->columns != frame->size[0] ||
        (double)pixels->rows != frame->size[1]) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it holds %zu pictures, but the position of %zu. Export the series "
                         "again as classic or enhanced MR",
                         header->path, pixels->frames, header->frames.count);
    }
    return PRAD_OK;
}

static prad_status check_file(assembly *state, const char *path, prad_dicom_file *file,
                              prad_error *error) {
    PRAD_SCRATCH(scratch);
    prad_dicom_item *root = prad_dicom_root(file);
    if (prad_dicom_first(root, PRAD_TAG_MODALITY_LUT) != NULL ||
        strcmp(prad_dicom_text(&scratch, root, PRAD_TAG_PHOTOMETRIC_INTERPRETATION),
               "PALETTE COLOR") == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its pixels point into a table of colours or values. Export the "
                         "series as grey values",
                         path);
    }
    state->is_lossy = state->is_lossy || prad_dicom_number(root, PRAD_TAG_LOSSY_COMPRESSION) == 1;
    return prad_arena_status(&scratch);
}

static prad_status decode(assembly *state, const prad_dicom_frame *frame, void *buffer,
                          void *target, prad_error *error) {
    prad_dicom_file *file = NULL;
    prad_dicom_pixels pixels;
    PRAD_TRY(open_pixels(state, frame, &file, &pixels, error));
    PRAD_TRY(check_file(state, frame->path, file, error));
    state->is_lossy = state->is_lossy || pixels.is_lossy;
    if (!state->rescales) {
        return pixels.type == state->payload.type
                   ? prad_dicom_decode(file, frame->index, target, error)
                   : PRAD_FAIL(error, PRAD_ERROR_INPUT,
                               "%s: its type of pixel is not that of the other files. Export the "
                               "series again",
                               frame->path);
    }
    PRAD_TRY(prad_dicom_decode(file, frame->index, buffer, error));
    const prad_dicom_scale scale = scale_of(state, frame);
    const prad_volume stored = {
        .type = pixels.type, .voxels = buffer, .slope = scale.slope, .intercept = scale.intercept};
    if (state->payload.type == PRAD_FLOAT64) {
        prad_volume_values(&stored, 0, state->plane, target);
        return PRAD_OK;
    }
    for (size_t first = 0; first < state->plane; first += VALUES_AT_ONCE) {
        double values[VALUES_AT_ONCE];
        const size_t count =
            state->plane - first < VALUES_AT_ONCE ? state->plane - first : VALUES_AT_ONCE;
        prad_volume_values(&stored, first, count, values);
        for (size_t i = 0; i < count; i++) {
            ((float *)target)[first + i] = (float)values[i];
        }
    }
    return PRAD_OK;
}

/* For each frame, where it goes in the volume and, if it is a copy, the frame that it repeats. */
typedef struct destination {
    size_t plane;
    const prad_dicom_frame *original;
} destination;

static prad_status find_destinations(const assembly *state, destination **destinations) {
    const prad_dicom_stack *stack = &state->stack;
    const prad_dicom_frame *base = state->frames.items;
    destination *found = NULL;
    PRAD_NEW(state->scratch, found, state->frames.count);
    for (size_t i = 0; i < stack->slices * stack->volumes; i++) {
        found[stack->frames[i] - base].plane =
            i % stack->volumes * stack->slices + i / stack->volumes;
    }
    for (size_t i = 0; i < stack->copy_count; i++) {
        const prad_dicom_frame *original = stack->copies[i][0];
        found[stack->copies[i][1] - base] = (destination){found[original - base].plane, original};
    }
    *destinations = found;
    return PRAD_OK;
}

/* File by file, so that one at a time is held decompressed. An original precedes its copies. */
static prad_status fill(assembly *state, prad_error *error) {
    const size_t plane_bytes = state->plane * prad_voxel_size(state->payload.type);
    destination *destinations = NULL;
    double *buffer = NULL;
    char *copy = NULL;
    PRAD_TRY(find_destinations(state, &destinations));
    PRAD_NEW_UNSET(state->scratch, buffer, state->rescales ? state->plane : 1);
    PRAD_NEW_UNSET(state->scratch, copy, state->stack.copy_count > 0 ? plane_bytes : 1);
    for (size_t i = 0; i < state->frames.count; i++) {
        const prad_dicom_frame *frame = &state->frames.items[i];
        const prad_dicom_frame *original = destinations[i].original;
        char *target = state->voxels + destinations[i].plane * plane_bytes;
        PRAD_TRY(decode(state, frame, buffer, original != NULL ? copy : target, error));
        if (original != NULL && memcmp(copy, target, plane_bytes) != 0) {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                             "%s: a slice is duplicated: %s has the same header and other pixels. "
                             "Remove the one that does not belong",
                             frame->path, original->path);
        }
        if (i + 1 == state->frames.count || frame[1].file != frame->file) {
            prad_dicom_close(&state->group->headers[frame->file]->file);
        }
    }
    if (state->stack.copy_count > 0) {
        PRAD_TRY(PRAD_NOTE(state->scratch, &state->remarks,
                           "left out %zu duplicated picture%s, such as %s, an exact copy of %s",
                           state->stack.copy_count, prad_plural(state->stack.copy_count),
                           state->stack.copies[0][1]->path, state->stack.copies[0][0]->path));
    }
    return state->is_lossy ? PRAD_NOTE(state->scratch, &state->remarks,
                                       "it was compressed with loss, which changes texture")
                           : PRAD_OK;
}

static prad_status describe_payload(assembly *state, const char *path, prad_error *error) {
    prad_dicom_file *file = NULL;
    prad_dicom_pixels pixels;
    PRAD_TRY(open_pixels(state, &state->frames.items[0], &file, &pixels, error));
    prad_payload *payload = &state->payload;
    const prad_voxel_type real = prad_voxel_size(pixels.type) > 2 ? PRAD_FLOAT64 : PRAD_FLOAT32;
    payload->type = state->rescales ? real : pixels.type;
    payload->size[0] = (double)pixels.columns;
    payload->size[1] = (double)pixels.rows;
    payload->size[2] = (double)state->stack.slices;
    payload->size[3] = (double)state->stack.volumes;
    payload->index_to_world = state->stack.index_to_world;
    state->plane = pixels.columns * pixels.rows;
    return prad_blame(path, prad_payload_check(state->scratch, payload, &state->remarks, error),
                      error);
}

static prad_status copy_axis(prad_arena *arena, const prad_numbers *axis, prad_numbers *copy) {
    if (axis->count > 0) {
        PRAD_NEW_UNSET(arena, copy->items, axis->count);
        memcpy(copy->items, axis->items, axis->count * sizeof *axis->items);
        copy->count = axis->count;
    }
    return PRAD_OK;
}

/* Siemens saves each time point as a series of its own. Only the clock relates those parts. */
static prad_status add_time_of_day(prad_arena *arena, const assembly *state, prad_volume *volume) {
    double earliest = NAN;
    for (size_t i = 0; i < state->frames.count; i++) {
        earliest = fmin(earliest, state->frames.items[i].time_of_day_s);
    }
    const bool is_part = volume->frames == 1 && volume->b_values.count == 0 && !isnan(earliest);
    return copy_axis(arena, &(prad_numbers){is_part, &earliest}, &volume->times_s);
}

static prad_slice_numbering numbering_of(const prad_dicom_stack *stack) {
    bool rises = false;
    bool falls = false;
    for (size_t slice = 1; slice < stack->slices; slice++) {
        const prad_dicom_frame *before = stack->frames[(slice - 1) * stack->volumes];
        const prad_dicom_frame *frame = stack->frames[slice * stack->volumes];
        const double step = frame->file == before->file
                                ? (double)frame->index - (double)before->index
                                : frame->instance_number - before->instance_number;
        rises |= step > 0;
        falls |= step < 0;
    }
    return !falls ? PRAD_NUMBERS_RISE : rises ? PRAD_NUMBERS_JUMP : PRAD_NUMBERS_FALL;
}

prad_status prad_dicom_volume(prad_arena *arena, const char *path, const prad_dicom_group *group,
                              prad_volume_use use, prad_volume *volume, prad_texts *notes,
                              prad_error *error) {
    PRAD_SCRATCH(scratch);
    PRAD_SCRATCH(held);
    assembly state = {.scratch = &scratch, .group = group};
    PRAD_TRY(prad_blame(path, plan(&state, use, error), error));
    PRAD_TRY(describe_payload(&state, path, error));
    const size_t size = state.plane * state.stack.slices * state.stack.volumes *
                        prad_voxel_size(state.payload.type);
    PRAD_NEW_UNSET(&held, state.voxels, size);
    PRAD_TRY(fill(&state, error));
    const double *lengths = state.payload.size;
    *volume = (prad_volume){
        .grid = {{(int)lengths[0], (int)lengths[1], (int)lengths[2]}, state.stack.index_to_world},
        .placing.frame = state.frames.items[0].frame_of_reference,
        .numbering = numbering_of(&state.stack),
        .frames = state.stack.volumes,
        .type = state.payload.type,
        .voxels = state.voxels,
        .slope = state.payload.slope,
        .intercept = state.payload.intercept,
        .is_exponential_adc = state.frames.items[0].content == PRAD_CONTENT_EXPONENTIAL_ADC,
        .repetition_time_ms = state.frames.items[0].repetition_time_ms,
        .scanner = state.frames.items[0].scanner,
        .adc_unit = state.frames.items[0].adc_unit};
    PRAD_TRY(prad_volume_to_lps(&held, volume));
    PRAD_TRY(copy_axis(&held, &state.stack.b_values, &volume->b_values));
    PRAD_TRY(copy_axis(&held, &state.stack.echo_times_ms, &volume->echo_times_ms));
    PRAD_TRY(copy_axis(&held, &state.stack.times_s, &volume->times_s));
    if (use == PRAD_USE_SERIES) {
        PRAD_TRY(add_time_of_day(&held, &state, volume));
    }
    PRAD_TRY(prad_remarks_note(arena, path, &state.remarks, notes));
    prad_arena_adopt(arena, &held);
    return PRAD_OK;
}
