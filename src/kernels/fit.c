/* Newton's method within a box, with steps that shrink until the error falls. */
#include "kernels/fit.h"

#include "kernels/fit_shapes.h"

#include <math.h>

enum {
    MOST_STEPS = 60
};

/* A voxel is done when a step promises less than this share of its error. */
static const double TOLERANCE = 1e-8;
/* The error is a difference of sums, which hides anything below this share of the energy. */
static const double RESOLUTION = 1e-15;

/* `columns` points into the first row of a batch, at a vector of voxels. */
VECTOR_INLINE vector get(const double *columns, size_t row) {
    return vector_load(columns + row * PRAD_FIT_BATCH);
}

VECTOR_INLINE void put(double *columns, size_t row, vector values) {
    vector_store(columns + row * PRAD_FIT_BATCH, values);
}

VECTOR_INLINE const double *signals_of(const double *columns) {
    return columns + (size_t)PRAD_FIT_SIGNALS * PRAD_FIT_BATCH;
}

VECTOR_INLINE vector within_bounds(const prad_fit_problem *problem, size_t parameter,
                                   vector value) {
    return vector_min(vector_max(value, vector_of(problem->lower[parameter])),
                      vector_of(problem->upper[parameter]));
}

/* The Hessian where it is safely positive definite, else the Gauss-Newton matrix. */
VECTOR_INLINE symmetric choose_curvature(const shape *model, const measurement *found) {
    const symmetric *full = &found->hessian;
    const symmetric *plain = &found->gauss_newton;
    vector_mask is_safe = full->first > 0.05 * plain->first;
    if (model->parameter_count == 2) {
        is_safe &= full->first * full->second - full->mixed * full->mixed >
                   0.05 * (plain->first * plain->second - plain->mixed * plain->mixed);
    }
    /* A parameter with no effect, as the kurtosis of a flat signal, would divide by zero. */
    const vector least = vector_of(1e-30);
    return (symmetric){vector_max(vector_select(is_safe, full->first, plain->first), least),
                       vector_select(is_safe, full->mixed, plain->mixed),
                       vector_max(vector_select(is_safe, full->second, plain->second), least)};
}

/* Finds the least of the quadratic model within the bounds, and returns twice its fall. With two
 * parameters that takes the free solution's second, then each in turn given the other. */
VECTOR_INLINE vector newton_target(const shape *model, const prad_fit_problem *problem,
                                   const measurement *found, const vector *from, vector *target) {
    const symmetric matrix = choose_curvature(model, found);
    const vector *gradient = found->gradient;
    if (model->parameter_count == 1) {
        target[0] = within_bounds(problem, 0, from[0] - gradient[0] / matrix.first);
        const vector step = target[0] - from[0];
        return -step * (2 * gradient[0] + matrix.first * step);
    }
    const vector diagonal = matrix.first * matrix.second;
    const vector determinant = vector_max(diagonal - matrix.mixed * matrix.mixed, 1e-13 * diagonal);
    const vector unbounded =
        (matrix.mixed * gradient[0] - matrix.first * gradient[1]) / determinant;
    const vector over_first = 1 / matrix.first;
    const vector over_second = 1 / matrix.second;
    vector second = within_bounds(problem, 1, from[1] + unbounded) - from[1];
    target[0] =
        within_bounds(problem, 0, from[0] - (gradient[0] + matrix.mixed * second) * over_first);
    const vector first = target[0] - from[0];
    target[1] =
        within_bounds(problem, 1, from[1] - (gradient[1] + matrix.mixed * first) * over_second);
    second = target[1] - from[1];
    return -first * (2 * gradient[0] + matrix.first * first + 2 * matrix.mixed * second) -
           second * (2 * gradient[1] + matrix.second * second);
}

/* What a step promises, or 0 if that is too little to matter or to catch the rival. */
VECTOR_INLINE vector worthwhile(const double *columns, vector error, vector promise) {
    const vector behind = error - get(columns, PRAD_FIT_RIVAL);
    const vector least = vector_select(behind > 0, 0.1 * behind + 1e-5 * error, TOLERANCE * error);
    return vector_select(promise > least + RESOLUTION * get(columns, PRAD_FIT_ENERGY), promise,
                         vector_of(0));
}

/* Tries a step, and plans the next: Newton's from there if it was better, else a shorter one. The
 * results of a lane that is done no longer change. */
