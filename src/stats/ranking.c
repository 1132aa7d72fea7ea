#include "stats/ranking.h"

#include "num/order.h"

#include <math.h>

prad_status prad_ranking_start(prad_arena *arena, size_t capacity, prad_ranking *ranking) {
    ranking->count = 0;
    PRAD_NEW_UNSET(arena, ranking->items, capacity);
    return PRAD_OK;
}

static size_t row_at(const prad_scored_rows *scored, size_t position) {
    return scored->row != NULL ? scored->row[position] : position;
}

static size_t site_at(const prad_scored_rows *scored, size_t position) {
    return scored->site != NULL ? scored->site[row_at(scored, position)] : 0;
}

/* Sorts `positions` by `keys`, which are in the same order, and keeps the order of equal keys. */
static prad_status sort_positions(const double *keys, size_t count, size_t *positions) {
    PRAD_SCRATCH(scratch);
    size_t *order = NULL;
    PRAD_NEW(&scratch, order, count);
    PRAD_TRY(prad_sort_order(keys, count, order));
    for (size_t index = 0; index < count; index++) {
        order[index] = positions[order[index]];
    }
    for (size_t index = 0; index < count; index++) {
        positions[index] = order[index];
    }
    return PRAD_OK;
}

prad_status prad_ranking_add(prad_ranking *ranking, const prad_scored_rows *scored) {
    PRAD_SCRATCH(scratch);
    size_t *positions = NULL;
    double *keys = NULL;
    PRAD_NEW(&scratch, positions, scored->count);
    PRAD_NEW(&scratch, keys, scored->count);
    size_t count = 0;
    for (size_t position = 0; position < scored->count; position++) {
        positions[count] = position;
        keys[count] = scored->scores[position];
        count += !isnan(keys[count]);
    }
    PRAD_TRY(sort_positions(keys, count, positions));
    if (scored->site != NULL) {
        for (size_t index = 0; index < count; index++) {
            keys[index] = (double)site_at(scored, positions[index]);
        }
        PRAD_TRY(sort_positions(keys, count, positions));
    }
    for (const size_t *at = positions; at < positions + count; at++) {
        const size_t row = row_at(scored, *at);
        const bool last =
            at + 1 == positions + count || site_at(scored, at[1]) != site_at(scored, *at);
        ranking->items[ranking->count++] =
            (prad_ranked_row){.row = (uint32_t)row,
                              .positive = scored->positive[row],
                              .ends_tie = last || scored->scores[at[1]] != scored->scores[*at],
                              .ends_group = last};
    }
    return PRAD_OK;
}

void prad_ranking_add_pair(prad_ranking *ranking, size_t positive_row, size_t negative_row,
                           int lead) {
    prad_ranked_row *pair = ranking->items + ranking->count;
    pair[lead > 0] = (prad_ranked_row){.row = (uint32_t)positive_row, .positive = true};
    pair[lead <= 0] = (prad_ranked_row){.row = (uint32_t)negative_row};
    pair[0].ends_tie = lead != 0;
    pair[1].ends_tie = pair[1].ends_group = true;
    ranking->count += 2;
}

prad_status prad_ranking_of(prad_arena *arena, const prad_scored_rows *scored,
                            prad_ranking *ranking) {
    PRAD_TRY(prad_ranking_start(arena, scored->count, ranking));
    return prad_ranking_add(ranking, scored);
}

typedef struct class_counts {
    double negatives;
    double positives;
} class_counts;

/* A run of equal scores, and where it stands in its group. */
typedef struct tie {
    size_t first;
    size_t end;
    class_counts own;
    class_counts below;
    class_counts group;
} tie;

/* Counts from `first` to the end of its tie or group, and returns that end. */
static size_t count_classes(const prad_ranking *ranking, size_t first, bool whole_group,
                            class_counts *counts) {
    *counts = (class_counts){0};
    for (const prad_ranked_row *item = ranking->items + first;; item++) {
        counts->positives += item->positive;
        counts->negatives += !item->positive;
        if (whole_group ? item->ends_group : item->ends_tie) {
            return (size_t)(item - ranking->items) + 1;
        }
    }
}

/* Start with `run` zeroed. */
static bool next_tie(const prad_ranking *ranking, tie *run) {
    if (run->end == ranking->count) {
        return false;
    }
    run->first = run->end;
    run->below.negatives += run->own.negatives;
    run->below.positives += run->own.positives;
    if (run->first == 0 || ranking->items[run->first - 1].ends_group) {
        run->below = (class_counts){0};
        count_classes(ranking, run->first, true, &run->group);
    }
    run->end = count_classes(ranking, run->first, false, &run->own);
    return true;
}

static prad_tally tally_of_one(const tie *run, bool positive) {
    return positive
               ? (prad_tally){run->below.negatives + run->own.negatives / 2, run->group.negatives}
               : (prad_tally){run->group.positives - run->below.positives - run->own.positives / 2,
                              run->group.positives};
}

