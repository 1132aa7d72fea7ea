#include "learn/pair_tuning.h"

#include "learn/least_squares.h"
#include "learn/linear.h"
#include "learn/units.h"

/* Labels are ±1, so predictions that are closer than this differ by rounding alone. */
static const double tie_width = 1e-9;

/* The rows of two units, or of one that has both classes. The positive rows of the first are
 * compared with the negative rows of the second. */
typedef struct held_set {
    size_t *rows;
    size_t count;
    size_t first_end;
    size_t second_start;
} held_set;

typedef struct tournament {
    const prad_pair_tuning *tuning;
    const prad_training *training;
    prad_isa isa;
    PRAD_LIST_OF(held_set) sets;
    size_t most_held;
    size_t pairs;
    double *predictions;
} tournament;

/* With NULL, every pair is won. */
static double wins_in(const tournament *games, const held_set *set, const double *predictions) {
    const prad_training *training = games->training;
    double wins = 0;
    for (size_t one = 0; one < set->first_end; one++) {
        const size_t row = set->rows[one];
        for (size_t other = set->second_start; training->positive[row] && other < set->count;
             other++) {
            const size_t rival = set->rows[other];
            if (!training->positive[rival] && training->site[rival] == training->site[row]) {
                const double lead = predictions != NULL ? predictions[one] - predictions[other] : 1;
                wins += 0.5 * ((lead > tie_width) + (lead >= -tie_width));
            }
        }
    }
    return wins;
}

static void add_rows(const prad_units *units, size_t unit, held_set *set) {
    for (size_t row = units->first_row[unit]; row < units->first_row[unit + 1]; row++) {
        set->rows[set->count++] = row;
    }
}

static void add_set(tournament *games, const prad_units *units, size_t first, size_t second,
                    size_t **room) {
    held_set set = {.rows = *room};
    add_rows(units, first, &set);
    set.first_end = set.count;
    if (second != first) {
        set.second_start = set.count;
        add_rows(units, second, &set);
    }
    const size_t pairs = (size_t)wins_in(games, &set, NULL);
    if (pairs > 0) {
        games->sets.items[games->sets.count++] = set;
        games->pairs += pairs;
        *room += set.count;
    }
}

static prad_status list_sets(prad_arena *arena, uint64_t seed, tournament *games) {
    prad_units units;
    size_t *having[2] = {NULL};
    size_t counts[2] = {0};
    PRAD_TRY(prad_units_of(arena, games->training, games->tuning->by_patient, &units));
    PRAD_NEW(arena, having[false], units.count);
    PRAD_NEW(arena, having[true], units.count);
    for (size_t unit = 0; unit < units.count; unit++) {
        const size_t size = units.first_row[unit + 1] - units.first_row[unit];
        having[true][counts[true]] = having[false][counts[false]] = unit;
        counts[true] += units.positives[unit] > 0;
        counts[false] += units.positives[unit] < size;
        games->most_held = 2 * size > games->most_held ? 2 * size : games->most_held;
    }
    const bool is_drawn = counts[true] * counts[false] > games->tuning->pair_limit;
    const size_t count = is_drawn ? games->tuning->pair_limit : counts[true] * counts[false];
    size_t *room = NULL;
    PRAD_NEW_UNSET(arena, room, count * games->most_held);
    PRAD_NEW_UNSET(arena, games->sets.items, count);
    prad_random random = prad_random_stream(seed, "tuning pairs", 0);
    for (size_t index = 0; index < count; index++) {
        const size_t pair =
            is_drawn ? prad_random_below(&random, counts[true] * counts[false]) : index;
        add_set(games, &units, having[true][pair / counts[false]],
                having[false][pair % counts[false]], &room);
    }
    return PRAD_OK;
}

