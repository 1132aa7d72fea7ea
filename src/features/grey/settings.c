#include "features/grey/settings.h"

#include "features/binning.h"
#include "kernels/masked_pairs.h"

#include <stdlib.h>
#include <string.h>

static const char *const weighting_names[] = {"none", "manhattan", "euclidean", "infinity", NULL};
static const char *const dimension_names[PRAD_GREY_DIMENSIONS] = {"2D", "2_5D", "3D"};
static const char *const pooling_names[PRAD_GREY_POOLINGS] = {"avg", "comb"};

const prad_setting prad_grey_setting_table[] = {
    {PRAD_FIELD(prad_grey_settings, window, INTEGER), .fallback = "3", .minimum = 3,
     .maximum = PRAD_WIDEST_MASKED_WINDOW, .help = "The odd side of the window, in voxels"},
    PRAD_CONVENTION_SETTING(prad_grey_settings),
    PRAD_BINNING_SETTINGS(prad_grey_settings, "32"),
    {PRAD_FIELD(prad_grey_settings, features, TEXTS), .fallback = "",
     .help = "Matrices such as cm, or features such as cm_contrast, in order; by default all"},
    {PRAD_FIELD(prad_grey_settings, dimensions, TEXTS), .fallback = "3D", .fewest = 1,
     .help = "2D averages over slices, 2_5D merges them, and 3D has neighbours across them"},
    {PRAD_FIELD(prad_grey_settings, directions, TEXTS), .fallback = "avg", .fewest = 1,
     .help = "For pairs and runs: avg averages over directions, and comb merges them"},
    {PRAD_FIELD(prad_grey_settings, slice_axis, INTEGER), .fallback = "2", .minimum = 0,
     .maximum = 2, .help = "The axis across slices: 0 for sagittal, 1 for coronal and 2 for axial"},
    {PRAD_FIELD(prad_grey_settings, distances, INTEGERS), .fallback = "1", .minimum = 1,
     .maximum = 10, .fewest = 1,
     .help = "Between neighbours, in voxels, for pairs, tone differences and dependence"},
    {PRAD_FIELD(prad_grey_settings, symmetric, FLAG), .fallback = "true",
     .help = "Whether a pair counts in both orders"},
    {PRAD_FIELD(prad_grey_settings, weighting, CHOICE), .fallback = "none",
     .choices = weighting_names, .help = "The norm by which comb weights each direction"},
    {PRAD_FIELD(prad_grey_settings, tolerance, INTEGER), .fallback = "0", .minimum = 0,
     .maximum = PRAD_MOST_GREY_LEVELS,
     .help = "The grey levels by which a dependent neighbour may differ"},
    {PRAD_FIELD(prad_grey_settings, suffix, TEXT), .fallback = "",
     .help = "Ends each name, so that the family can be listed again with other settings"},
    {0},
};

static prad_status find_word(const char *word, const char *const *words, size_t count,
                             size_t *position, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_texts known = {count, (const char **)words};
    *position = prad_texts_find(&known, word);
    return *position < count
               ? PRAD_OK
               : PRAD_FAIL(error, PRAD_ERROR_USAGE, "'%s' is not known. Choose from %s", word,
                           prad_texts_join(&scratch, &known, count));
}

/* A feature, before its aggregations. */
typedef struct entry {
    const char *name;
    size_t kind;
    int measure;
} entry;

typedef PRAD_LIST_OF(entry) entries;

static int by_name(const void *first, const void *second) {
    return strcmp(((const entry *)first)->name, ((const entry *)second)->name);
}

/* All features of the convention, in its order: PyRadiomics' is that of the alphabet. */
static prad_status list_entries(prad_arena *arena, prad_grey_convention convention, entries *all) {
    for (size_t index = 0; index < PRAD_GREY_KINDS; index++) {
        const prad_grey_kind *kind = &prad_grey_kinds[index];
        for (size_t feature = 0; feature < kind->feature_count; feature++) {
            const char *name = kind->features[feature].names[convention];
            if (name != NULL) {
                PRAD_GROW(arena, all->items, all->count);
                all->items[all->count++] =
                    (entry){prad_arena_format(arena, "%s_%s", kind->prefixes[convention], name),
                            index, kind->features[feature].measure};
            }
        }
    }
    PRAD_TRY(prad_arena_status(arena));
    if (convention == PRAD_GREY_PYRADIOMICS && all->count > 0) {
        qsort(all->items, all->count, sizeof *all->items, by_name);
    }
    return PRAD_OK;
}

/* A NULL word stands for all. IBSI has no maximal correlation, so there it must be named. */
static bool is_meant(const entry *feature, prad_grey_convention convention, const char *word) {
    if (word != NULL && strcmp(word, prad_grey_kinds[feature->kind].prefixes[convention]) != 0) {
        return strcmp(word, feature->name) == 0;
    }
    return convention == PRAD_GREY_PYRADIOMICS || feature->measure != PRAD_PAIR_MAXIMAL_CORRELATION;
}