prad_tally prad_ranking_tally(const prad_ranking *ranking) {
    prad_tally total = {0};
    for (tie run = {0}; next_tie(ranking, &run);) {
        const prad_tally each = tally_of_one(&run, true);
        total.wins += run.own.positives * each.wins;
        total.pairs += run.own.positives * each.pairs;
    }
    return total;
}

void prad_ranking_tally_rows(const prad_ranking *ranking, prad_tally *by_row) {
    for (tie run = {0}; next_tie(ranking, &run);) {
        for (size_t index = run.first; index < run.end; index++) {
            const prad_ranked_row *item = &ranking->items[index];
            const prad_tally own = tally_of_one(&run, item->positive);
            by_row[item->row].wins += own.wins;
            by_row[item->row].pairs += own.pairs;
        }
    }
}

prad_tally prad_tally_scores(double *positives, size_t positive_count, double *negatives,
                             size_t negative_count) {
    prad_sort(positives, positive_count);
    prad_sort(negatives, negative_count);
    size_t below = 0;
    size_t not_above = 0;
    size_t half_wins = 0;
    for (size_t index = 0; index < positive_count; index++) {
        while (below < negative_count && negatives[below] < positives[index]) {
            below++;
        }
        while (not_above < negative_count && negatives[not_above] <= positives[index]) {
            not_above++;
        }
        half_wins += below + not_above;
    }
    return (prad_tally){(double)half_wins / 2, (double)positive_count * (double)negative_count};
}

/* Where the curve jumps, or its slope changes. Heights are in pairs. */
typedef struct bends {
    size_t count;
    double *rate;
    double *jump;
    double *slope_change;
} bends;

static void add_bend(bends *list, double rate, double jump, double slope_change) {
    list->rate[list->count] = rate;
    list->jump[list->count] = jump;
    list->slope_change[list->count++] = slope_change;
}

/* Positives raise the curve: at once, or along a ramp when they are tied with negatives. */
static void find_bends(const prad_ranking *ranking, bends *list) {
    for (tie run = {0}; next_tie(ranking, &run);) {
        const double negatives = run.group.negatives;
        const double height = run.own.positives * negatives;
        if (height == 0) {
            continue;
        }
        const double end = (negatives - run.below.negatives) / negatives;
        if (run.own.negatives == 0) {
            add_bend(list, end, height, 0);
        } else {
            const double slope = height * negatives / run.own.negatives;
            add_bend(list, (negatives - run.below.negatives - run.own.negatives) / negatives, 0,
                     slope);
            add_bend(list, end, 0, -slope);
        }
    }
}

/* Rounding in the ramps must not make the curve fall or pass 1. */
static void add_corner(prad_curve *curve, double rate, double height) {
    const size_t last = curve->count - 1;
    height = height > 1 - 1e-12 ? 1 : fmax(height, curve->true_positive_rate[last]);
    if (rate > curve->false_positive_rate[last] || height > curve->true_positive_rate[last]) {
        curve->false_positive_rate[curve->count] = rate;
        curve->true_positive_rate[curve->count++] = height;
    }
}

static void trace(const bends *list, const size_t *order, double pairs, prad_curve *curve) {
    double rate = 0;
    double height = 0;
    double slope = 0;
    curve->count = 1;
    for (size_t index = 0; index < list->count;) {
        height += slope * (list->rate[order[index]] - rate);
        rate = list->rate[order[index]];
        add_corner(curve, rate, height / pairs);
        for (; index < list->count && list->rate[order[index]] == rate; index++) {
            height += list->jump[order[index]];
            slope += list->slope_change[order[index]];
        }
        add_corner(curve, rate, height / pairs);
    }
    add_corner(curve, 1, 1);
}

prad_status prad_ranking_curve(prad_arena *arena, const prad_ranking *ranking, prad_curve *curve) {
    PRAD_SCRATCH(scratch);
    bends list = {0};
    size_t *order = NULL;
    PRAD_NEW(&scratch, list.rate, ranking->count);
    PRAD_NEW(&scratch, list.jump, ranking->count);
    PRAD_NEW(&scratch, list.slope_change, ranking->count);
    PRAD_NEW(&scratch, order, ranking->count);
    find_bends(ranking, &list);
    PRAD_TRY(prad_sort_order(list.rate, list.count, order));
    PRAD_NEW(arena, curve->false_positive_rate, 2 * list.count + 2);
    PRAD_NEW(arena, curve->true_positive_rate, 2 * list.count + 2);
    trace(&list, order, prad_ranking_tally(ranking).pairs, curve);
    return PRAD_OK;
}

bool prad_classes_overlap(const double *scores, const bool *positive, size_t rows) {
    double least[] = {INFINITY, INFINITY};
    double most[] = {-INFINITY, -INFINITY};
    for (size_t row = 0; row < rows; row++) {
        least[positive[row]] = fmin(least[positive[row]], scores[row]);
        most[positive[row]] = fmax(most[positive[row]], scores[row]);
    }
    return least[true] < most[false] && least[false] < most[true];
}
