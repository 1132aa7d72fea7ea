/* --permutations: the whole analysis on shuffled labels, and what the report says of it. */
#include "workflow/analyses/analysis.h"

#include "learn/permutation.h"
#include "num/order.h"
#include "report/phrase.h"
#include "workflow/output/results_file.h"

/* Tasks on the same rows share each shuffle, so the mean keeps what they have in common. */
static prad_status average_nulls(prad_report *report, prad_arena *arena, size_t count) {
    prad_numbers *mean = &report->null.aucs;
    mean->count = count;
    PRAD_NEW(arena, mean->items, count);
    for (size_t task = 0; task < report->tasks.count; task++) {
        for (size_t index = 0; index < count; index++) {
            mean->items[index] +=
                report->tasks.items[task]->null.aucs.items[index] / (double)report->tasks.count;
        }
    }
    report->null.p = prad_null_p(mean, report->headline->estimate.auc);
    return PRAD_OK;
}

/* A figure for each study, and then their mean. */
static prad_status validate_leak_free(prad_findings *findings, prad_evaluation *twins) {
    prad_arena *arena = findings->job->arena;
    const size_t count = findings->studies.count;
    prad_recipe recipe = *findings->recipe;
    recipe.protocol = PRAD_PROTOCOL_LEAK_FREE;
    recipe.permutations = 0;
    twins[count] = *findings->report->headline;
    twins[count].folds = 0;
    for (size_t index = 0; index < count; index++) {
        prad_study study = findings->studies.items[index];
        const char *name = NULL;
        study.recipe = &recipe;
        study.most_evaluations = 0;
        PRAD_ASSIGN_OR_RETURN(name, prad_arena_format(arena, "%s, leak-free", study.headline.name));
        PRAD_TRY(prad_study_evaluate(&study, name, NULL, &study.dataset, &twins[index]));
        twins[count].folds += twins[index].folds;
    }
    PRAD_TRY(prad_findings_mean_estimate(findings, twins, &twins[count].estimate));
    twins[count].protocol = twins[0].protocol;
    twins[count].method_name = twins[0].method_name;
    twins[count].name = prad_arena_format(arena, "%s, leak-free", recipe.name);
    for (size_t index = count > 1 ? 0 : 1; index <= count; index++) {
        prad_results_evaluation(arena, findings->results, &twins[index == 0 ? count : index - 1]);
    }
    return prad_arena_status(arena);
}

/* Sets `*twins` to NULL if the protocol is leak-free already, or the data are too few for that. */
static prad_status find_twins(prad_findings *findings, prad_evaluation **twins) {
    prad_job *job = findings->job;
    *twins = NULL;
    if (findings->recipe->protocol != PRAD_PROTOCOL_PUBLISHED) {
        return PRAD_OK;
    }
    PRAD_NEW(job->arena, *twins, findings->studies.count + 1);
    const prad_status status = validate_leak_free(findings, *twins);
    if (status != PRAD_ERROR_INPUT && status != PRAD_ERROR_USAGE) {
        return status;
    }
    *twins = NULL;
    return PRAD_TELL(job, NOTE, "There is no leak-free figure to set beside the published one: %s",
                     job->error->message);
}

static prad_status add_line(prad_chapter *chapter, const char *name, const prad_report *report,
                            const prad_evaluation *twin) {
    prad_arena *arena = chapter->html.arena;
    const prad_numbers *aucs = &report->null.aucs;
    double *values = NULL;
    double sum = 0;
    PRAD_NEW(arena, values, aucs->count);
    for (size_t index = 0; index < aucs->count; index++) {
        values[index] = aucs->items[index];
        sum += aucs->items[index];
    }
    const prad_estimate shuffled = {sum / (double)aucs->count,
                                    prad_quantile(values, aucs->count, 0.025),
                                    prad_quantile(values, aucs->count, 0.975)};
    prad_chapter_row(chapter, "%s", name);
    prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &report->headline->estimate));
    prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &shuffled));
    prad_chapter_p_value(chapter, report->null.p);
    if (twin != NULL) {
        prad_chapter_cell(chapter, "%s", prad_phrase_estimate(arena, &twin->estimate));
    }
    return PRAD_OK;
}

static prad_status add_table(prad_chapter *chapter, const prad_report *report,
                             const prad_evaluation *twins) {
    static const char *const plain[] = {"", "Real labels", "Shuffled labels", "p", NULL};
    static const char *const three[] = {"",
                                        "Published protocol (optimistic)",
                                        "The same, on shuffled labels",
                                        "p",
                                        "Leak-free protocol",
                                        NULL};
    const size_t tasks = report->tasks.count;
    /* The mark would fall on the leak-free column too, so the headings carry it instead. */
    const char *warning = chapter->warning;
    chapter->warning = twins != NULL ? NULL : warning;
    prad_chapter_table_begin(chapter, twins != NULL ? three : plain);
    PRAD_TRY(add_line(chapter, tasks > 0 ? "Mean AUC" : "AUC", report,
                      twins != NULL ? &twins[tasks] : NULL));
    for (size_t task = 0; task < tasks; task++) {
        const prad_report *own = report->tasks.items[task];
        PRAD_TRY(add_line(chapter, own->headline->name, own, twins != NULL ? &twins[task] : NULL));
    }
    prad_chapter_table_end(chapter);
    chapter->warning = warning;
    prad_chapter_aside(
        chapter,
        "Real labels have their 95%% interval. Shuffled ones have their mean and the "
        "range of the middle 95%%.%s",
        tasks > 0 ? " The tasks' p-values are not corrected for their number: go by "
                    "that of the mean."
                  : "");
    return PRAD_OK;
}

static prad_status write_chapter(prad_findings *findings, const prad_evaluation *twins) {
    const prad_report *report = findings->report;
    const size_t count = report->null.aucs.count;
    prad_chapter *chapter = NULL;
    PRAD_TRY(prad_findings_chapter(findings, "Chance", &chapter));
    prad_chapter_paragraph(
        chapter,
        "The whole analysis, with its selection and tuning, was run again on %s of the labels, "
        "each "
        "with new folds. Patients swapped labels only with others of the same site and number of "
        "lesions. The p-value is the share of all %zu runs that did at least as well as the real "
        "one.%s",
        prad_phrase_count(findings->job->arena, count, "shuffle"), count + 1,
        report->leaks.count > 0 ? " Leaks raise the AUC of shuffled labels too, so "
                                  "judge this protocol against those, and not against 0.5."
                                : "");
    PRAD_TRY(add_table(chapter, report, twins));
    prad_chapter_null(chapter, "The observed AUC against those of shuffled labels",
                      &(prad_null_plot){.title = report->tasks.count > 0 ? "Mean AUC" : "AUC",
                                        .nulls = report->null.aucs,
                                        .observed = report->headline->estimate.auc});
    return PRAD_OK;
}

prad_status prad_findings_test_chance(prad_findings *findings) {
    const size_t count = (size_t)findings->recipe->permutations;
    if (count == 0) {
        return PRAD_OK;
    }
    for (size_t index = 0; index < findings->studies.count; index++) {
        PRAD_TRY(prad_study_shuffle(&findings->studies.items[index]));
    }
    if (findings->report->tasks.count > 0) {
        PRAD_TRY(average_nulls(findings->report, findings->job->arena, count));
    }
    prad_evaluation *twins = NULL;
    PRAD_TRY(find_twins(findings, &twins));
    return write_chapter(findings, twins);
}
