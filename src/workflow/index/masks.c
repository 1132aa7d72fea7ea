/* An exam's gland, zones and lesions, among the segments of its masks. */
#include "workflow/index/stages.h"

#include "base/number.h"

#include <string.h>

static const prad_words tissue_words = PRAD_WORDS_OF_MASKS & ~(prad_words)PRAD_WORD_MASK;

typedef struct outlines {
    prad_arena *arena;
    prad_texts candidates[PRAD_INDEX_NO_ROLE];
    size_t counts[2];
    /* Those that are called lesions, and those that are called nothing in particular. */
    prad_index_lesion *lesions[2];
    prad_texts *unused;
} outlines;

/* What picks a segment: its name if that is enough, or else its label. */
static const char *selector(prad_arena *arena, const prad_mask *mask, const prad_segment *segment) {
    size_t same_label = 0;
    size_t same_name = 0;
    for (size_t index = 0; index < mask->count; index++) {
        same_label += mask->segments[index].label == segment->label;
        same_name += strcmp(mask->segments[index].name, segment->name) == 0;
    }
    const bool is_plain = strpbrk(segment->name, "#|") == NULL && *segment->name != '\0';
    if (is_plain && (same_label > 1 || same_name == 1)) {
        return segment->name;
    }
    char digits[PRAD_NUMBER_SIZE];
    return prad_arena_copy_text(arena, digits, prad_number_format(segment->label, digits));
}

static const char *segment_cell(prad_arena *arena, const prad_index_item *file,
                                const char *chosen) {
    return file->mask.count == 1 ? file->cell
                                 : prad_arena_format(arena, "%s#%s", file->cell, chosen);
}

static bool has_zone(const prad_mask *mask, const char *zone) {
    bool found = false;
    for (size_t index = 0; index < mask->count && !found; index++) {
        const char *own = prad_mask_zone(mask, index);
        found = own != NULL && strcmp(own, zone) == 0;
    }
    return found;
}

static prad_status sort_segment(outlines *found, const prad_index_item *file,
                                const prad_segment *segment) {
    const prad_words own = prad_words_in(segment->name) & tissue_words;
    const prad_words words = own != 0 ? own : file->words & tissue_words;
    const prad_index_role role = prad_index_mask_role(words);
    const char *chosen = NULL;
    const char *cell = NULL;
    PRAD_ASSIGN_OR_RETURN(chosen, selector(found->arena, &file->mask, segment));
    PRAD_ASSIGN_OR_RETURN(cell, segment_cell(found->arena, file, chosen));
    if (role == PRAD_INDEX_GLAND) {
        return prad_texts_add(found->arena, &found->candidates[role], cell);
    }
    if (role != PRAD_INDEX_LESION && words != 0) {
        return PRAD_NOTE(found->arena, found->unused, "%s  (%s)", cell,
                         (words & PRAD_WORD_OTHER_TISSUE) != 0
                             ? "other tissue"
                             : "zones_mask takes both PZ and TZ in one file");
    }
    const int list = words == 0;
    PRAD_GROW(found->arena, found->lesions[list], found->counts[list]);
    found->lesions[list][found->counts[list]++] =
        (prad_index_lesion){.file = file, .segment = segment, .mask_label = chosen};
    return PRAD_OK;
}

static prad_status sort_file(outlines *found, prad_index_exam *exam, const prad_index_item *file) {
    prad_words named = 0;
    for (size_t index = 0; index < file->mask.count; index++) {
        named |= prad_words_in(file->mask.segments[index].name) & tissue_words;
    }
    if (file->mask.count == 0) {
        if (file->role != PRAD_INDEX_LESION && (file->words & tissue_words) != 0) {
            return PRAD_NOTE(found->arena, found->unused, "%s  (empty)", file->cell);
        }
        exam->empty_mask = file->cell;
        return PRAD_OK;
    }
    if (named == 0 && (file->role == PRAD_INDEX_GLAND || file->role == PRAD_INDEX_ZONES)) {
        return prad_texts_add(found->arena, &found->candidates[file->role], file->cell);
    }
    const bool has_zones = named != 0 && has_zone(&file->mask, "PZ") && has_zone(&file->mask, "TZ");
    if (has_zones) {
        PRAD_TRY(prad_texts_add(found->arena, &found->candidates[PRAD_INDEX_ZONES], file->cell));
    }
    for (size_t index = 0; index < file->mask.count; index++) {
        if (!has_zones || prad_mask_zone(&file->mask, index) == NULL) {
            PRAD_TRY(sort_segment(found, file, &file->mask.segments[index]));
        }
    }
    return PRAD_OK;
}

