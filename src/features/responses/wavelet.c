/* IBSI's undecimated separable wavelets. */
#include "features/responses/shared.h"

#include "image/wavelets.h"

#include <string.h>

typedef struct wavelet_settings {
    int wavelet;
    prad_texts bands;
    int level;
    prad_pooling pooling;
    prad_border padding;
} wavelet_settings;

static const prad_setting setting_table[] = {
    {PRAD_FIELD(wavelet_settings, wavelet, CHOICE), .fallback = "db3",
     .choices = prad_wavelet_names, .help = "The wavelet"},
    {PRAD_FIELD(wavelet_settings, bands, TEXTS),
     .fallback = "LLL, LLH, LHL, LHH, HLL, HLH, HHL, HHH", .fewest = 1,
     .help = "Each has L or H for x, y and z, or for x and y in 2D"},
    {PRAD_FIELD(wavelet_settings, level, INTEGER), .fallback = "1", .minimum = 1,
     .maximum = PRAD_LONGEST_CASCADE, .help = "Each further level halves the frequencies"},
    PRAD_POOLING_SETTING(wavelet_settings),
    PRAD_PADDING_SETTING(wavelet_settings, "mirror"),
    {0},
};

static prad_status check(const void *settings, prad_error *error) {
    const prad_texts *bands = &((const wavelet_settings *)settings)->bands;
    for (size_t index = 0; index < bands->count; index++) {
        const char *band = bands->items[index];
        const size_t length = strspn(band, "LH");
        if (band[length] != '\0' || length < 2 || length > 3 || length != strlen(bands->items[0])) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "'%s' cannot be a band here. Give all of them three letters, as in "
                             "LLH, or all two, as in LH",
                             band);
        }
    }
    return PRAD_OK;
}

static prad_status name(prad_arena *arena, const void *settings, prad_texts *names) {
    const wavelet_settings *chosen = settings;
    for (size_t band = 0; band < chosen->bands.count; band++) {
        PRAD_TRY(PRAD_NOTE(arena, names, "%s-%d-%s%s", prad_wavelet_names[chosen->wavelet],
                           chosen->level, chosen->bands.items[band],
                           prad_pooling_suffixes[chosen->pooling]));
    }
    return PRAD_OK;
}

static prad_box reach(const void *settings, const prad_grid *grid, const prad_box *box) {
    const wavelet_settings *chosen = settings;
    const int radius = prad_wavelet_radius(chosen->wavelet) * ((1 << chosen->level) - 1);
    return prad_filter_reach(chosen->padding, (int)strlen(chosen->bands.items[0]), radius, grid,
                             box);
}

static prad_status design(prad_arena *arena, const wavelet_settings *chosen, const char *band,
                          prad_separable *filter) {
    const int dimensions = (int)strlen(band);
    prad_cascade cascades[3] = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        cascades[axis].count = chosen->level;
        for (int level = 1; level <= chosen->level; level++) {
            PRAD_TRY(prad_wavelet_taps(arena, chosen->wavelet,
                                       level == chosen->level && band[axis] == 'H', level,
                                       &cascades[axis].taps[level - 1]));
        }
        /* Two of three axes have the same letter, so the rotations hold every flip of each order.
         * Their mean then takes 3 terms and not 24. */
        if (dimensions == 3 && chosen->pooling == PRAD_POOL_MEAN) {
            PRAD_TRY(prad_cascade_make_even(arena, &cascades[axis]));
        }
    }
    return prad_separable_pooled(arena, cascades, dimensions, chosen->pooling, filter);
}

static prad_status apply(const prad_filter_job *job) {
    const wavelet_settings *chosen = job->settings;
    const prad_convolution how = {.isa = job->isa, .border = chosen->padding};
    for (size_t band = 0; band < chosen->bands.count; band++) {
        if (job->wanted[band]) {
            PRAD_SCRATCH(scratch);
            prad_separable filter;
            prad_patch response;
            PRAD_TRY(design(&scratch, chosen, chosen->bands.items[band], &filter));
            PRAD_TRY(
                prad_separable_apply(&scratch, &how, &filter, job->image, &job->box, &response));
            PRAD_TRY(job->deliver(job, band, &response));
        }
    }
    return PRAD_OK;
}

const prad_filter prad_wavelet_filter = {
    .component = {.name = "wavelet",
                  .help = "Bands of an undecimated separable wavelet, as IBSI defines them",
                  .settings = setting_table,
                  .size = sizeof(wavelet_settings),
                  .check = check},
    .name = name,
    .reach = reach,
    .apply = apply,
};
