#include "prep/registration.h"

#include "data/distance.h"
#include "image/resample.h"
#include "prep/ascent.h"
#include "prep/match.h"

#include <math.h>

/* Further out, an ADC map is mostly zeros and artefacts, which lead the match astray. */
static const double margin_mm = 10;
static const double most_shift_mm = 15;
static const double most_strain = 0.2;
static const double most_turn_degrees = 15;
/* In nats. Unrelated images stay below it, and those of one pelvis lie well above. */
static const double least_information = 0.06;

/* Three shifts, three turns, three stretches and three shears. */
enum {
    SHIFTS = 3,
    RIGID_TERMS = 6
};

typedef struct stage {
    prad_match_level level;
    int terms; /* At most. */
    double longest_step_mm;
    double shortest_step_mm;
} stage;

static const stage stages[] = {
    {{4, 2000, 16}, RIGID_TERMS, 3, 0.1},
    {{2, 3000, 16}, PRAD_ASCENT_TERMS, 1, 0.05},
    {{2, 20000, 16}, PRAD_ASCENT_TERMS, 1, 0.01},
};

typedef struct search {
    prad_match match;
    double centre_mm[3];
    double radius_mm; /* At this distance a term of 1 moves a point by about a millimetre. */
} search;

static prad_affine transform_of(const search *state, const double *terms) {
    prad_affine transform = PRAD_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        transform.rows[axis][axis] += terms[RIGID_TERMS + axis] / state->radius_mm;
        transform.rows[axis][next] = transform.rows[next][axis] =
            terms[RIGID_TERMS + 3 + axis] / state->radius_mm;
    }
    for (int axis = 0; axis < 3; axis++) {
        const prad_affine turn = prad_affine_turn(axis, terms[SHIFTS + axis] / state->radius_mm);
        transform = prad_affine_compose(&turn, &transform);
    }
    double moved[3];
    prad_affine_apply(&transform, state->centre_mm, moved);
    for (int axis = 0; axis < 3; axis++) {
        transform.rows[axis][3] = state->centre_mm[axis] + terms[axis] - moved[axis];
    }
    return transform;
}

static double measure(void *context, const double *terms, double *slope) {
    const search *state = context;
    const prad_affine transform = transform_of(state, terms);
    prad_affine by_entry = {0};
    const double information = prad_match_measure(&state->match, &transform, &by_entry);
    const double nudge = 1e-5;
    for (int term = 0; term < PRAD_ASCENT_TERMS; term++) {
        double nudged[PRAD_ASCENT_TERMS];
        for (int each = 0; each < PRAD_ASCENT_TERMS; each++) {
            nudged[each] = terms[each] + (each == term ? nudge : 0);
        }
        const prad_affine other = transform_of(state, nudged);
        slope[term] = 0;
        for (int entry = 0; entry < 12; entry++) {
            const int row = entry / 4;
            const double change = other.rows[row][entry % 4] - transform.rows[row][entry % 4];
            slope[term] += by_entry.rows[row][entry % 4] * change / nudge;
        }
    }
    return information;
}

static const char *judge(const search *state, const double *terms, const prad_alignment *found) {
    double strain = 0;
    for (int term = RIGID_TERMS; term < PRAD_ASCENT_TERMS; term++) {
        strain = fmax(strain, fabs(terms[term]) / state->radius_mm);
    }
    const double turn = prad_distance(terms + SHIFTS, (double[3]){0}) / state->radius_mm;
    if (isnan(found->information_before + found->information_after)) {
        return "an image is flat or one slice, or they barely overlap";
    }
    if (found->information_after < least_information) {
        return "the images have too little in common";
    }
    if (found->information_after < found->information_before) {
        return "it made the match worse";
    }
    if (found->shift_mm > most_shift_mm) {
        return "it moved the gland implausibly far";
    }
    return strain > most_strain || turn > most_turn_degrees * M_PI / 180
               ? "it turned or deformed the gland implausibly"
               : NULL;
}

/* From the unit ball to the ellipsoid in the widened box. */
static prad_affine ellipsoid_around(const prad_grid *grid, const prad_box *box) {
    prad_affine to_index = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double half = (box->size[axis] - 1) / 2.0;
        to_index.rows[axis][axis] = half + margin_mm / prad_grid_spacing_mm(grid, axis);
        to_index.rows[axis][3] = box->start[axis] + half;
    }
    return prad_affine_compose(&grid->index_to_world, &to_index);
}

static prad_status align(const prad_patch *fixed, const prad_box *gland, const prad_patch *moving,
                         prad_registration kind, prad_alignment *alignment) {
    const prad_affine identity = PRAD_IDENTITY;
    const prad_affine ball = ellipsoid_around(&fixed->grid, gland);
    search state = {.radius_mm = 25};
    prad_affine_apply(&ball, (double[3]){0}, state.centre_mm);
    double terms[PRAD_ASCENT_TERMS] = {0};
    double inverse[PRAD_ASCENT_TERMS][PRAD_ASCENT_TERMS] = {0};
    prad_affine transform = identity;
    for (const stage *each = stages; each < stages + PRAD_COUNT_OF(stages); each++) {
        PRAD_TRY(prad_match_free(&state.match));
        PRAD_TRY(prad_match_create(fixed, &ball, moving, &transform, &each->level, &state.match));
        prad_ascend(&(prad_ascent){measure, &state,
                                   kind == PRAD_REGISTER_RIGID ? RIGID_TERMS : each->terms,
                                   each->longest_step_mm, each->shortest_step_mm},
                    terms, inverse);
        transform = transform_of(&state, terms);
    }
    *alignment =
        (prad_alignment){.shift_mm = prad_distance(terms, (double[3]){0}),
                         .information_before = prad_match_measure(&state.match, &identity, NULL),
                         .information_after = prad_match_measure(&state.match, &transform, NULL)};
    PRAD_TRY(prad_match_free(&state.match));
    alignment->rejection = judge(&state, terms, alignment);
    alignment->transform = alignment->rejection == NULL ? transform : identity;
    return PRAD_OK;
}

prad_status prad_register(const prad_image_pair *pair, prad_registration kind,
                          prad_alignment *alignment) {
    const prad_volume *fixed = pair->fixed;
    const prad_volume *moving = pair->moving;
    const prad_box box = prad_box_widen_mm(&pair->gland, 2 * margin_mm, &fixed->grid);
    const prad_box under =
        prad_resample_reach(&moving->grid, &(prad_resampling){0}, &fixed->grid, &box);
    const prad_box reach = prad_box_widen_mm(&under, most_shift_mm - margin_mm, &moving->grid);
    PRAD_SCRATCH(scratch);
    prad_patch patches[2];
    PRAD_TRY(prad_volume_mean(&scratch, fixed, NULL, &box, &patches[0]));
    PRAD_TRY(prad_volume_mean(&scratch, moving, NULL, &reach, &patches[1]));
    PRAD_TRY(pair->bias != NULL ? prad_bias_remove(pair->bias, &patches[0]) : PRAD_OK);
    if (pair->has_contrast) {
        prad_patch before;
        PRAD_TRY(prad_volume_patch(&scratch, moving, 0, &reach, &before));
        for (size_t voxel = 0; voxel < prad_box_count(&reach); voxel++) {
            patches[1].values[voxel] -= before.values[voxel];
        }
    }
    return align(&patches[0], &pair->gland, &patches[1], kind, alignment);
}
