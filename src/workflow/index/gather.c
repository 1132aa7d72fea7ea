/* One DICOM series whose files lie in several folders. */
#include "workflow/index/stages.h"

#include <string.h>

static bool is_same_series(const prad_index_item *first, const prad_index_item *second) {
    return !first->is_mask && !second->is_mask && *first->series.uid != '\0' &&
           strcmp(first->series.uid, second->series.uid) == 0;
}

/* The length of the deepest folder that holds both, of which `length` bytes of `first` count. */
static size_t shared_folder(const char *first, size_t length, const char *second) {
    while (length > 0 && (strncmp(first, second, length) != 0 || !strchr("/", second[length]))) {
        const char *slash = memrchr(first, '/', length);
        length = slash != NULL ? (size_t)(slash - first) : 0;
    }
    return length;
}

static size_t distinct_images(const prad_dicom_series *series) {
    return series->slices * (1 + series->b_values.count + series->echo_times_ms.count);
}

static void drop_later_parts(prad_index_items *members, size_t first) {
    const prad_index_item *item = members->items[first];
    size_t kept = first + 1;
    for (size_t index = first + 1; index < members->count; index++) {
        members->items[kept] = members->items[index];
        kept += !is_same_series(item, members->items[index]);
    }
    members->count = kept;
}

/* Copies of one series are left as they are, for the user to choose from. */
static prad_status gather_series(prad_draft *draft, prad_index_items *members, size_t first) {
    prad_arena *arena = draft->job->arena;
    prad_index_item *item = members->items[first];
    PRAD_SCRATCH(scratch);
    prad_texts files = {0};
    size_t length = strlen(item->folder);
    size_t largest = 0;
    for (size_t index = first; index < members->count; index++) {
        const prad_index_item *part = members->items[index];
        if (!is_same_series(item, part)) {
            continue;
        }
        length = shared_folder(item->folder, length, part->folder);
        largest =
            distinct_images(&part->series) > largest ? distinct_images(&part->series) : largest;
        for (size_t file = 0; file < part->series.files.count; file++) {
            PRAD_TRY(prad_texts_add(&scratch, &files, part->series.files.items[file]));
        }
    }
    if (files.count <= item->series.files.count) {
        return PRAD_OK;
    }
    prad_dicom_listing listing;
    PRAD_TRY(prad_dicom_list(arena, &files, &listing, draft->job->error));
    if (listing.count != 1 || distinct_images(listing.series) <= largest) {
        return PRAD_OK;
    }
    const char *folder = NULL;
    PRAD_ASSIGN_OR_RETURN(folder, prad_arena_copy_text(&scratch, item->folder, length));
    PRAD_ASSIGN_OR_RETURN(folder, prad_index_cell(arena, draft, folder));
    PRAD_ASSIGN_OR_RETURN(item->cell,
                          item->series.number < 0
                              ? folder
                              : prad_arena_format(arena, "%s#%d", folder, item->series.number));
    item->series = *listing.series;
    prad_index_propose_image(item);
    drop_later_parts(members, first);
    return PRAD_OK;
}

prad_status prad_index_gather(prad_draft *draft, prad_index_exam *exam) {
    for (size_t index = 0; index < exam->members.count; index++) {
        PRAD_TRY(gather_series(draft, &exam->members, index));
    }
    return PRAD_OK;
}
