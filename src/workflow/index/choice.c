/* Choosing an exam's image for each role, or listing the candidates. */
#include "workflow/index/stages.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

/* Parts with echo times further apart are not on one scale of signal. */
static const double echo_tolerance_ms = 1;
static const double parallel_cosine = 0.999;

prad_status prad_index_items_add(prad_arena *arena, prad_index_items *list, prad_index_item *item) {
    PRAD_GROW(arena, list->items, list->count);
    list->items[list->count++] = item;
    return PRAD_OK;
}

const char *prad_index_lines(prad_arena *arena, const prad_texts *lines) {
    return prad_texts_join_with(arena, lines, "\n  ");
}

prad_status prad_index_settle(prad_draft *draft, prad_index_exam *exam, prad_index_role role,
                              const prad_texts *candidates) {
    prad_arena *arena = draft->job->arena;
    exam->has_candidates |= candidates->count > 0;
    exam->cells[role] = candidates->count == 1 ? candidates->items[0] : NULL;
    if (candidates->count < 2) {
        return PRAD_OK;
    }
    draft->open_choices++;
    draft->is_open[role] = true;
    return PRAD_TELL(draft->job, NOTE,
                     "%s: %s is ambiguous and is left empty. Paste one of these into it:\n  %s",
                     prad_index_exam_title(arena, exam), prad_index_role_names[role],
                     prad_index_lines(arena, candidates));
}

static bool are_alike(const prad_index_item *first, const prad_index_item *second) {
    const prad_dicom_series *one = &first->series;
    const prad_dicom_series *other = &second->series;
    double cosine = 0;
    for (int axis = 0; axis < 3; axis++) {
        cosine += one->normal[axis] * other->normal[axis];
    }
    const bool echoes_differ =
        first->part_of != PRAD_INDEX_T2_ECHOES && one->echo_times_ms.count > 0 &&
        other->echo_times_ms.count > 0 &&
        fabs(one->echo_times_ms.items[0] - other->echo_times_ms.items[0]) > echo_tolerance_ms;
    return first->part_of == second->part_of && first->is_dicom == second->is_dicom &&
           one->slices == other->slices && fabs(cosine) > parallel_cosine && !echoes_differ &&
           strcmp(one->frame_uid, other->frame_uid) == 0 &&
           (first->part_of != PRAD_INDEX_DCE || strcmp(one->description, other->description) == 0);
}

static int compare_parts(const void *shared, size_t first, size_t second) {
    prad_index_item *const *items = shared;
    const prad_dicom_series *one = &items[first]->series;
    const prad_dicom_series *other = &items[second]->series;
    const double keys[] = {one->b_values.count > 0 ? one->b_values.items[0] : 0,
                           other->b_values.count > 0 ? other->b_values.items[0] : 0};
    if (keys[0] != keys[1]) {
        return keys[0] < keys[1] ? -1 : 1;
    }
    return one->number != other->number ? PRAD_COMPARE(one->number, other->number)
                                        : strverscmp(items[first]->cell, items[second]->cell);
}

/* The state of one exam's choice. Flags go by the position of a member. */
typedef struct choice {
    prad_arena *arena;
    prad_index_items members;
    size_t *order;
    bool *is_joined;
    bool *is_offered;
    prad_texts candidates[PRAD_INDEX_NO_ROLE];
} choice;

/* Offers the member at `rank`, with the later ones that are like it, as one series. */
static prad_status offer_parts(choice *state, size_t rank) {
    const prad_index_item *first = state->members.items[state->order[rank]];
    const prad_index_item *last = first;
    prad_text cell = {.arena = state->arena};
    size_t parts = 0;
    for (size_t next = rank; next < state->members.count; next++) {
        const prad_index_item *item = state->members.items[state->order[next]];
        if (!item->is_mask && !state->is_joined[state->order[next]] && are_alike(first, item)) {
            prad_text_add_format(&cell, "%s%s", parts++ > 0 ? "|" : "", item->cell);
            state->is_joined[state->order[next]] = true;
            last = item;
        }
    }
    if (first->part_of == PRAD_INDEX_DWI
            ? first->series.b_values.items[0] == last->series.b_values.items[0]
            : parts < 3) {
        return PRAD_OK;
    }
    for (size_t index = 0; index < state->members.count; index++) {
        state->is_offered[index] |=
            state->is_joined[index] && are_alike(first, state->members.items[index]);
    }
    return prad_texts_add(state->arena, &state->candidates[first->part_of], prad_text_get(&cell));
}

static const char *describe_unused(prad_arena *arena, const prad_index_item *item) {
    const char *description = item->series.description;
    return prad_arena_format(arena, "%s  (%s%s%s)", item->cell, description,
                             *description != '\0' ? ": " : "",
                             item->remark != NULL ? item->remark : "no known role");
}

prad_status prad_index_choose(prad_draft *draft, prad_index_exam *exam) {
    prad_arena *arena = draft->job->arena;
    const size_t count = exam->members.count;
    choice state = {.arena = arena, .members = exam->members};
    PRAD_NEW(arena, state.is_joined, count);
    PRAD_NEW(arena, state.is_offered, count);
    PRAD_TRY(prad_sort_positions(arena, count, compare_parts, exam->members.items, &state.order));
    prad_texts unused = {0};
    for (size_t rank = 0; rank < count; rank++) {
        const size_t index = state.order[rank];
        const prad_index_item *item = exam->members.items[index];
        if (item->is_mask) {
            continue;
        }
        if (item->part_of != PRAD_INDEX_NO_ROLE && !state.is_joined[index]) {
            PRAD_TRY(offer_parts(&state, rank));
        }
        if (item->role != PRAD_INDEX_NO_ROLE) {
            PRAD_TRY(prad_texts_add(arena, &state.candidates[item->role], item->cell));
        } else if (!state.is_offered[index]) {
            PRAD_TRY(prad_texts_add(arena, &unused, describe_unused(arena, item)));
        }
    }
    for (prad_index_role role = 0; role < PRAD_INDEX_GLAND; role++) {
        PRAD_TRY(prad_index_settle(draft, exam, role, &state.candidates[role]));
    }
    PRAD_TRY(prad_index_choose_masks(draft, exam, &unused));
    return unused.count == 0
               ? PRAD_OK
               : PRAD_TELL(draft->job, NOTE, "%s: not used%s:\n  %s",
                           prad_index_exam_title(arena, exam),
                           exam->has_candidates ? "" : ", which leaves nothing for a row",
                           prad_index_lines(arena, &unused));
}
