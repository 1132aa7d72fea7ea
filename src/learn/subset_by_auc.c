#include "learn/subset_screen.h"
#include "learn/subset_search.h"
#include "learn/units.h"

#include <stdatomic.h>

typedef struct inner_fold {
    prad_training training;
    prad_training tested;
    const size_t *tested_rows;
} inner_fold;

typedef struct contest {
    const prad_subset_search *search;
    const prad_fold_cells *cells;
    inner_fold *folds;
    const prad_subset_screen *screen; /* NULL if the learner has none. */
    const void *prepared;
    size_t size; /* Of the subsets that are being walked. */
    /* Sharing the leader lets every thread rule out more. The last leader is the same in any order.
     */
    atomic_flag lock;
    prad_subset_winner leader;
} contest;

/* One thread's view of it. */
typedef struct judge {
    contest *contest;
    prad_fit_context context;
    prad_subset_winner leader;
    double *scores;
    double *spare; /* As many. */
    prad_error *error;
} judge;

static bool beats(const prad_subset *subset, double auc, const prad_subset_winner *leader) {
    return auc > leader->merit + PRAD_AUC_ROUNDING ||
           (auc >= leader->merit - PRAD_AUC_ROUNDING &&
            prad_subset_precedes(subset, &leader->subset));
}

/* Each of the two takes the other's leader if that is better. */
static void compare_leaders(judge *own) {
    contest *shared = own->contest;
    while (atomic_flag_test_and_set(&shared->lock)) {
        /* It is held for one comparison. */
    }
    if (beats(&own->leader.subset, own->leader.merit, &shared->leader)) {
        shared->leader = own->leader;
    }
    own->leader = shared->leader;
    atomic_flag_clear(&shared->lock);
}

static prad_status judge_subset(judge *own, const prad_subset *subset) {
    const contest *shared = own->contest;
    for (size_t index = 0; index < shared->cells->folds; index++) {
        const inner_fold *fold = &shared->folds[index];
        PRAD_TRY(prad_subset_try(&own->context, subset, fold->training, fold->tested, own->spare,
                                 NULL, own->error));
        for (size_t row = 0; row < fold->tested.rows; row++) {
            own->scores[fold->tested_rows[row]] = own->spare[row];
        }
    }
    const double auc = prad_fold_cells_auc(shared->cells, own->scores, own->spare);
    if (beats(subset, auc, &own->leader)) {
        own->leader = (prad_subset_winner){.subset = *subset, .merit = auc};
        compare_leaders(own);
    }
    return PRAD_OK;
}

static prad_status offer(prad_subset_sink *sink, const prad_subset *subset, const double *hopes) {
    judge *own = sink->state;
    if (beats(subset, 1, &own->leader) &&
        beats(subset, prad_fold_cells_auc(own->contest->cells, hopes, own->spare), &own->leader)) {
        PRAD_TRY(judge_subset(own, subset));
        sink->best = own->leader.merit;
    }
    return PRAD_OK;
}

static prad_status walk_piece(void *state, size_t piece, const prad_runtime *runtime,
                              prad_error *error) {
    contest *shared = state;
    const prad_training *training = shared->search->training;
    PRAD_SCRATCH(scratch);
    judge own = {
        .contest = shared, .context = shared->search->context, .leader.merit = -1, .error = error};
    own.context.runtime = runtime;
    PRAD_NEW(&scratch, own.scores, training->rows);
    PRAD_NEW(&scratch, own.spare, training->rows);
    compare_leaders(&own);
    if (shared->screen != NULL) {
        prad_subset_sink sink = {.state = &own, .best = own.leader.merit, .offer = offer};
        return shared->screen->walk(shared->prepared, runtime->isa, shared->size, piece, &sink);
    }
    prad_subset subset =
        prad_subset_at(training->columns, shared->size, piece * PRAD_SUBSETS_IN_A_PIECE);
    size_t left = PRAD_SUBSETS_IN_A_PIECE;
    do {
        PRAD_TRY(judge_subset(&own, &subset));
    } while (--left > 0 && prad_subset_advance(&subset, training->columns));
    return PRAD_OK;
}

static prad_status split_folds(prad_arena *arena, contest *shared) {
    const prad_training *training = shared->search->training;
    const prad_fold_cells *cells = shared->cells;
    PRAD_NEW(arena, shared->folds, cells->folds);
    for (size_t index = 0; index < cells->folds; index++) {
        inner_fold *fold = &shared->folds[index];
        size_t *held = NULL;
        PRAD_NEW(arena, held, training->rows);
        const size_t count = prad_rows_of_fold(cells->fold, training->rows, index, held);
        *fold = (inner_fold){.training = *training, .tested = *training, .tested_rows = held};
        PRAD_TRY(prad_training_hold_out(arena, &fold->training, held, count));
        PRAD_TRY(prad_training_keep_rows(arena, &fold->tested, held, count));
    }
    return PRAD_OK;
}

prad_status prad_best_subset_by_auc(const prad_subset_search *search, const prad_fold_cells *cells,
                                    prad_subset_winner *winner, prad_error *error) {
    PRAD_SCRATCH(scratch);
    const prad_instance *learner = search->context.learner;
    const size_t columns = search->training->columns;
    contest shared = {.search = search,
                      .cells = cells,
                      .screen = prad_step_of(learner)->screen,
                      .lock = ATOMIC_FLAG_INIT,
                      .leader.merit = -1};
    PRAD_TRY(split_folds(&scratch, &shared));
    if (shared.screen != NULL) {
        PRAD_TRY(shared.screen->prepare(&scratch, learner->settings, search->training, cells,
                                        &shared.prepared));
    }
    /* No larger subset can beat a perfect one. */
    for (shared.size = search->fewest;
         shared.size <= search->most && shared.leader.merit < 1 - PRAD_AUC_ROUNDING;
         shared.size++) {
        const size_t pieces =
            shared.screen != NULL
                ? shared.screen->pieces(columns, shared.size)
                : ((size_t)prad_subset_count(columns, shared.size) - 1) / PRAD_SUBSETS_IN_A_PIECE +
                      1;
        /* The largest subsets are most of the work. */
        const char *stage = shared.size == search->most ? search->stage : NULL;
        PRAD_TRY(
            prad_parallel_for(search->context.runtime, stage, pieces, walk_piece, &shared, error));
    }
    *winner = shared.leader;
    return PRAD_OK;
}
