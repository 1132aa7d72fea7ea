#include "learn/svm_tuning.h"

#include "learn/calls.h"
#include "learn/linear.h"
#include "learn/svm.h"
#include "learn/tuning.h"
#include "learn/units.h"

#include <string.h>

typedef struct candidate {
    prad_svm_model model;
    size_t cost;
    double validation_auc; /* Below 0 if there is no candidate. */
    double auc;            /* On all rows. */
    double informedness;
} candidate;

typedef struct repeat {
    size_t folds;
    double *aucs; /* By cost. */
    candidate strict;
    candidate lenient; /* It may have done better on its validation rows. */
} repeat;

typedef struct job {
    const prad_svm_tuning *tuning;
    bool wants_models;
    repeat *repeats;
} job;

/* The models and scores of one repeat. */
typedef struct attempt {
    const prad_training *training;
    const size_t *fold;
    size_t folds;
    prad_svm_model *models; /* At [cost * folds + fold]. */
    double *held_out;       /* At [cost * rows + row]. */
    double *scores;
    double *spare;
} attempt;

void prad_svm_score(const prad_svm_model *model, const prad_training *training, double *scores) {
    prad_batch batch = {.rows = training->rows, .values = (double *)training->stored};
    batch.scores = scores;
    prad_linear_scores(&model->weights, model->intercept, &batch);
}

static prad_status fit_without(const attempt *own, prad_isa isa, const prad_numbers *costs,
                               size_t fold) {
    PRAD_SCRATCH(scratch);
    prad_training others = *own->training;
    const size_t rows = others.rows;
    size_t *held = NULL;
    prad_svm *svm = NULL;
    PRAD_NEW(&scratch, held, rows);
    const size_t count = prad_rows_of_fold(own->fold, rows, fold, held);
    PRAD_TRY(prad_training_hold_out(&scratch, &others, held, count));
    PRAD_TRY(prad_svm_start(&scratch, isa, &others, &svm));
    for (size_t cost = 0; cost < costs->count; cost++) {
        prad_svm_model *model = &own->models[cost * own->folds + fold];
        model->intercept = prad_svm_solve(svm, costs->items[cost], model->weights.items);
        prad_svm_score(model, own->training, own->scores);
        for (size_t index = 0; index < count; index++) {
            own->held_out[cost * rows + held[index]] = own->scores[held[index]];
        }
    }
    return PRAD_OK;
}

/* The AUC of the present scores on the rows inside a fold, or on those outside it. */
static prad_status auc_of_part(const attempt *own, size_t fold, bool is_inside, double *auc) {
    PRAD_SCRATCH(scratch);
    prad_training part = *own->training;
    size_t *rows = NULL;
    size_t *zeros = NULL;
    double *scores = NULL;
    PRAD_NEW(&scratch, rows, part.rows);
    PRAD_NEW(&scratch, zeros, part.rows);
    PRAD_NEW(&scratch, scores, part.rows);
    size_t count = 0;
    for (size_t row = 0; row < part.rows; row++) {
        rows[count] = row;
        scores[count] = own->scores[row];
        count += (own->fold[row] == fold) == is_inside;
    }
    prad_fold_cells cells;
    PRAD_TRY(prad_training_keep_rows(&scratch, &part, rows, count));
    PRAD_TRY(prad_fold_cells_of(&scratch, &part, zeros, 1, &cells));
    *auc = prad_fold_cells_auc(&cells, scores, own->spare);
    return PRAD_OK;
}

static void copy_model(const prad_svm_model *source, prad_svm_model *copy) {
    memcpy(copy->weights.items, source->weights.items, source->weights.count * sizeof(double));
    copy->intercept = source->intercept;
}

static void keep_better(const candidate *offered, candidate *kept) {
    if (offered->validation_auc > kept->validation_auc + PRAD_AUC_ROUNDING) {
        const prad_svm_model room = kept->model;
        *kept = *offered;
        kept->model = room;
        copy_model(&offered->model, &kept->model);
    }
}

static prad_status put_forward(const attempt *own, size_t cost, repeat *found) {
    for (size_t fold = 0; fold < own->folds; fold++) {
        candidate offered = {.model = own->models[cost * own->folds + fold], .cost = cost};
        double training_auc = 0;
        prad_svm_score(&offered.model, own->training, own->scores);
        PRAD_TRY(auc_of_part(own, fold, true, &offered.validation_auc));
        PRAD_TRY(auc_of_part(own, fold, false, &training_auc));
        PRAD_TRY(auc_of_part(own, SIZE_MAX, false, &offered.auc));
        offered.informedness = prad_informedness(own->training, own->scores, 0);
        keep_better(&offered, &found->lenient);
        if (offered.validation_auc <= training_auc + PRAD_AUC_ROUNDING) {
            keep_better(&offered, &found->strict);
        }
    }
    return PRAD_OK;
}