VECTOR_INLINE void advance(const shape *model, const prad_fit_problem *problem, double *columns) {
    const double shrink = 0.25;
    const vector best[] = {get(columns, PRAD_FIT_BEST), get(columns, PRAD_FIT_BEST + 1)};
    const vector aim[] = {get(columns, PRAD_FIT_TARGET), get(columns, PRAD_FIT_TARGET + 1)};
    vector trial[] = {aim[0], aim[1]};
    if (model->curve != NULL) {
        model->curve(problem, best, trial);
        trial[1] = within_bounds(problem, 1, trial[1]);
    }
    const measurement found = model->measure(problem, trial, signals_of(columns));
    const vector amplitude = found.overlap / found.norm;
    const vector explained = amplitude * found.overlap;
    const vector error = vector_max(vector_of(0), get(columns, PRAD_FIT_ENERGY) - explained);
    const vector old_error = get(columns, PRAD_FIT_ERROR);
    const vector old_promise = get(columns, PRAD_FIT_PROMISE);
    const vector_mask better = (old_promise > 0) & (amplitude > 0) & (error < old_error);
    vector next[PRAD_FIT_PARAMETERS];
    const vector fall = explained * newton_target(model, problem, &found, trial, next);
    for (size_t index = 0; index < model->parameter_count; index++) {
        const vector shorter = best[index] + shrink * (aim[index] - best[index]);
        put(columns, PRAD_FIT_BEST + index, vector_select(better, trial[index], best[index]));
        put(columns, PRAD_FIT_TARGET + index, vector_select(better, next[index], shorter));
    }
    const vector least_error = vector_select(better, error, old_error);
    put(columns, PRAD_FIT_AMPLITUDE,
        vector_select(better, amplitude, get(columns, PRAD_FIT_AMPLITUDE)));
    put(columns, PRAD_FIT_ERROR, least_error);
    put(columns, PRAD_FIT_PROMISE,
        worthwhile(columns, least_error, vector_select(better, fall, shrink * old_promise)));
}

/* The greater the overlap, the less the error. */
VECTOR_INLINE vector overlap_with(const prad_fit_problem *problem, const prad_fit_starts *starts,
                                  size_t start, const double *columns) {
    const double *values = starts->shapes + start * problem->frames;
    vector overlap = {0};
    for (size_t frame = 0; frame < problem->frames; frame++) {
        overlap += values[frame] * signal_at(signals_of(columns), frame);
    }
    return overlap;
}

/* Gives the lanes that have a start. With one parameter the starts lie in order, so each valley of
 * the error shows as a peak of the overlaps, and only a valley other than the rival's is taken. */
VECTOR_INLINE vector_mask pick_start(const shape *model, const prad_fit_problem *problem,
                                     const prad_fit_starts *starts, const double *columns,
                                     vector *parameters) {
    const vector rival = vector_select(get(columns, PRAD_FIT_RIVAL) < INFINITY,
                                       get(columns, PRAD_FIT_BEST), vector_of(-INFINITY));
    vector greatest = {0};
    vector before = {0};
    vector overlap = overlap_with(problem, starts, 0, columns);
    for (size_t start = 0; start < starts->count; start++) {
        const bool is_last = start + 1 == starts->count;
        const vector after =
            is_last ? vector_of(0) : overlap_with(problem, starts, start + 1, columns);
        vector_mask better = overlap > greatest;
        if (model->parameter_count == 1) {
            const double low = starts->parameters[start > 0 ? start - 1 : 0][0];
            const double high = is_last ? INFINITY : starts->parameters[start + 1][0];
            better &= (overlap > before) & (overlap >= after) & ((rival < low) | (rival > high));
        }
        for (size_t index = 0; index < model->parameter_count; index++) {
            parameters[index] = vector_select(better, vector_of(starts->parameters[start][index]),
                                              parameters[index]);
        }
        greatest = vector_select(better, overlap, greatest);
        before = overlap;
        overlap = after;
    }
    return greatest > 0;
}

/* Only the first `count` lanes hold voxels. One with a NaN or with nothing above 0 has no fit. */
VECTOR_INLINE void begin(const shape *model, const prad_fit_problem *problem,
                         const prad_fit_starts *starts, size_t count, double *columns) {
    const double *signals = signals_of(columns);
    vector energy = {0};
    vector greatest = {0};
    for (size_t frame = 0; frame < problem->frames; frame++) {
        const vector signal = signal_at(signals, frame);
        energy += signal * signal;
        greatest = vector_max(signal, greatest);
    }
    vector_mask active =
        (vector_lane_numbers() < (double)count) & (greatest > 0) & (energy < INFINITY);
    vector start[PRAD_FIT_PARAMETERS] = {0};
    if (vector_any(active) && starts != NULL) {
        active &= pick_start(model, problem, starts, columns, start);
    } else if (vector_any(active)) {
        model->estimate(problem, signals, start);
    }
    for (size_t index = 0; index < PRAD_FIT_PARAMETERS; index++) {
        put(columns, PRAD_FIT_BEST + index, within_bounds(problem, index, start[index]));
        put(columns, PRAD_FIT_TARGET + index, get(columns, PRAD_FIT_BEST + index));
    }
    put(columns, PRAD_FIT_AMPLITUDE, vector_of(0));
    put(columns, PRAD_FIT_ENERGY, vector_select(active, energy, vector_of(0)));
    put(columns, PRAD_FIT_ERROR, vector_of(INFINITY));
    put(columns, PRAD_FIT_PROMISE, get(columns, PRAD_FIT_ENERGY));
}

