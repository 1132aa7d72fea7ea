/* A mask as PyRadiomics sees it: cut down to whole numbers, of which one is the label. */
#include "workflow/pyradiomics/stages.h"

#include "codec/sha1.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LABELS_NAMED = 20
};

typedef struct mask_reading {
    prad_arena *arena;
    const prad_volume *mask;
    size_t first; /* The channel's first voxel. */
    uint32_t label;
    double *values; /* These three hold a row. */
    uint32_t *labels;
    uint32_t *zeros;
    prad_box box;
    bool has_fractions;
    size_t other_count;
    uint32_t others[MOST_LABELS_NAMED];
} mask_reading;

/* Most rows are blank, and are known as such from their bytes. */
static const uint32_t *read_row(mask_reading *work, int y, int z) {
    const prad_volume *mask = work->mask;
    const prad_box whole = prad_grid_box(&mask->grid);
    const size_t width = (size_t)whole.size[0];
    const size_t first = work->first + prad_box_offset(&whole, 0, y, z);
    const size_t size = prad_voxel_size(mask->type);
    if (mask->intercept == 0 &&
        memcmp((const char *)mask->voxels + first * size, work->zeros, width * size) == 0) {
        return work->zeros;
    }
    prad_volume_values(mask, first, width, work->values);
    const bool is_single = prad_pyradiomics_type(mask) == PRAD_FLOAT32;
    for (size_t x = 0; x < width; x++) {
        const double value = is_single ? prad_to_single(work->values[x]) : work->values[x];
        const int64_t number = fabs(value) < 0x1p62 ? (int64_t)value : 0;
        work->labels[x] = (uint32_t)number;
        work->has_fractions |= fabs(value - (double)number) > 0;
    }
    return work->labels;
}

static void note_other(mask_reading *work, uint32_t label) {
    size_t place = 0;
    while (place < work->other_count && work->others[place] != label) {
        place++;
    }
    if (place == work->other_count && place < MOST_LABELS_NAMED) {
        work->others[work->other_count++] = label;
    }
}

static void survey_row(mask_reading *work, const uint32_t *labels, int y, int z) {
    int first = -1;
    int last = -1;
    for (int x = 0; x < work->mask->grid.size[0]; x++) {
        if (labels[x] == work->label) {
            first = first < 0 ? x : first;
            last = x;
        } else if (labels[x] != 0 && (x == 0 || labels[x] != labels[x - 1])) {
            note_other(work, labels[x]);
        }
    }
    if (first >= 0) {
        work->box =
            prad_box_around(&work->box, &(prad_box){{first, y, z}, {last + 1 - first, 1, 1}});
    }
}

static void survey(mask_reading *work, prad_sha1 *hash) {
    const int *size = work->mask->grid.size;
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            const uint32_t *labels = read_row(work, y, z);
            if (hash != NULL) {
                prad_sha1_add(hash, labels, (size_t)size[0] * sizeof *labels);
            }
            if (labels != work->zeros) {
                survey_row(work, labels, y, z);
            }
        }
    }
}

static prad_status refuse_label(const mask_reading *work, prad_error *error) {
    prad_texts others = {0};
    for (size_t index = 0; index < work->other_count; index++) {
        PRAD_TRY(PRAD_NOTE(work->arena, &others, "%u", work->others[index]));
    }
    if (others.count > 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the mask has no label %u. Choose from %s, with -s label:N or a Label "
                         "column",
                         work->label, prad_texts_join(work->arena, &others, others.count));
    }
    return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s",
                     work->has_fractions
                         ? "the mask's values are all below 1. Save it with whole labels"
                         : "the mask is empty. Check the file");
}

static prad_status take_region(mask_reading *work, prad_region *region) {
    const prad_box *box = &work->box;
    const prad_grid grid = prad_stated_grid_placed(&work->mask->stated);
    uint8_t *flags = NULL;
    PRAD_NEW_UNSET(work->arena, flags, prad_box_count(box));
    uint8_t *next = flags;
    for (int z = box->start[2]; z < box->start[2] + box->size[2]; z++) {
        for (int y = box->start[1]; y < box->start[1] + box->size[1]; y++) {
            const uint32_t *labels = read_row(work, y, z) + box->start[0];
            for (int x = 0; x < box->size[0]; x++) {
                *next++ = labels[x] == work->label;
            }
        }
    }
    return prad_region_from_flags(work->arena, &grid, box, flags, region);
}

prad_status prad_extractor_read_mask(const prad_extractor_request *request, const prad_volume *mask,
                                     prad_pyradiomics_case *work, const char **hash,
                                     prad_error *error) {
    /* PyRadiomics looks at the channel only if there are several. */
    const size_t channel = mask->frames > 1 ? (size_t)request->label_channel : 0;
    if (channel >= mask->frames) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "the mask has no channel %zu. Set label_channel from 0 to %zu", channel,
                         mask->frames - 1);
    }
    const prad_box whole = prad_grid_box(&mask->grid);
    const size_t width = (size_t)whole.size[0];
    mask_reading reading = {work->arena, mask, channel * prad_box_count(&whole),
                            .label = (uint32_t)request->label};
    prad_sha1 *sum =
        work->parameters->settings.has_diagnostics ? prad_sha1_start(work->arena) : NULL;
    PRAD_NEW_UNSET(work->arena, reading.values, width);
    PRAD_NEW_UNSET(work->arena, reading.labels, width);
    PRAD_NEW(work->arena, reading.zeros, 2 * width);
    PRAD_TRY(prad_arena_status(work->arena));
    survey(&reading, sum);
    if (prad_box_count(&reading.box) == 0) {
        return refuse_label(&reading, error);
    }
    if (reading.has_fractions) {
        PRAD_TRY(prad_texts_add(work->arena, &work->notes,
                                "some of the mask's values are not whole. As in PyRadiomics they "
                                "are cut down, so that 0.999 is 0"));
    }
    *hash = sum != NULL ? prad_sha1_finish(sum) : NULL;
    work->mask_grid = mask->stated;
    return take_region(&reading, &work->mask);
}
