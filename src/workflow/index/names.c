/* The names on an item's path that could be a patient's or a visit's. */
#include "workflow/index/stages.h"

#include "base/name_index.h"

#include <ctype.h>
#include <string.h>

enum {
    SHORTEST_STUDY_NUMBER = 5
};

static prad_status add_name(prad_arena *arena, prad_index_item *item, const char *start,
                            size_t length) {
    const char *name = NULL;
    PRAD_ASSIGN_OR_RETURN(name, prad_arena_copy_text(arena, start, length));
    if (prad_name_is_generic(name)) {
        return PRAD_OK;
    }
    if (prad_texts_has(&item->names, name)) {
        return PRAD_OK;
    }
    return prad_texts_add(arena, &item->names, name);
}

/* Where the patient ends and the visit begins, as in "10000_1000000" or "P1_baseline". */
static size_t patient_length(const char *prefix) {
    const size_t first = strspn(prefix, "0123456789");
    if (first >= SHORTEST_STUDY_NUMBER && prefix[first] == '_' &&
        strspn(prefix + first + 1, "0123456789") >= SHORTEST_STUDY_NUMBER) {
        return first;
    }
    if (prad_starts_with(prefix, "sub-")) {
        return strcspn(prefix, "_");
    }
    size_t length = strlen(prefix);
    const size_t numbered = strcspn(prefix, "0123456789");
    for (size_t gap = length; gap > numbered && length == strlen(prefix); gap--) {
        length = prefix[gap] == '_' && prad_name_is_visit(prefix + gap + 1) ? gap : length;
    }
    return length;
}

static bool is_listed(const prad_draft *draft, const char *name) {
    return prad_name_index_find(&draft->listed, name) < draft->listed.names.count;
}

/* Folders such as "P1_baseline" and "P1_followup" must not make two patients of one. */
static prad_status add_folder(const prad_draft *draft, prad_index_item *item, const char *start,
                              size_t length) {
    prad_arena *arena = draft->job->arena;
    PRAD_SCRATCH(scratch);
    const char *name = NULL;
    PRAD_ASSIGN_OR_RETURN(name, prad_arena_copy_text(&scratch, start, length));
    const size_t own = item->names.count > 0 || (item->fills_folder && start[length] == '\0') ||
                               strcmp(name, item->series.patient_id) == 0 || is_listed(draft, name)
                           ? length
                           : patient_length(name);
    PRAD_TRY(add_name(arena, item, name, own));
    return own < length ? add_name(arena, item, name + own + 1, length - own - 1) : PRAD_OK;
}

static prad_status add_prefix(const prad_draft *draft, prad_index_item *item, const char *prefix,
                              bool is_shared) {
    prad_arena *arena = draft->job->arena;
    if (item->names.count == 0 && is_shared && is_listed(draft, prefix)) {
        item->confirmed = prefix = prad_arena_format(arena, "%s", prefix);
        return prad_texts_add(arena, &item->names, prefix);
    }
    size_t length = patient_length(prefix);
    /* In "P017_2" the last digit counts the patient's exams. */
    const bool is_counted = length > 3 && prefix[length] == '\0' && prefix[length - 2] == '_' &&
                            isdigit((unsigned char)prefix[length - 1]) &&
                            isdigit((unsigned char)prefix[length - 3]);
    length -= is_counted ? 2 : 0;
    bool repeats_folder = false;
    for (size_t index = 0; index < item->folder_names; index++) {
        const char *folder = item->names.items[index];
        const size_t own = strlen(folder);
        if ((item->confirmed == NULL || item->confirmed == folder) &&
            strncmp(prefix, folder, own) == 0 && (prefix[own] == '\0' || prefix[own] == '_')) {
            item->confirmed = folder;
            repeats_folder = true;
            length = own;
        }
    }
    const bool is_bids = prad_starts_with(prefix, "sub-");
    if (!is_shared && !is_bids && !repeats_folder) {
        return PRAD_OK;
    }
    PRAD_TRY(add_name(arena, item, prefix, length));
    const char *rest = prefix + length + (prefix[length] != '\0');
    if (is_bids) {
        return prad_starts_with(rest, "ses-") ? add_name(arena, item, rest, strcspn(rest, "_"))
                                              : PRAD_OK;
    }
    const bool is_visit = strspn(rest, "0123456789") >= SHORTEST_STUDY_NUMBER ||
                          prad_name_is_visit(rest) || (is_counted && *rest != '\0');
    if (is_visit) {
        PRAD_TRY(add_name(arena, item, rest, strlen(rest)));
        item->names_visit = true;
    }
    return PRAD_OK;
}

