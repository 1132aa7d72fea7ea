/* Which frames of a series are its image. */
#include "io/dicom_stack.h"
#include "num/order.h"

#include "base/sort.h"
#include "data/distance.h"

#include <math.h>
#include <stdlib.h>

static const char *const CONTENT_NAMES[PRAD_CONTENT_COUNT] = {
    [PRAD_CONTENT_MAGNITUDE] = "magnitude",
    [PRAD_CONTENT_ADC] = "ADC",
    [PRAD_CONTENT_EXPONENTIAL_ADC] = "exponential ADC",
    [PRAD_CONTENT_OTHER_MAP] = "derived map",
    [PRAD_CONTENT_PHASE] = "phase",
    [PRAD_CONTENT_REAL] = "real-part",
    [PRAD_CONTENT_IMAGINARY] = "imaginary-part",
    [PRAD_CONTENT_WATER] = "water",
    [PRAD_CONTENT_FAT] = "fat",
    [PRAD_CONTENT_IN_PHASE] = "in-phase",
    [PRAD_CONTENT_OPPOSED_PHASE] = "opposed-phase",
    [PRAD_CONTENT_COMPUTED_B] = "computed b-value",
    [PRAD_CONTENT_LOCALISER] = "localiser",
};

static void keep_if(prad_dicom_frames *frames,
                    bool (*keeps)(const prad_dicom_frame *, const void *), const void *shared) {
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (keeps(&frames->items[i], shared)) {
            frames->items[kept++] = frames->items[i];
        }
    }
    frames->count = kept;
}

static bool is_parallel(const prad_dicom_frame *frame, const double normal[3]) {
    const double cosine_of_30_degrees = 0.866;
    double own[3];
    return !prad_dicom_normal(frame, own) || fabs(prad_dot(own, normal)) > cosine_of_30_degrees;
}

/* A scanner may add the picture on which the slices were planned without marking it. */
static void mark_stray_planes(prad_dicom_frames *frames) {
    const size_t most_strays = 3;
    for (size_t guess = 0; guess <= most_strays && guess < frames->count; guess++) {
        double normal[3];
        size_t strays = 0;
        prad_dicom_normal(&frames->items[guess], normal);
        for (size_t i = 0; i < frames->count; i++) {
            strays += !is_parallel(&frames->items[i], normal);
        }
        if (strays <= most_strays && strays * 4 <= frames->count) {
            for (size_t i = 0; i < frames->count && strays > 0; i++) {
                if (!is_parallel(&frames->items[i], normal)) {
                    frames->items[i].content = PRAD_CONTENT_LOCALISER;
                }
            }
            return;
        }
    }
}

static bool has_content(const prad_dicom_frame *frame, const void *content) {
    return frame->content == *(const prad_dicom_content *)content;
}

static prad_status keep_one_content(prad_arena *arena, prad_dicom_frames *frames,
                                    bool wants_one_image, prad_texts *notes, prad_error *error) {
    size_t counts[PRAD_CONTENT_COUNT] = {0};
    for (size_t i = 0; i < frames->count; i++) {
        counts[frames->items[i].content]++;
    }
    prad_dicom_content chosen = PRAD_CONTENT_MAGNITUDE;
    while (counts[chosen] == 0 && chosen < PRAD_CONTENT_LOCALISER) {
        chosen++;
    }
    for (prad_dicom_content other = chosen + 1; other < PRAD_CONTENT_COUNT; other++) {
        if (counts[other] == 0) {
            continue;
        }
        if ((chosen > PRAD_CONTENT_ADC && other != PRAD_CONTENT_LOCALISER) ||
            (wants_one_image && other == PRAD_CONTENT_ADC)) {
            return PRAD_FAIL(
                error, PRAD_ERROR_INPUT,
                "the series mixes %zu %s pictures with %zu %s pictures. Put those "
                "that are meant in a folder of their own%s",
                counts[chosen], CONTENT_NAMES[chosen], counts[other], CONTENT_NAMES[other],
                other == PRAD_CONTENT_ADC ? ", or give the series as dwi to have it fitted" : "");
        }
        PRAD_TRY(PRAD_NOTE(arena, notes, "left out %zu %s picture%s among its %s pictures",
                           counts[other], CONTENT_NAMES[other], prad_plural(counts[other]),
                           CONTENT_NAMES[chosen]));
    }
    keep_if(frames, has_content, &chosen);
    if (chosen >= PRAD_CONTENT_EXPONENTIAL_ADC && chosen != PRAD_CONTENT_OTHER_MAP &&
        chosen != PRAD_CONTENT_WATER && chosen != PRAD_CONTENT_COMPUTED_B) {
        return PRAD_NOTE(arena, notes, "its header says that these are %s pictures",
                         CONTENT_NAMES[chosen]);
    }
    return PRAD_OK;
}

void prad_dicom_distinct(prad_numbers *values) {
    size_t known = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (!isnan(values->items[i])) {
            values->items[known++] = values->items[i];
        }
    }
    prad_sort(values->items, known);
    values->count = 0;
    for (size_t i = 0; i < known; i++) {
        if (i == 0 || values->items[i] != values->items[values->count - 1]) {
            values->items[values->count++] = values->items[i];
        }
    }
}

static int compare_numbers(const void *first, const void *second) {
    const double difference = *(const double *)first - *(const double *)second;
    return PRAD_COMPARE(difference, 0);
}

static bool is_measured(const prad_dicom_frame *frame, const void *directed_b_values) {
    const prad_numbers *directed = directed_b_values;
    return !frame->is_trace || bsearch(&frame->b_value, directed->items, directed->count,
                                       sizeof(double), compare_numbers) == NULL;
}

/* Beside the directions that it was computed from, a trace image would count them twice, and
 * Philips labels some derived maps in just the same way. */
static prad_status drop_derived_traces(prad_arena *arena, prad_dicom_frames *frames,
                                       prad_texts *notes) {
    PRAD_SCRATCH(scratch);
    prad_numbers directed = {.count = frames->count};
    PRAD_NEW(&scratch, directed.items, frames->count);
    for (size_t i = 0; i < frames->count; i++) {
        const prad_dicom_frame *frame = &frames->items[i];
        directed.items[i] = frame->is_trace || isnan(frame->gradient[0]) ? NAN : frame->b_value;
    }
    prad_dicom_distinct(&directed);
    const size_t before = frames->count;
    keep_if(frames, is_measured, &directed);
    if (frames->count == before) {
        return PRAD_OK;
    }
    return PRAD_NOTE(arena, notes,
                     "left out %zu isotropic pictures that were computed from its directions",
                     before - frames->count);
}

prad_status prad_dicom_select(prad_arena *arena, prad_dicom_frames *frames, bool wants_one_image,
                              prad_texts *notes, prad_error *error) {
    mark_stray_planes(frames);
    PRAD_TRY(keep_one_content(arena, frames, wants_one_image, notes, error));
    return drop_derived_traces(arena, frames, notes);
}
