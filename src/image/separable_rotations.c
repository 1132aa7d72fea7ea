/* The terms of a separable filter under right-angle rotations, which reorder and flip its axes. */
#include "image/separable.h"

#include <math.h>
#include <string.h>

/* A cascade, as a multiple of the first that is like it. */
typedef struct variant {
    const prad_cascade *cascade;
    double sign;
} variant;

/* 1 or -1 if one is that multiple of the other, and otherwise 0. */
static double likeness(const prad_cascade *one, const prad_cascade *other) {
    if (one->count != other->count) {
        return 0;
    }
    double sign = 1;
    for (int index = 0; index < one->count; index++) {
        const prad_taps *taps[] = {&one->taps[index], &other->taps[index]};
        bool is_same = taps[0]->radius == taps[1]->radius;
        bool is_opposite = is_same;
        for (int tap = 0; (is_same || is_opposite) && tap <= 2 * taps[0]->radius; tap++) {
            is_same &= taps[0]->weights[tap] == taps[1]->weights[tap];
            is_opposite &= taps[0]->weights[tap] == -taps[1]->weights[tap];
        }
        sign *= is_same ? 1 : -(double)is_opposite;
    }
    return sign;
}

static prad_status flip(prad_arena *arena, prad_cascade *cascade) {
    for (prad_taps *taps = cascade->taps; taps < cascade->taps + cascade->count; taps++) {
        double *weights = NULL;
        PRAD_NEW_UNSET(arena, weights, 2 * (size_t)taps->radius + 1);
        for (int tap = 0; tap <= 2 * taps->radius; tap++) {
            weights[tap] = taps->weights[2 * taps->radius - tap];
        }
        taps->weights = weights;
    }
    return PRAD_OK;
}

prad_status prad_cascade_make_even(prad_arena *arena, prad_cascade *cascade) {
    prad_cascade *twin = NULL;
    PRAD_NEW(arena, twin, 1);
    *twin = *cascade;
    PRAD_TRY(flip(arena, twin));
    if (cascade->count > 1) {
        cascade->twin = twin;
        return PRAD_OK;
    }
    double *weights = NULL;
    PRAD_NEW_UNSET(arena, weights, 2 * (size_t)twin->taps->radius + 1);
    for (int tap = 0; tap <= 2 * twin->taps->radius; tap++) {
        weights[tap] = (cascade->taps->weights[tap] + twin->taps->weights[tap]) / 2;
    }
    cascade->taps->weights = weights;
    return PRAD_OK;
}

/* Each axis's cascade, and then its mirror image. */
static prad_status list_variants(prad_arena *arena, const prad_cascade *cascades, int dimensions,
                                 variant variants[6]) {
    prad_cascade *all = NULL;
    PRAD_NEW(arena, all, 6);
    for (int index = 0; index < 6; index++) {
        if (index / 2 < dimensions) {
            all[index] = cascades[index / 2];
        }
        PRAD_TRY(index % 2 == 1 && all[index].twin == NULL ? flip(arena, &all[index]) : PRAD_OK);
        const prad_cascade *like = all;
        while (like < &all[index] && likeness(like, &all[index]) == 0) {
            like++;
        }
        variants[index] = (variant){like, likeness(like, &all[index])};
    }
    return PRAD_OK;
}

static int compare(const prad_separable_term *one, const prad_separable_term *other) {
    int axis = 2;
    while (axis > 0 && one->along[axis] == other->along[axis]) {
        axis--;
    }
    return (int)(one->along[axis] - other->along[axis]);
}

static void add_term(prad_separable *filter, const prad_separable_term *term) {
    prad_separable_term *place = filter->terms;
    prad_separable_term *end = place + filter->count;
    while (place < end && compare(place, term) < 0) {
        place++;
    }
    if (place == end || compare(place, term) > 0) {
        memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
        *place = *term;
        filter->count++;
    } else if (filter->takes_greatest) {
        place->factors[0] = fmin(place->factors[0], term->factors[0]);
        place->factors[1] = fmax(place->factors[1], term->factors[1]);
    } else {
        place->factors[0] = place->factors[1] += term->factors[0];
    }
}

prad_status prad_separable_pooled(prad_arena *arena, const prad_cascade *cascades, int dimensions,
                                  prad_pooling pooling, prad_separable *filter) {
    /* Even and odd orders alternate. A rotation flips as many axes, modulo 2, as its order swaps.
     */
    static const int orders[6][3] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                     {0, 2, 1}, {2, 0, 1}, {2, 1, 0}};
    const int rotations = pooling == PRAD_POOL_NONE ? 1 : dimensions == 2 ? 4 : 24;
    const int per_order = dimensions == 2 ? 2 : 4;
    variant variants[6];
    PRAD_TRY(list_variants(arena, cascades, dimensions, variants));
    *filter = (prad_separable){.takes_greatest = pooling == PRAD_POOL_MAXIMUM};
    for (int rotation = 0; rotation < rotations; rotation++) {
        const int order = rotation / per_order;
        const int chosen = rotation % per_order;
        const int flips = 2 * chosen + (order + chosen + chosen / 2) % 2;
        prad_separable_term term = {.factors = {0, 1}};
        for (int axis = 0; axis < 3; axis++) {
            const variant *turned = &variants[2 * orders[order][axis] + (flips >> axis & 1)];
            term.along[axis] = turned->cascade;
            term.factors[1] *= turned->sign;
        }
        term.factors[0] = term.factors[1] /= pooling == PRAD_POOL_MEAN ? rotations : 1;
        add_term(filter, &term);
    }
    return PRAD_OK;
}
