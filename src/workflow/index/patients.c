/* Which level of the tree names the patients. Patient IDs in headers are compared here to learn the
 * tree's shape, and leave this file only under --patient-from-header. */
#include "workflow/index/stages.h"

#include "base/file.h"
#include "base/name_index.h"
#include "base/sort.h"

#include <string.h>

enum {
    /* More folders than this that are named like visits, as "exam001" is, are patients. */
    MOST_VISITS = 4,
    FEWEST_FLAT_PATIENTS = 3
};

typedef const char *(*item_text)(const prad_index_item *item);

static const char *header_id(const prad_index_item *item) {
    return item->is_mask ? "" : item->series.patient_id;
}

static const char *study_of(const prad_index_item *item) {
    return item->is_mask ? "" : item->series.study_uid;
}

/* The one text that the items have, "" if they have none, and NULL if they have several. */
static const char *agreed(prad_index_items list, item_text text_of) {
    const char *found = "";
    for (size_t index = 0; index < list.count; index++) {
        const char *text = text_of(list.items[index]);
        if (*found != '\0' && *text != '\0' && strcmp(found, text) != 0) {
            return NULL;
        }
        found = *text != '\0' ? text : found;
    }
    return found;
}

/* The items from `first` on that share its name at this depth. */
static prad_index_items branch_at(prad_index_items list, size_t first, size_t depth) {
    const char *name = prad_index_name_at(list.items[first], depth);
    size_t end = first + 1;
    while (end < list.count && strcmp(prad_index_name_at(list.items[end], depth), name) == 0) {
        end++;
    }
    return (prad_index_items){end - first, list.items + first};
}

/* What the names at one depth are. */
typedef struct census {
    size_t unnamed;
    size_t series;
    size_t visits;
    size_t files;
    size_t others;
} census;

static census take_census(prad_index_items list, size_t depth) {
    census counted = {0};
    for (size_t first = 0; first < list.count;) {
        const prad_index_items branch = branch_at(list, first, depth);
        const prad_index_item *item = branch.items[0];
        first += branch.count;
        if (depth >= item->names.count) {
            counted.unnamed++;
        } else if (item->confirmed != item->names.items[depth] && branch.count == 1 &&
                   prad_index_names_series(item, depth)) {
            counted.series++;
        } else if (item->confirmed != item->names.items[depth] &&
                   prad_index_names_visit(item, depth)) {
            counted.visits++;
        } else if (depth >= item->folder_names) {
            counted.files++;
        } else {
            counted.others++;
        }
    }
    return counted;
}

static bool holds_one_patient(prad_index_items list, size_t depth) {
    const census below = take_census(list, depth);
    if (agreed(list, header_id) == NULL || below.others > 0 || below.visits > MOST_VISITS ||
        below.files > (below.series + below.unnamed > 0)) {
        return false;
    }
    /* Folders of one series each, in different studies, are patients under one blanked ID. */
    return below.series < 2 || below.visits > 0 || agreed(list, study_of) != NULL;
}

/* Whether the folder at `depth` holds patients' folders or files rather than being a patient's. */
static bool is_wrapper(prad_index_items list, size_t depth) {
    const char *name = list.items[0]->names.items[depth];
    bool is_confirmed_below = false;
    bool has_only_mask_files = true;
    for (size_t index = 0; index < list.count; index++) {
        const prad_index_item *item = list.items[index];
        if (depth >= item->folder_names || item->confirmed == item->names.items[depth]) {
            return false;
        }
        is_confirmed_below |= item->confirmed != NULL && !prad_name_is_visit(item->confirmed) &&
                              prad_texts_find(&item->names, item->confirmed) > depth;
        has_only_mask_files &= item->is_mask && item->names.count > item->folder_names;
    }
    const census below = take_census(list, depth + 1);
    if (below.unnamed > 0 || prad_starts_with(name, "sub-")) {
        return false;
    }
    const char *id = agreed(list, header_id);
    const bool is_group =
        below.others + below.files > 0 && prad_name_is_group(name) && (id == NULL || *id == '\0');
    return is_confirmed_below || has_only_mask_files || below.files >= FEWEST_FLAT_PATIENTS ||
           is_group || (below.others > 1 && below.series == 0 && id == NULL);
}

