/* Sorting one patient's items into exams. */
#include "workflow/index/stages.h"

#include <string.h>

typedef struct visit {
    const char *name; /* "" if the path gives none. */
    bool is_certain;  /* It is named like a visit, rather than just being a subfolder. */
} visit;

/* How surely an item belongs to an exam, from least to most. */
typedef enum affinity {
    UNFIT,
    POSSIBLE,
    SAME_FOLDER,
    SAME_VISIT,
    SAME_FRAME,
    SAME_STUDY,
    DRAWN_ON_IT,
} affinity;

/* The exams of one patient, which are the draft's last. */
typedef struct patient_exams {
    prad_draft *draft;
    size_t first;
} patient_exams;

const char *prad_index_exam_title(prad_arena *arena, const prad_index_exam *exam) {
    prad_text title = {.arena = arena};
    prad_text_add_format(&title, "Patient %s", exam->patient);
    if (exam->siblings > 1) {
        prad_text_add_format(&title, ", exam %s", exam->name);
    }
    return prad_text_get(&title);
}

static visit visit_of(const prad_index_item *item) {
    visit found = {.name = ""};
    for (size_t depth = item->below_patient; depth < item->names.count; depth++) {
        const char *name = item->names.items[depth];
        if (prad_index_names_series(item, depth) && (item->is_dicom || !prad_name_is_visit(name))) {
            continue;
        }
        if (prad_index_names_visit(item, depth)) {
            return (visit){name, true};
        }
        found.name = *found.name == '\0' && depth < item->folder_names ? name : found.name;
    }
    return found;
}

/* Subfolders with other names are exams if two of them hold an image of the same role. */
static bool subfolders_are_exams(prad_index_items own) {
    const char *seen[PRAD_INDEX_NO_ROLE] = {0};
    for (size_t index = 0; index < own.count; index++) {
        const prad_index_item *item = own.items[index];
        const char *name = visit_of(item).name;
        if (item->is_dicom || item->is_mask || item->role == PRAD_INDEX_NO_ROLE || *name == '\0') {
            continue;
        }
        if (seen[item->role] != NULL && strcmp(seen[item->role], name) != 0) {
            return true;
        }
        seen[item->role] = name;
    }
    return false;
}

static prad_status open_exam(const patient_exams *own, prad_index_item *item, const char *name) {
    prad_draft *draft = own->draft;
    PRAD_GROW(draft->job->arena, draft->exams, draft->exam_count);
    prad_index_exam *exam = &draft->exams[draft->exam_count++];
    *exam = (prad_index_exam){
        .patient = item->patient, .study_uid = item->series.study_uid, .visit = name};
    return prad_index_items_add(draft->job->arena, &exam->members, item);
}

static prad_status place_series(const patient_exams *own, prad_index_item *item) {
    const visit place = visit_of(item);
    for (size_t index = own->first; index < own->draft->exam_count; index++) {
        prad_index_exam *exam = &own->draft->exams[index];
        const visit other = visit_of(exam->members.items[0]);
        if (strcmp(exam->study_uid, item->series.study_uid) == 0 &&
            !(place.is_certain && other.is_certain && strcmp(place.name, other.name) != 0)) {
            exam->visit =
                strcmp(exam->visit, place.name) == 0 || other.is_certain ? exam->visit : "";
            return prad_index_items_add(own->draft->job->arena, &exam->members, item);
        }
    }
    return open_exam(own, item, place.name);
}

static bool is_same_uid(const char *first, const char *second) {
    return *first != '\0' && strcmp(first, second) == 0;
}

static affinity link_between(const prad_index_item *item, const prad_index_item *member) {
    const prad_dicom_series *own = &item->series;
    if (member->is_mask) {
        return UNFIT;
    }
    if (!item->is_dicom) {
        return strcmp(item->folder, member->folder) == 0 ? SAME_FOLDER : UNFIT;
    }
    if (is_same_uid(own->referenced_uid, member->series.uid)) {
        return DRAWN_ON_IT;
    }
    if (is_same_uid(own->study_uid, member->series.study_uid)) {
        return SAME_STUDY;
    }
    return is_same_uid(own->frame_uid, member->series.frame_uid) ? SAME_FRAME : UNFIT;
}

static affinity affinity_to(const prad_index_exam *exam, const prad_index_item *item, visit place) {
    const prad_dicom_series *own = &item->series;
    affinity best = !place.is_certain || *exam->visit == '\0' ? POSSIBLE : UNFIT;
    best = *place.name != '\0' && strcmp(exam->visit, place.name) == 0 ? SAME_VISIT : best;
    for (size_t index = 0; index < exam->members.count; index++) {

        const affinity link = link_between(item, exam->members.items[index]);
        best = link > best && (best > UNFIT || link > SAME_FOLDER) ? link : best;
    }
    /* Outlines that name another frame of reference were drawn on a scan that is not here. */
    return best < SAME_FRAME && *own->frame_uid != '\0' &&
                   *exam->members.items[0]->series.frame_uid != '\0'
               ? UNFIT
               : best;
}