static prad_status count_distinct(const prad_texts *texts, size_t *distinct) {
    PRAD_SCRATCH(scratch);
    prad_name_index index;
    PRAD_TRY(prad_name_index_create(&scratch, texts, &index));
    *distinct = 0;
    for (size_t each = 0; each < texts->count; each++) {
        *distinct += prad_name_index_find(&index, texts->items[each]) == each;
    }
    return PRAD_OK;
}

/* The files of one folder start with patients if starts and ends both repeat, as in P1_t2, P1_adc
 * and P2_t2, or if one of the two is the same throughout. Series numbers, as in 4_t2 and 7_adc, do
 * neither. */
static prad_status add_file_names(const prad_draft *draft, prad_index_item **items, size_t count) {
    PRAD_SCRATCH(scratch);
    prad_index_items named = {0};
    prad_texts starts = {0};
    prad_texts ends = {0};
    for (size_t index = 0; index < count; index++) {
        const char *stem = items[index]->stem;
        const size_t length = prad_words_prefix_length(stem);
        if (length > 0) {
            PRAD_TRY(prad_index_items_add(&scratch, &named, items[index]));
            PRAD_TRY(PRAD_NOTE(&scratch, &starts, "%.*s", (int)length, stem));
            PRAD_TRY(prad_texts_add(&scratch, &ends, stem + length));
        }
    }
    if (named.count == 0) {
        return PRAD_OK;
    }
    size_t start_kinds = 0;
    size_t end_kinds = 0;
    PRAD_TRY(count_distinct(&starts, &start_kinds));
    PRAD_TRY(count_distinct(&ends, &end_kinds));
    const bool is_shared =
        start_kinds == 1 ? strpbrk(starts.items[0], "0123456789") != NULL
                         : end_kinds == 1 || (start_kinds < named.count && end_kinds < named.count);
    for (size_t index = 0; index < named.count; index++) {
        PRAD_TRY(add_prefix(draft, named.items[index], starts.items[index], is_shared));
    }
    return PRAD_OK;
}

prad_status prad_index_find_names(prad_draft *draft) {
    prad_index_item **items = draft->found.items;
    for (size_t index = 0, first = 0; index < draft->found.count; index++) {
        prad_index_item *item = items[index];
        for (const char *name = item->folder; *name != '\0';) {
            const size_t length = strcspn(name, "/");
            PRAD_TRY(add_folder(draft, item, name, length));
            name += length + (name[length] == '/');
        }
        item->folder_names = item->names.count;
        /* Deeper folders such as "1" could be in the sheet by chance. */
        const size_t place = is_listed(draft, prad_index_name_at(item, 0))
                                 ? 0
                                 : prad_texts_find(&item->names, item->series.patient_id);
        item->confirmed = place < item->names.count ? item->names.items[place] : NULL;
        if (index + 1 == draft->found.count ||
            strcmp(items[index + 1]->folder, item->folder) != 0) {
            PRAD_TRY(add_file_names(draft, items + first, index + 1 - first));
            first = index + 1;
        }
    }
    return PRAD_OK;
}

const char *prad_index_name_at(const prad_index_item *item, size_t depth) {
    return depth < item->names.count ? item->names.items[depth] : "";
}

bool prad_index_names_series(const prad_index_item *item, size_t depth) {
    if (depth + 1 != item->folder_names) {
        return false;
    }
    const char *name = item->names.items[depth];
    const char *slash = strrchr(item->folder, '/');
    return strcmp(name, slash != NULL ? slash + 1 : item->folder) == 0 &&
           (item->fills_folder || (!item->is_dicom && item->confirmed == NULL &&
                                   (prad_words_in(name) & PRAD_WORDS_OF_IMAGES) != 0));
}

bool prad_index_names_visit(const prad_index_item *item, size_t depth) {
    return depth < item->names.count && ((item->names_visit && depth + 1 == item->names.count) ||
                                         prad_name_is_visit(item->names.items[depth]));
}