static prad_status make_room(prad_arena *arena, size_t costs, attempt *own) {
    const prad_training *training = own->training;
    double *weights = NULL;
    PRAD_NEW(arena, weights, costs * own->folds * training->columns);
    PRAD_NEW(arena, own->models, costs * own->folds);
    PRAD_NEW(arena, own->held_out, costs * training->rows);
    PRAD_NEW(arena, own->scores, training->rows);
    PRAD_NEW(arena, own->spare, training->rows);
    for (size_t model = 0; model < costs * own->folds; model++) {
        own->models[model].weights =
            (prad_numbers){training->columns, weights + model * training->columns};
    }
    return PRAD_OK;
}

static prad_status run_repeat(void *shared, size_t index, const prad_runtime *runtime,
                              prad_error *error) {
    (void)error;
    const job *all = shared;
    repeat *found = &all->repeats[index];
    prad_choice choice = *all->tuning->choice;
    prad_fit_context context = *all->tuning->context;
    prad_random random = prad_random_stream(context.seed, "repeated inner folds", index);
    context.seed = prad_random_bits(&random);
    PRAD_SCRATCH(scratch);
    attempt own = {.training = all->tuning->training};
    PRAD_TRY(prad_tuning_split(&scratch, &context, own.training, &choice, &own.fold));
    own.folds = found->folds = choice.folds_used;
    if (own.folds == 0) {
        return PRAD_OK;
    }
    PRAD_TRY(make_room(&scratch, choice.values.count, &own));
    for (size_t fold = 0; fold < own.folds; fold++) {
        PRAD_TRY(fit_without(&own, runtime->isa, &choice.values, fold));
    }
    prad_fold_cells cells;
    PRAD_TRY(prad_fold_cells_of(&scratch, own.training, own.fold, own.folds, &cells));
    for (size_t cost = 0; cost < choice.values.count; cost++) {
        found->aucs[cost] =
            prad_fold_cells_auc(&cells, own.held_out + cost * own.training->rows, own.spare);
    }
    return all->wants_models
               ? put_forward(&own, prad_first_best_auc(found->aucs, choice.values.count), found)
               : PRAD_OK;
}

static prad_status run_repeats(prad_arena *arena, job *all) {
    const prad_svm_tuning *tuning = all->tuning;
    const size_t columns = tuning->training->columns;
    PRAD_NEW(arena, all->repeats, tuning->repeats);
    for (repeat *each = all->repeats; each < all->repeats + tuning->repeats; each++) {
        each->strict = (candidate){.model.weights.count = columns, .validation_auc = -1};
        each->lenient = each->strict;
        PRAD_NEW(arena, each->aucs, tuning->choice->values.count);
        PRAD_NEW(arena, each->strict.model.weights.items, columns);
        PRAD_NEW(arena, each->lenient.model.weights.items, columns);
    }
    prad_error unused = {0};
    PRAD_TRY(prad_parallel_for(tuning->context->runtime, NULL, tuning->repeats, run_repeat, all,
                               &unused));
    tuning->choice->folds_used = all->repeats[0].folds;
    tuning->choice->chosen = tuning->choice->values.count / 2;
    return PRAD_OK;
}

prad_status prad_svm_choose_cost(const prad_svm_tuning *tuning) {
    PRAD_SCRATCH(scratch);
    job all = {.tuning = tuning};
    PRAD_TRY(run_repeats(&scratch, &all));
    prad_choice *choice = tuning->choice;
    double *means = NULL;
    PRAD_NEW(&scratch, means, choice->values.count);
    for (size_t index = 0; index < tuning->repeats; index++) {
        for (size_t cost = 0; cost < choice->values.count; cost++) {
            means[cost] += all.repeats[index].aucs[cost] / (double)tuning->repeats;
        }
    }
    if (choice->folds_used > 0) {
        choice->chosen = prad_first_best_auc(means, choice->values.count);
    }
    return PRAD_OK;
}

static const candidate *better_of(const candidate *best, const candidate *other) {
    if (other->validation_auc < 0 || best == NULL) {
        return other->validation_auc < 0 ? best : other;
    }
    return other->auc > best->auc + PRAD_AUC_ROUNDING ||
                   (other->auc >= best->auc - PRAD_AUC_ROUNDING &&
                    other->informedness > best->informedness)
               ? other
               : best;
}

prad_status prad_svm_choose_fold_model(const prad_svm_tuning *tuning, prad_svm_model *model,
                                       bool *all_did_better) {
    PRAD_SCRATCH(scratch);
    job all = {.tuning = tuning, .wants_models = true};
    PRAD_TRY(run_repeats(&scratch, &all));
    const candidate *strict = NULL;
    const candidate *lenient = NULL;
    for (size_t index = 0; index < tuning->repeats; index++) {
        strict = better_of(strict, &all.repeats[index].strict);
        lenient = better_of(lenient, &all.repeats[index].lenient);
    }
    const candidate *best = strict != NULL ? strict : lenient;
    *all_did_better = best != strict;
    if (best != NULL) {
        tuning->choice->chosen = best->cost;
        copy_model(&best->model, model);
    }
    return PRAD_OK;
}