static void give_patient(prad_index_items list, const char *patient, size_t depth) {
    for (size_t index = 0; index < list.count; index++) {
        list.items[index]->patient = patient;
        list.items[index]->below_patient = depth;
    }
}

/* `own_name` is that of the folder that holds the list, or NULL if it is known to be no patient. */
static void descend(prad_index_items list, size_t depth, const char *own_name) {
    if (own_name != NULL && holds_one_patient(list, depth)) {
        give_patient(list, own_name, depth);
        return;
    }
    for (size_t first = 0; first < list.count;) {
        const prad_index_items branch = branch_at(list, first, depth);
        const prad_index_item *item = branch.items[0];
        const char *name = prad_index_name_at(item, depth);
        first += branch.count;
        if (*name == '\0') {
            continue;
        }
        const bool is_only_folder = own_name != NULL && branch.count == list.count &&
                                    depth < item->folder_names && item->confirmed != name &&
                                    *prad_index_name_at(item, depth + 1) != '\0';
        if (is_only_folder || is_wrapper(branch, depth)) {
            descend(branch, depth + 1, is_only_folder ? name : NULL);
        } else {
            give_patient(branch, name, depth + 1);
        }
    }
}

static int compare_names(const prad_index_item *first, const prad_index_item *second) {
    int order = 0;
    for (size_t depth = 0;
         order == 0 && (depth < first->names.count || depth < second->names.count); depth++) {
        order = strcmp(prad_index_name_at(first, depth), prad_index_name_at(second, depth));
    }
    return order;
}

static int compare_items(const void *shared, size_t first, size_t second) {
    prad_index_item *const *items = shared;
    const char *patients[] = {items[first]->patient, items[second]->patient};
    const int order = strcmp(patients[0] ? patients[0] : "", patients[1] ? patients[1] : "");
    return order != 0 ? order : compare_names(items[first], items[second]);
}

static prad_status sort_items(prad_arena *arena, prad_index_items *list) {
    size_t *order = NULL;
    prad_index_item **sorted = NULL;
    PRAD_TRY(prad_sort_positions(arena, list->count, compare_items, list->items, &order));
    PRAD_NEW(arena, sorted, list->count);
    for (size_t index = 0; index < list->count; index++) {
        sorted[index] = list->items[order[index]];
    }
    list->items = sorted;
    return PRAD_OK;
}

prad_index_items prad_index_patient_at(prad_index_items list, size_t first) {
    size_t end = first + 1;
    while (end < list.count && strcmp(list.items[end]->patient, list.items[first]->patient) == 0) {
        end++;
    }
    return (prad_index_items){end - first, list.items + first};
}

static const char *wrapper_of(const prad_index_item *item) {
    return item->below_patient >= 2 ? item->names.items[item->below_patient - 2] : "";
}

/* Hospitals each count from 001. One name under two wrappers, with an image of one role under both,
 * is not taken for one person. */
static prad_status part_namesakes(prad_job *job, prad_index_items own) {
    const char *wrappers[PRAD_INDEX_NO_ROLE + 1] = {0};
    bool clashes = false;
    for (size_t index = 0; index < own.count; index++) {
        const prad_index_item *item = own.items[index];
        if (!item->is_mask && item->role != PRAD_INDEX_NO_ROLE) {
            const char **seen = &wrappers[item->role];
            clashes |= *seen != NULL && strcmp(*seen, wrapper_of(item)) != 0;
            *seen = wrapper_of(item);
        }
    }
    if (!clashes) {
        return PRAD_OK;
    }
    PRAD_TRY(PRAD_TELL(job, NOTE,
                       "Patient %s is in several folders, and is written as FOLDER/%s for each. If "
                       "they are one person, give them one name and an exam column",
                       own.items[0]->patient, own.items[0]->patient));
    for (size_t index = 0; index < own.count; index++) {
        prad_index_item *item = own.items[index];
        PRAD_ASSIGN_OR_RETURN(item->patient,
                              *wrapper_of(item) == '\0'
                                  ? item->patient
                                  : prad_path_join(job->arena, wrapper_of(item), item->patient));
    }
    return PRAD_OK;
}

