#include "workflow/model/explanations.h"

#include "num/order.h"
#include "workflow/model/scoring.h"

#include <math.h>

/* Among a hundred features, an ordinary lesion sets some new extreme by chance. A value counts as
 * outside when it passes the range by this share of the range's width. */
static const double overshoot = 0.25;

typedef enum column {
    CALIBRATED,
    DRIVERS,
    OUTSIDE,
    OUTSIDE_INPUTS,
    COLUMNS
} column;

typedef struct explaining {
    prad_job *job;
    const prad_feature_table *table;
    size_t drivers;
    bool has_other_unit;
    const char **cells[COLUMNS];
    size_t uncalibrated;
    size_t outside;
    /* Of the part in hand. */
    const prad_predictor *predictor;
    prad_new_rows rows;
    double *contributions;
} explaining;

static prad_status name_drivers(const explaining *work, size_t row) {
    const prad_texts *inputs = prad_predictor_inputs(work->predictor);
    PRAD_SCRATCH(scratch);
    double *keys = NULL;
    size_t *order = NULL;
    PRAD_NEW(&scratch, keys, inputs->count);
    PRAD_NEW(&scratch, order, inputs->count);
    for (size_t input = 0; input < inputs->count; input++) {
        const double share = work->contributions[input * work->rows.count + row];
        keys[input] = isnan(share) ? 0 : -fabs(share);
    }
    PRAD_TRY(prad_sort_order(keys, inputs->count, order));
    prad_text text = {.arena = work->job->arena};
    for (size_t rank = 0; rank < work->drivers && rank < inputs->count && keys[order[rank]] < 0;
         rank++) {
        prad_text_add_format(&text, "%s%s %+.2g", rank > 0 ? "; " : "", inputs->items[order[rank]],
                             work->contributions[order[rank] * work->rows.count + row]);
    }
    work->cells[DRIVERS][row] = prad_text_get(&text);
    return PRAD_OK;
}

static prad_status name_outliers(explaining *work, size_t row) {
    prad_arena *arena = work->job->arena;
    const prad_texts *inputs = prad_predictor_inputs(work->predictor);
    prad_texts names = {0};
    bool has_ranges = false;
    PRAD_TRY(prad_texts_add_new(arena, &names, &work->table->novelties[row]));
    for (size_t input = 0; input < inputs->count; input++) {
        const prad_input_range range = prad_predictor_range(work->predictor, input);
        const double slack = overshoot * range.high - overshoot * range.low;
        const double value = work->rows.values[input * work->rows.count + row];
        has_ranges |= isfinite(slack) != 0;
        if (value < range.low - slack || value > range.high + slack) {
            PRAD_TRY(prad_texts_add(arena, &names, inputs->items[input]));
        }
    }
    work->outside += names.count > 0;
    work->cells[OUTSIDE][row] = names.count > 0 ? "yes" : has_ranges ? "no" : "";
    work->cells[OUTSIDE_INPUTS][row] = prad_texts_join(arena, &names, work->drivers);
    return PRAD_OK;
}

static prad_status explain_part(explaining *work, const prad_verdict *verdict) {
    PRAD_SCRATCH(scratch);
    prad_predictions found = {0};
    PRAD_TRY(prad_scoring_rows(work->job, &scratch, work->predictor, work->table, &work->rows));
    const size_t rows = work->rows.count;
    if (work->drivers > 0) {
        PRAD_NEW(&scratch, found.scores, rows);
        PRAD_NEW(&scratch, found.contributions,
                 rows * prad_predictor_inputs(work->predictor)->count);
        PRAD_TRY(prad_predictor_predict(&work->job->runtime, work->predictor, &work->rows, &found));
    }
    work->contributions = found.contributions;
    for (size_t row = 0; row < rows; row++) {
        if (!isnan(verdict->scores[row]) && verdict->probabilities != NULL) {
            const bool is_known = !work->has_other_unit &&
                                  prad_predictor_knows_site(work->predictor, work->rows.sites[row]);
            work->cells[CALIBRATED][row] = is_known ? "yes" : "no";
            work->uncalibrated += !is_known;
        }
        if (!isnan(verdict->scores[row]) && work->drivers > 0) {
            PRAD_TRY(name_drivers(work, row));
            PRAD_TRY(name_outliers(work, row));
        }
    }
    return PRAD_OK;
}

static prad_status tell_counts(const explaining *work) {
    if (work->uncalibrated > 0) {
        PRAD_TRY(PRAD_TELL(
            work->job, NOTE,
            "Rows whose probabilities are uncalibrated, as the model was not trained %s: %zu",
            work->has_other_unit ? "with this --unit" : "on their site", work->uncalibrated));
    }
    return work->outside == 0
               ? PRAD_OK
               : PRAD_TELL(work->job, NOTE,
                           "Rows outside the training data's range, whose scores are less sure: "
                           "%zu. The column outside_inputs says where",
                           work->outside);
}

prad_status prad_explain_scores(prad_job *job, const prad_model *model,
                                const prad_feature_table *table, const prad_verdicts *verdicts,
                                prad_table *columns) {
    static const char *const names[] = {"calibrated", "drivers", "outside_range", "outside_inputs"};
    explaining work = {.job = job,
                       .table = table,
                       .drivers = (size_t)model->recipe.drivers,
                       .has_other_unit = model->trained_unit != model->recipe.task.unit};
    *columns = (prad_table){.row_count = table->cohort->table.row_count};
    if (verdicts->items[0].scope.grades.count > 0) {
        return PRAD_OK;
    }
    for (column index = 0; index < COLUMNS; index++) {
        PRAD_NEW(job->arena, work.cells[index], columns->row_count);
        for (size_t row = 0; row < columns->row_count; row++) {
            work.cells[index][row] = "";
        }
    }
    for (size_t part = 0; part < verdicts->count; part++) {
        work.predictor = model->parts.items[part].predictor;
        PRAD_TRY(explain_part(&work, &verdicts->items[part]));
    }
    PRAD_NEW(job->arena, columns->columns, COLUMNS);
    for (column index = 0; index < COLUMNS; index++) {
        if (work.drivers > 0 || (index == CALIBRATED && work.uncalibrated > 0)) {
            columns->columns[columns->column_count++] =
                (prad_column){.name = names[index], .texts = work.cells[index]};
        }
    }
    return tell_counts(&work);
}
