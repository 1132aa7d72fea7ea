/* Patients that only the folders or only the sheet have. */
#include "workflow/index/stages.h"

#include "base/name_index.h"

#include <ctype.h>
#include <string.h>

typedef struct side {
    prad_name_index patients;
    prad_texts unmatched;
} side;

prad_status prad_index_tell_list(prad_draft *draft, const char *heading, const prad_texts *list) {
    const char *joined = prad_texts_join_with(draft->job->arena, list, "; ");
    return list->count > 0 ? PRAD_TELL(draft->job, NOTE, "%s: %s", heading, joined) : PRAD_OK;
}

/* The ID without case, punctuation and leading zeros; with `digits_only`, without letters too. */
static const char *loosened(prad_arena *arena, const char *id, bool digits_only) {
    prad_text key = {.arena = arena};
    bool in_number = false;
    /* Spreadsheets and pandas write 7 as 7.0. */
    for (const unsigned char *byte = (const unsigned char *)id;
         *byte != '\0' && strcmp((const char *)byte, ".0") != 0; byte++) {
        const bool is_padding = *byte == '0' && !in_number && isdigit(byte[1]);
        in_number = isdigit(*byte) && !is_padding;
        if (in_number || (!digits_only && (isalpha(*byte) || *byte > 127))) {
            const char lower = (char)tolower(*byte);
            prad_text_add_bytes(&key, &lower, 1);
        }
    }
    return prad_text_get(&key);
}

static prad_status find_unmatched(prad_arena *arena, side *own, const side *other) {
    const prad_texts *names = &own->patients.names;
    for (size_t index = 0; index < names->count; index++) {
        const char *name = names->items[index];
        if (prad_name_index_find(&own->patients, name) == index &&
            prad_name_index_find(&other->patients, name) == other->patients.names.count) {
            PRAD_TRY(prad_texts_add(arena, &own->unmatched, name));
        }
    }
    return PRAD_OK;
}

static prad_status find_near_misses(prad_arena *arena, const prad_texts *sheet,
                                    const prad_texts *folders, prad_texts *misses) {
    prad_name_index keys[2];
    for (int loose = 0; loose < 2; loose++) {
        prad_texts texts = {0};
        for (size_t index = 0; index < folders->count; index++) {
            PRAD_TRY(prad_texts_add(arena, &texts, loosened(arena, folders->items[index], loose)));
        }
        PRAD_TRY(prad_name_index_create(arena, &texts, &keys[loose]));
    }
    for (size_t index = 0; index < sheet->count; index++) {
        size_t near = folders->count;
        for (int loose = 0; loose < 2 && near == folders->count; loose++) {
            const char *key = loosened(arena, sheet->items[index], loose);
            near = *key != '\0' ? prad_name_index_find(&keys[loose], key) : near;
        }
        if (near < folders->count) {
            PRAD_TRY(PRAD_NOTE(arena, misses, "'%s' in the sheet and '%s' in the folders",
                               sheet->items[index], folders->items[near]));
        }
    }
    return PRAD_OK;
}

prad_status prad_index_tell_unmatched(prad_draft *draft) {
    prad_arena *arena = draft->job->arena;

    prad_texts found = {0};
    for (size_t index = 0; index < draft->exam_count; index++) {
        PRAD_TRY(prad_texts_add(arena, &found, draft->exams[index].patient));
    }
    side sheet = {.patients = draft->listed};
    side folders = {0};
    prad_texts misses = {0};

    PRAD_TRY(prad_name_index_create(arena, &found, &folders.patients));
    PRAD_TRY(find_unmatched(arena, &sheet, &folders));
    PRAD_TRY(find_unmatched(arena, &folders, &sheet));
    PRAD_TRY(find_near_misses(arena, &sheet.unmatched, &folders.unmatched, &misses));
    PRAD_TRY(prad_index_tell_list(draft, "Unmatched IDs, in the sheet but with no images",
                                  &sheet.unmatched));
    PRAD_TRY(prad_index_tell_list(draft, "Unmatched IDs, with images but not in the sheet",
                                  &folders.unmatched));
    return prad_index_tell_list(draft,
                                "Near misses, which differ in leading zeros, case or a prefix and "
                                "are not joined. If they are the same, correct the sheet",
                                &misses);
}