/* NULL unless one exam fits better than all others. */
static prad_index_exam *best_exam(const patient_exams *own, const prad_index_item *item,
                                  visit place, affinity *best) {
    prad_index_exam *found = NULL;
    *best = UNFIT;
    for (size_t index = own->first; index < own->draft->exam_count; index++) {
        const affinity fit = affinity_to(&own->draft->exams[index], item, place);
        found = fit > *best ? &own->draft->exams[index] : fit == *best ? NULL : found;
        *best = fit > *best ? fit : *best;
    }
    return found;
}

static prad_status place_file(const patient_exams *own, prad_index_item *item, bool by_subfolder,
                              prad_texts *strays) {
    prad_arena *arena = own->draft->job->arena;
    visit place = visit_of(item);
    place.is_certain |= by_subfolder && *place.name != '\0' && !item->is_mask;
    affinity fit = UNFIT;
    prad_index_exam *exam = best_exam(own, item, place, &fit);
    /* Files beside a visit's folder are a visit of their own. */
    const bool is_apart = !item->is_mask && fit == POSSIBLE && exam != NULL &&
                          *exam->study_uid == '\0' && place.is_certain != (*exam->visit != '\0');
    if (exam != NULL && !is_apart) {
        return prad_index_items_add(arena, &exam->members, item);
    }
    if (!item->is_mask && (fit == UNFIT || is_apart || place.is_certain)) {
        return open_exam(own, item, place.is_certain ? place.name : "");
    }
    return prad_texts_add(arena, strays, item->cell);
}

/* Letters, since the order of paths need not be that of time. */
static prad_status name_exams(const patient_exams *own) {
    prad_draft *draft = own->draft;
    const size_t count = draft->exam_count - own->first;
    for (size_t index = 0; index < count; index++) {
        prad_index_exam *exam = &draft->exams[own->first + index];
        size_t namesakes = 0;
        for (size_t other = own->first; other < draft->exam_count; other++) {
            namesakes += strcmp(draft->exams[other].visit, exam->visit) == 0;
        }
        exam->siblings = count;
        exam->visit = namesakes == 1 ? exam->visit : "";
        /* Archives name a study's folder by its date, UID or accession number. */
        const bool is_safe =
            *exam->study_uid == '\0' || (prad_words_in(exam->visit) & PRAD_WORD_VISIT) != 0;
        exam->name = exam->visit;
        if (*exam->visit == '\0' || !is_safe || prad_name_is_stamped(exam->visit)) {
            const int letters = 26;
            PRAD_ASSIGN_OR_RETURN(exam->name,
                                  prad_arena_format(draft->job->arena, "%c%.0zu",
                                                    'A' + (int)(index % letters), index / letters));
        }
    }
    return PRAD_OK;
}

static prad_status sort_patient(prad_draft *draft, prad_index_items items) {
    const patient_exams own = {draft, draft->exam_count};
    const bool by_subfolder = subfolders_are_exams(items);
    prad_texts strays = {0};
    /* DICOM images say which exam they are of, other images may, and masks only join. */
    for (int round = 0; round < 3; round++) {
        for (size_t index = 0; index < items.count; index++) {
            prad_index_item *item = items.items[index];
            if (round == (item->is_mask ? 2 : item->is_dicom ? 0 : 1)) {
                PRAD_TRY(round == 0 ? place_series(&own, item)
                                    : place_file(&own, item, by_subfolder, &strays));
            }
        }
    }
    if (strays.count > 0) {
        PRAD_TRY(PRAD_TELL(draft->job, NOTE, "Patient %s: not used, since %s:\n  %s",
                           items.items[0]->patient,
                           own.first == draft->exam_count ? "the patient has no images"
                                                          : "their exam cannot be told",
                           prad_index_lines(draft->job->arena, &strays)));
    }
    return name_exams(&own);
}

prad_status prad_index_find_exams(prad_draft *draft) {
    prad_arena *arena = draft->job->arena;
    for (size_t first = 0; first < draft->found.count;) {
        const prad_index_items own = prad_index_patient_at(draft->found, first);
        first += own.count;
        if (*own.items[0]->patient != '\0') {
            PRAD_TRY(sort_patient(draft, own));
            continue;
        }
        prad_texts cells = {0};
        for (size_t index = 0; index < own.count; index++) {
            PRAD_TRY(prad_texts_add(arena, &cells, own.items[index]->cell));
        }
        PRAD_TRY(PRAD_TELL(draft->job, NOTE, "Not used, since their patient cannot be told:\n  %s",
                           prad_index_lines(arena, &cells)));
    }
    return PRAD_OK;
}