/* Other files follow the DICOM of their folder. */
static void take_header_ids(prad_index_items own) {
    const char *shared = agreed(own, header_id);
    for (size_t index = 0; index < own.count; index++) {
        prad_index_item *item = own.items[index];
        if (*item->series.patient_id != '\0' && !(item->is_mask && shared && *shared != '\0')) {
            item->patient = item->series.patient_id;
        } else if (shared == NULL || *shared != '\0') {
            item->patient = shared != NULL ? shared : "";
        }
    }
}

/* One person under two names would sit on both sides of a split. */
static prad_status tell_header_conflicts(prad_job *job, prad_index_items all) {
    prad_texts ids = {0};
    prad_texts owners = {0};
    prad_texts mixed = {0};
    prad_texts split = {0};
    for (size_t first = 0; first < all.count;) {
        const prad_index_items own = prad_index_patient_at(all, first);
        const char *id = agreed(own, header_id);
        first += own.count;
        if (id == NULL) {
            PRAD_TRY(prad_texts_add(job->arena, &mixed, own.items[0]->patient));
        } else if (*id != '\0') {
            PRAD_TRY(prad_texts_add(job->arena, &ids, id));
            PRAD_TRY(prad_texts_add(job->arena, &owners, own.items[0]->patient));
        }
    }
    prad_name_index index;
    PRAD_TRY(prad_name_index_create(job->arena, &ids, &index));
    for (size_t each = 0; each < ids.count; each++) {
        const size_t first = prad_name_index_find(&index, ids.items[each]);
        if (first != each) {
            PRAD_TRY(PRAD_NOTE(job->arena, &split, "%s and %s", owners.items[first],
                               owners.items[each]));
        }
    }
    const char *remedy = "If the headers are right, use --patient-from-header";
    if (mixed.count > 0) {
        PRAD_TRY(PRAD_TELL(job, NOTE, "The headers give several patient IDs within each of: %s. %s",
                           prad_texts_join(job->arena, &mixed, mixed.count), remedy));
    }
    return split.count == 0
               ? PRAD_OK
               : PRAD_TELL(job, NOTE, "The headers give one patient ID to two patients: %s. %s",
                           prad_texts_join(job->arena, &split, 10), remedy);
}

/* The root's own name, or that of the nearest folder above it that could be a patient's. */
static const char *root_name(const prad_draft *draft) {
    const char *path = draft->root;
    const char *above = prad_path_folder(draft->job->arena, path);
    const bool is_plain = prad_name_is_generic(prad_path_name(path)) ||
                          prad_starts_with(prad_path_name(path), "ses-");
    return prad_path_name(is_plain && above != NULL && strlen(above) > 1 ? above : path);
}

prad_status prad_index_find_patients(prad_draft *draft) {
    prad_job *job = draft->job;
    prad_index_items *all = &draft->found;
    PRAD_TRY(prad_index_find_names(draft));
    give_patient(*all, "", 0);
    PRAD_TRY(sort_items(job->arena, all));
    descend(*all, 0, root_name(draft));
    /* A heap of DICOM files of several people has no better name than its folder's. */
    if (take_census(*all, 0).unnamed == 1 && branch_at(*all, 0, 0).count == all->count) {
        give_patient(*all, root_name(draft), 0);
    }
    PRAD_TRY(sort_items(job->arena, all));
    for (size_t first = 0; first < all->count;) {
        const prad_index_items own = prad_index_patient_at(*all, first);
        first += own.count;
        const char *id = agreed(own, header_id);
        if (job->options->patient_from_header && (id == NULL || *id != '\0')) {
            take_header_ids(own);
        } else if (*own.items[0]->patient != '\0') {
            PRAD_TRY(part_namesakes(job, own));
        }
    }
    PRAD_TRY(sort_items(job->arena, all));
    return job->options->patient_from_header ? PRAD_OK : tell_header_conflicts(job, *all);
}