/* Lesions in several files are different ones if people numbered them so. Otherwise they may be one
 * lesion by two readers, or on two images. Sets `*are_distinct` to false then. */
static prad_status name_lesions(prad_arena *arena, prad_index_exam *exam, bool *are_distinct) {
    const size_t count = exam->lesion_count;
    const bool is_one_file = exam->lesions[0].file == exam->lesions[count - 1].file;
    prad_texts names = {0};
    *are_distinct = true;
    for (size_t index = 0; index < count; index++) {
        prad_index_lesion *lesion = &exam->lesions[index];
        const prad_index_item *file = lesion->file;
        long number =
            file->mask.count == 1
                ? prad_words_lesion_number(file->stem + prad_words_prefix_length(file->stem))
                : -1;
        /* Slicer's "Segment_1" is no one's numbering. */
        if (number < 0 && (prad_words_in(lesion->segment->name) & PRAD_WORD_LESION) != 0) {
            number = prad_words_lesion_number(lesion->segment->name);
        }
        lesion->is_named = number >= 0;
        PRAD_ASSIGN_OR_RETURN(lesion->name, number >= 0  ? prad_arena_format(arena, "%ld", number)
                                            : count == 1 ? "1"
                                                         : lesion->mask_label);
        *are_distinct &= (is_one_file || number >= 0) && !prad_texts_has(&names, lesion->name);
        PRAD_TRY(prad_texts_add(arena, &names, lesion->name));
    }
    for (size_t index = 0; !*are_distinct && is_one_file && index < count; index++) {
        exam->lesions[index].name = exam->lesions[index].mask_label;
        exam->lesions[index].is_named = false;
    }
    *are_distinct |= is_one_file;
    return PRAD_OK;
}

static prad_status list_lesions(prad_arena *arena, const prad_index_lesion *lesions, size_t count,
                                const char *remark, prad_texts *list) {
    for (size_t index = 0; index < count; index++) {
        const char *cell = NULL;
        PRAD_ASSIGN_OR_RETURN(cell,
                              segment_cell(arena, lesions[index].file, lesions[index].mask_label));
        PRAD_TRY(PRAD_NOTE(arena, list, "%s%s", cell, remark));
    }
    return PRAD_OK;
}

prad_status prad_index_choose_masks(prad_draft *draft, prad_index_exam *exam, prad_texts *unused) {
    prad_arena *arena = draft->job->arena;
    outlines found = {.arena = arena, .unused = unused};
    for (size_t index = 0; index < exam->members.count; index++) {
        if (exam->members.items[index]->is_mask) {
            PRAD_TRY(sort_file(&found, exam, exam->members.items[index]));
        }
    }
    PRAD_TRY(prad_index_settle(draft, exam, PRAD_INDEX_GLAND, &found.candidates[PRAD_INDEX_GLAND]));
    PRAD_TRY(prad_index_settle(draft, exam, PRAD_INDEX_ZONES, &found.candidates[PRAD_INDEX_ZONES]));
    const int list = found.counts[0] == 0 && exam->empty_mask == NULL;
    if (list == 0) {
        PRAD_TRY(list_lesions(arena, found.lesions[1], found.counts[1],
                              "  (its name does not say what it outlines)", unused));
    }
    exam->lesions = found.lesions[list];
    exam->lesion_count = found.counts[list];
    if (exam->lesion_count == 0) {
        return PRAD_OK;
    }
    exam->has_candidates = true;
    exam->empty_mask = NULL;
    if (list == 1) {
        PRAD_TRY(prad_texts_add(arena, &draft->assumed_lesions, exam->lesions[0].file->cell));
    }
    bool are_distinct = false;
    PRAD_TRY(name_lesions(arena, exam, &are_distinct));
    if (are_distinct) {
        return PRAD_OK;
    }
    prad_texts *candidates = &found.candidates[PRAD_INDEX_LESION];
    PRAD_TRY(list_lesions(arena, exam->lesions, exam->lesion_count, "", candidates));
    exam->lesion_count = 0;
    return prad_index_settle(draft, exam, PRAD_INDEX_LESION, candidates);
}
