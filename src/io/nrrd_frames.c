/* What 3D Slicer's diffusion volumes and multi-volumes say of their frames. */
#include "io/nrrd.h"
#include "num/present.h"

#include <math.h>
#include <string.h>

/* Whether the key is `prefix` and the number of a frame. */
static bool find_frame(const char *key, const char *prefix, size_t frames, size_t *frame) {
    double number = 0;
    if (!prad_starts_with(key, prefix) ||
        !prad_header_whole_numbers(key + strlen(prefix), 1, &number) || number < 0 ||
        number >= (double)frames) {
        return false;
    }
    *frame = (size_t)number;
    return true;
}

/* A frame's weight is its gradient's squared length, or its B-matrix's trace. NaN if it has none.
 */
static void read_weights(const prad_pairs *pairs, size_t frames, double *weights, double *repeats) {
    prad_fill_missing(weights, frames);
    for (size_t index = 0; index < pairs->keys.count; index++) {
        const char *key = pairs->keys.items[index];
        const char *value = pairs->values.items[index];
        size_t frame = 0;
        double parts[6];
        if (find_frame(key, "DWMRI_gradient_", frames, &frame) &&
            prad_header_numbers(value, 3, parts)) {
            weights[frame] = parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2];
        } else if (find_frame(key, "DWMRI_B-matrix_", frames, &frame) &&
                   prad_header_numbers(value, 6, parts)) {
            weights[frame] = parts[0] + parts[3] + parts[5];
        } else if (find_frame(key, "DWMRI_NEX_", frames, &frame) &&
                   prad_header_whole_numbers(value, 1, parts)) {
            repeats[frame] = parts[0];
        }
    }
    for (size_t frame = 1; frame < frames; frame++) {
        if (isnan(weights[frame]) && repeats[frame - 1] > 1) {
            weights[frame] = weights[frame - 1];
            repeats[frame] = repeats[frame - 1] - 1;
        }
    }
}

/* The nominal b-value is that of the strongest gradient. Rounding to a whole number keeps the
 * directions of one shell, whose lengths differ in their last digits, at one b-value. */
static prad_status read_diffusion(prad_arena *arena, const prad_pairs *pairs, const char *nominal,
                                  prad_volume *series, prad_texts *notes) {
    double *weights = NULL;
    double *repeats = NULL;
    PRAD_NEW_UNSET(arena, weights, series->frames);
    PRAD_NEW(arena, repeats, series->frames);
    read_weights(pairs, series->frames, weights, repeats);
    double greatest = 0;
    for (size_t frame = 0; frame < series->frames; frame++) {
        greatest = fmax(greatest, weights[frame]);
    }
    double b_value = 0;
    bool is_complete = prad_header_numbers(nominal, 1, &b_value);
    for (size_t frame = 0; frame < series->frames; frame++) {
        weights[frame] = round(b_value * weights[frame] / greatest);
        is_complete &= isfinite(weights[frame]);
    }
    if (!is_complete) {
        return prad_texts_add(arena, notes,
                              "its DWMRI keys do not give a b-value for each volume, so they are "
                              "ignored");
    }
    series->b_values = (prad_numbers){series->frames, weights};
    return PRAD_OK;
}

static prad_status read_multi_volume(prad_arena *arena, const prad_pairs *pairs, const char *tag,
                                     prad_volume *series, prad_texts *notes) {
    const char *unit = prad_pairs_find(pairs, "MultiVolume.FrameIdentifyingDICOMTagUnits");
    const bool is_in_ms = unit != NULL && strcmp(unit, "ms") == 0;
    prad_numbers *target = NULL;
    if (strcasestr(tag, "B-value") != NULL) {
        target = &series->b_values;
    } else if (is_in_ms && strcmp(tag, "EchoTime") == 0) {
        target = &series->echo_times_ms;
    } else if (is_in_ms &&
               prad_header_is_one_of(tag, "TriggerTime|AcquisitionTime|SeriesTime|ContentTime|"
                                          "AcquisitionTime+TriggerTime|")) {
        target = &series->times_s;
    } else {
        return PRAD_OK;
    }
    double *labels = NULL;
    PRAD_NEW(arena, labels, series->frames);
    bool is_complete = prad_header_numbers(prad_pairs_find(pairs, "MultiVolume.FrameLabels"),
                                           series->frames, labels);
    for (size_t frame = 0; frame < series->frames; frame++) {
        is_complete &= isfinite(labels[frame]);
        /* GE adds 10⁹ to some b-values. */
        labels[frame] =
            target == &series->times_s ? labels[frame] / 1000 : fmod(labels[frame], 1e9);
    }
    if (!is_complete) {
        return prad_texts_add(arena, notes,
                              "its MultiVolume.FrameLabels are not a number for each volume, so "
                              "they are ignored");
    }
    *target = (prad_numbers){series->frames, labels};
    return PRAD_OK;
}

prad_status prad_nrrd_frames_read(prad_arena *arena, const prad_pairs *pairs, prad_volume *series,
                                  prad_texts *notes) {
    const char *nominal = prad_pairs_find(pairs, "DWMRI_b-value");
    const char *tag = prad_pairs_find(pairs, "MultiVolume.FrameIdentifyingDICOMTagName");
    if (nominal != NULL) {
        PRAD_TRY(read_diffusion(arena, pairs, nominal, series, notes));
    }
    return tag == NULL ? PRAD_OK : read_multi_volume(arena, pairs, tag, series, notes);
}