static prad_status play_in_closed_form(const tournament *games, size_t features, double *wins) {
    const prad_numbers *penalties = &games->tuning->penalties;
    PRAD_SCRATCH(scratch);
    prad_least_squares model;
    PRAD_TRY(prad_least_squares_new(&scratch, games->isa, games->training->rows, features, false,
                                    &model));
    PRAD_TRY(prad_least_squares_allow_held(&scratch, games->most_held, &model));
    prad_least_squares_load(&model, games->training, games->tuning->columns, NULL, 0);
    for (size_t penalty = 0; penalty < penalties->count; penalty++) {
        prad_least_squares_solve_for_held(&model, penalties->items[penalty]);
        for (size_t index = 0; index < games->sets.count; index++) {
            const held_set *set = &games->sets.items[index];
            prad_least_squares_held_out(&model, set->rows, set->count, games->predictions);
            wins[penalty] += wins_in(games, set, games->predictions);
        }
    }
    return PRAD_OK;
}

/* What it takes to fit again on features that change with the held-out set. */
typedef struct refitting {
    prad_least_squares model;
    size_t *columns;
    double *weights;
    double *held_values; /* At [column * held rows + row]. */
} refitting;

static void refit_without(const tournament *games, const held_set *set, refitting *refit,
                          double *wins) {
    const prad_pair_tuning *tuning = games->tuning;
    const size_t most = refit->model.design.count - 1;
    prad_choose_best(tuning->chooser, set->rows, set->count, most, refit->columns);
    prad_least_squares_load(&refit->model, games->training, refit->columns, set->rows, set->count);
    prad_training held = *games->training;
    held.rows = set->count;
    held.stored_row = set->rows;
    for (size_t column = 0; column < most; column++) {
        prad_training_copy_column(&held, refit->columns[column],
                                  refit->held_values + column * set->count);
    }
    const prad_batch batch = {
        .rows = set->count, .values = refit->held_values, .scores = games->predictions};
    for (size_t penalty = 0; penalty < tuning->penalties.count; penalty++) {
        prad_least_squares_solve(&refit->model, tuning->penalties.items[penalty]);
        for (size_t size = 0; size < tuning->sizes.count; size++) {
            const prad_numbers weights = {(size_t)tuning->sizes.items[size], refit->weights + 1};
            prad_least_squares_weights(&refit->model, weights.count, refit->weights);
            prad_linear_scores(&weights, refit->weights[0], &batch);
            wins[size * tuning->penalties.count + penalty] += wins_in(games, set, batch.scores);
        }
    }
}

static prad_status play_with_ranking(const tournament *games, double *wins) {
    const prad_numbers *sizes = &games->tuning->sizes;
    const size_t most = (size_t)sizes->items[sizes->count - 1];
    PRAD_SCRATCH(scratch);
    refitting refit;
    PRAD_TRY(prad_least_squares_new(&scratch, games->isa, games->training->rows, most, true,
                                    &refit.model));
    PRAD_NEW(&scratch, refit.columns, most);
    PRAD_NEW(&scratch, refit.weights, prad_padded_to_lanes(most + 1));
    PRAD_NEW(&scratch, refit.held_values, most * games->most_held);
    for (size_t index = 0; index < games->sets.count; index++) {
        refit_without(games, &games->sets.items[index], &refit, wins);
    }
    return PRAD_OK;
}

prad_status prad_pair_tuning_run(const prad_pair_tuning *tuning, const prad_fit_context *context,
                                 const prad_training *training, double *wins, size_t *pairs) {
    PRAD_SCRATCH(scratch);
    tournament games = {.tuning = tuning, .training = training, .isa = context->runtime->isa};
    PRAD_TRY(list_sets(&scratch, context->seed, &games));
    PRAD_NEW(&scratch, games.predictions, games.most_held);
    *pairs = games.pairs;
    if (tuning->chooser != NULL) {
        return play_with_ranking(&games, wins);
    }
    for (size_t size = 0; size < tuning->sizes.count; size++) {
        PRAD_TRY(play_in_closed_form(&games, (size_t)tuning->sizes.items[size],
                                     wins + size * tuning->penalties.count));
    }
    return PRAD_OK;
}