static void swap_columns(prad_fit_batch *batch, size_t rows, size_t one, size_t other) {
    for (double(*row)[PRAD_FIT_BATCH] = batch->rows; row < batch->rows + rows; row++) {
        const double value = (*row)[one];
        (*row)[one] = (*row)[other];
        (*row)[other] = value;
    }
    const size_t tag = batch->tags[one];
    batch->tags[one] = batch->tags[other];
    batch->tags[other] = tag;
}

/* Of the first `count` columns, moves those that are not done to the front and counts them. Voxels
 * differ in the steps that they need, and would otherwise leave half of the lanes idle. */
static size_t gather_pending(prad_fit_batch *batch, size_t frames, size_t count) {
    const double *promises = batch->rows[PRAD_FIT_PROMISE];
    size_t pending = 0;
    for (size_t column = 0; column < count; column++) {
        pending += promises[column] > 0;
    }
    if (8 * pending > 7 * count) {
        return count;
    }
    _Static_assert(PRAD_FIT_BATCH <= 256, "a byte holds a column");
    /* Listing before swapping spares the branches that could not be predicted. */
    unsigned char holes[PRAD_FIT_BATCH] = {0};
    size_t hole_count = 0;
    for (size_t column = 0; column < pending; column++) {
        holes[hole_count] = (unsigned char)column;
        hole_count += !(promises[column] > 0);
    }
    unsigned char strays[PRAD_FIT_BATCH] = {0};
    for (size_t column = pending, found = 0; column < count; column++) {
        strays[found] = (unsigned char)column;
        found += promises[column] > 0;
    }
    for (size_t pair = 0; pair < hole_count; pair++) {
        swap_columns(batch, PRAD_FIT_SIGNALS + frames, holes[pair], strays[pair]);
    }
    return pending;
}

VECTOR_INLINE void solve(const shape *model, const prad_fit_problem *problem,
                         const prad_fit_starts *starts, prad_fit_batch *batch) {
    double *columns = (double *)batch->rows;
    for (size_t first = 0; first < batch->count; first += LANES) {
        begin(model, problem, starts, batch->count - first, columns + first);
    }
    size_t pending = batch->count;
    for (int step = 0; step < MOST_STEPS && pending > 0; step++) {
        pending = gather_pending(batch, problem->frames, pending);
        for (size_t first = 0; first < pending; first += LANES) {
            advance(model, problem, columns + first);
        }
    }
    /* The amplitude so far is that of a shape with a factor of its own. */
    for (double *at = columns; at < columns + batch->count; at += LANES) {
        const vector best[] = {get(at, PRAD_FIT_BEST), get(at, PRAD_FIT_BEST + 1)};
        put(at, PRAD_FIT_AMPLITUDE, get(at, PRAD_FIT_AMPLITUDE) * model->value(problem, best, 0));
    }
}

VECTOR_INLINE void tabulate(const shape *model, const prad_fit_problem *problem,
                            prad_fit_starts *starts) {
    for (size_t start = 0; start < starts->count; start++) {
        const vector parameters[PRAD_FIT_PARAMETERS] = {vector_of(starts->parameters[start][0]),
                                                        vector_of(starts->parameters[start][1])};
        double *values = starts->shapes + start * problem->frames;
        double norm = 0;
        for (size_t frame = 0; frame < problem->frames; frame++) {
            values[frame] = model->value(problem, parameters, problem->x[frame])[0];
            norm += values[frame] * values[frame];
        }
        for (size_t frame = 0; frame < problem->frames; frame++) {
            values[frame] /= sqrt(norm);
        }
    }
}

#define DEFINE_SOLVER(model)                                                                       \
    static void solve_##model(const prad_fit_problem *problem, const prad_fit_starts *starts,      \
                              prad_fit_batch *batch) {                                             \
        solve(&(model), problem, starts, batch);                                                   \
    }                                                                                              \
    static void tabulate_##model(const prad_fit_problem *problem, prad_fit_starts *starts) {       \
        tabulate(&(model), problem, starts);                                                       \
    }

DEFINE_SOLVER(decay)
DEFINE_SOLVER(kurtosis)

PRAD_DEFINE_KERNELS(fit) = {
    .solve = {[PRAD_SHAPE_DECAY] = solve_decay, [PRAD_SHAPE_KURTOSIS] = solve_kurtosis},
    .tabulate = {[PRAD_SHAPE_DECAY] = tabulate_decay, [PRAD_SHAPE_KURTOSIS] = tabulate_kurtosis},
};