static prad_status add_columns(prad_arena *arena, const prad_grey_settings *settings,
                               const entry *feature, prad_grey_columns *columns,
                               prad_error *error) {
    const bool has_directions = prad_grey_kinds[feature->kind].has_directions;
    for (size_t outer = 0; outer < settings->dimensions.count; outer++) {
        for (size_t inner = 0; inner < settings->directions.count; inner++) {
            size_t dimension = 0;
            size_t pooling = 0;
            PRAD_TRY(find_word(settings->dimensions.items[outer], dimension_names,
                               PRAD_GREY_DIMENSIONS, &dimension, error));
            PRAD_TRY(find_word(settings->directions.items[inner], pooling_names, PRAD_GREY_POOLINGS,
                               &pooling, error));
            if (inner > 0 && !has_directions) {
                continue;
            }
            const char *name =
                settings->convention == PRAD_GREY_PYRADIOMICS
                    ? prad_arena_format(arena, "%s%s", feature->name, settings->suffix)
                    : prad_arena_format(arena, "%s_%s%s%s%s", feature->name,
                                        dimension_names[dimension], has_directions ? "_" : "",
                                        has_directions ? pooling_names[pooling] : "",
                                        settings->suffix);
            PRAD_GROW(arena, columns->items, columns->count);
            columns->items[columns->count++] = (prad_grey_column){
                name, feature->kind, (prad_grey_dimension)dimension,
                has_directions ? (prad_grey_pooling)pooling : PRAD_GREY_AVERAGED, feature->measure};
        }
    }
    return prad_arena_status(arena);
}

static prad_status refuse_word(prad_arena *arena, const entries *all, const char *word,
                               prad_error *error) {
    prad_texts names = {0};
    for (size_t index = 0; index < all->count; index++) {
        PRAD_TRY(prad_texts_add(arena, &names, all->items[index].name));
    }
    return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                     "'%s' is no matrix or feature of this convention. Did you mean '%s'?", word,
                     prad_texts_nearest(&names, word));
}

prad_status prad_grey_choose(prad_arena *arena, const prad_grey_settings *settings,
                             prad_grey_columns *columns, prad_error *error) {
    PRAD_SCRATCH(scratch);
    entries all = {0};
    PRAD_TRY(list_entries(&scratch, settings->convention, &all));
    *columns = (prad_grey_columns){0};
    for (size_t item = 0; item == 0 || item < settings->features.count; item++) {
        const char *word = item < settings->features.count ? settings->features.items[item] : NULL;
        const size_t before = columns->count;
        for (size_t index = 0; index < all.count; index++) {
            if (is_meant(&all.items[index], settings->convention, word)) {
                PRAD_TRY(add_columns(arena, settings, &all.items[index], columns, error));
            }
        }
        if (columns->count == before) {
            return refuse_word(&scratch, &all, word, error);
        }
    }
    return PRAD_OK;
}

/* The message for settings that cannot be followed as they stand, or NULL. */
static const char *conflict_in(const prad_grey_settings *settings) {
    const bool is_ibsi = settings->convention == PRAD_GREY_IBSI;
    if (settings->weighting != PRAD_WEIGHT_NONE &&
        prad_texts_find(&settings->directions, "comb") == settings->directions.count) {
        return "weighting applies when directions are merged. Set directions to comb";
    }
    if (!is_ibsi && settings->dimensions.count * settings->directions.count > 1) {
        return "PyRadiomics' names do not tell aggregations apart. Give one item each in "
               "dimensions and directions";
    }
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (settings->suffix[strspn(settings->suffix, plain)] != '\0') {
        return "the suffix is part of each column's name. Write it in letters, digits and _";
    }
    return NULL;
}

prad_status prad_grey_settings_check(const void *settings, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_grey_settings *chosen = settings;
    PRAD_TRY(prad_binning_check(&chosen->discretisation, chosen->convention, error));
    const char *conflict = conflict_in(chosen);
    prad_grey_columns columns;
    return conflict != NULL ? PRAD_FAIL(error, PRAD_ERROR_USAGE, "%s", conflict)
                            : prad_grey_choose(&scratch, settings, &columns, error);
}

/* What follows `word` at the start of `text`, or NULL. */
static const char *after(const char *text, const char *word) {
    return text != NULL && word != NULL && strncmp(text, word, strlen(word)) == 0
               ? text + strlen(word)
               : NULL;
}

const prad_grey_kind *prad_grey_kind_of(const char *name) {
    for (const prad_grey_kind *kind = prad_grey_kinds; kind < prad_grey_kinds + PRAD_GREY_KINDS;
         kind++) {
        for (size_t convention = 0; convention < PRAD_COUNT_OF(kind->prefixes); convention++) {
            const char *rest = after(after(name, kind->prefixes[convention]), "_");
            for (size_t feature = 0; rest != NULL && feature < kind->feature_count; feature++) {
                if (after(rest, kind->features[feature].names[convention]) != NULL) {
                    return kind;
                }
            }
        }
    }
    return NULL;
}
