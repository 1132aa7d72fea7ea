#include "workflow/output/results_file.h"

#include "codec/json.h"
#include "stats/confusion.h"
#include "workflow/output/report_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    RESULTS_FORMAT = 1
};

void prad_results_number(prad_arena *arena, prad_value *parent, const char *key, double number) {
    prad_value_add(arena, parent, key, prad_value_number(arena, number));
}

void prad_results_text(prad_arena *arena, prad_value *parent, const char *key, const char *text) {
    prad_value_add(arena, parent, key, prad_value_text(arena, text));
}

prad_value *prad_results_list(prad_arena *arena, prad_value *parent, const char *key) {
    return prad_value_add(arena, parent, key, prad_value_new(arena, PRAD_VALUE_LIST));
}

prad_value *prad_results_map(prad_arena *arena, prad_value *parent, const char *key) {
    return prad_value_add(arena, parent, key, prad_value_new(arena, PRAD_VALUE_MAP));
}

void prad_results_rates(prad_arena *arena, prad_value *map, const prad_confusion *counts) {
    const prad_rates rates = prad_rates_of(counts);
    if (isnan(rates.accuracy)) {
        return;
    }
    prad_results_number(arena, map, "accuracy", rates.accuracy);
    prad_results_number(arena, map, "sensitivity", rates.sensitivity);
    prad_results_number(arena, map, "specificity", rates.specificity);
    prad_results_number(arena, map, "informedness", rates.informedness);
    prad_results_number(arena, map, "ppv", rates.positive_predictive_value);
    prad_results_number(arena, map, "npv", rates.negative_predictive_value);
    prad_results_number(arena, map, "false_positives", counts->false_positives);
    prad_results_number(arena, map, "false_negatives", counts->false_negatives);
}

void prad_results_interval(prad_arena *arena, prad_value *map, const char *key,
                           const char *interval_key, const prad_estimate *estimate) {
    prad_results_number(arena, map, key, estimate->auc);
    prad_value_add(arena, map, interval_key,
                   prad_value_numbers(arena, (double[]){estimate->low, estimate->high}, 2));
}

prad_value *prad_results_estimate(prad_arena *arena, prad_value *list, const char *name,
                                  const prad_estimate *estimate) {
    prad_value *entry = prad_results_map(arena, list, NULL);
    prad_results_text(arena, entry, "name", name);
    prad_results_interval(arena, entry, "auc", "auc_ci", estimate);
    return entry;
}

prad_value *prad_results_evaluation(prad_arena *arena, prad_value *list,
                                    const prad_evaluation *evaluation) {
    prad_value *entry = prad_results_estimate(arena, list, evaluation->name, &evaluation->estimate);
    prad_results_text(arena, entry, "protocol", evaluation->protocol);
    prad_value_add(arena, entry, "optimistic",
                   prad_value_flag(arena, strcmp(evaluation->protocol, "leak-free") != 0 &&
                                              strcmp(evaluation->protocol, "external") != 0));
    prad_results_text(arena, entry, "method", evaluation->method_name);
    prad_results_number(arena, entry, "rows", (double)evaluation->rows);
    prad_results_number(arena, entry, "positives", (double)evaluation->positives);
    prad_results_number(arena, entry, "patients", (double)evaluation->patients);
    prad_results_number(arena, entry, "features", (double)evaluation->features);
    prad_results_number(arena, entry, "folds", (double)evaluation->folds);
    prad_value *secondary = prad_results_list(arena, entry, "secondary");
    for (size_t index = 0; index < evaluation->secondary_count; index++) {
        prad_results_estimate(arena, secondary, evaluation->secondary[index].name,
                              &evaluation->secondary[index].estimate);
    }
    return entry;
}

prad_value *prad_results_start(prad_arena *arena, const char *positive_class,
                               const char *negative_class, bool is_synthetic) {
    prad_value *document = prad_value_new(arena, PRAD_VALUE_MAP);
    prad_results_number(arena, document, "format", RESULTS_FORMAT);
    prad_results_text(arena, document, "prostrad", prad_version());
    prad_results_text(arena, document, "positive_class", positive_class);
    prad_results_text(arena, document, "negative_class", negative_class);
    prad_value_add(arena, document, "synthetic", prad_value_flag(arena, is_synthetic));
    prad_results_list(arena, document, "results");
    prad_results_list(arena, document, "baselines");
    return document;
}

prad_status prad_results_write(prad_job *job, prad_value *document, const prad_texts *leaks) {
    prad_arena *arena = job->arena;
    prad_value_add(arena, document, "leaks", prad_value_texts(arena, leaks));
    prad_value_add(arena, document, "notes", prad_value_texts(arena, &job->notes));
    prad_text json = {.arena = arena};
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(prad_json_format(document, &json, job->error));
    return prad_job_write(job, "results.json", &json);
}

prad_status prad_results_remove_earlier(prad_job *job) {
    static const char *const names[] = {"results.json", "report.html"};
    const bool is_rerun = prad_job_folder_has(job, "predictions.csv") &&
                          prad_job_folder_has(job, names[0]) && prad_job_folder_has(job, names[1]);
    for (size_t index = 0; is_rerun && index < PRAD_COUNT_OF(names); index++) {
        const char *path = NULL;
        PRAD_TRY(prad_job_output_path(job, names[index], &path));
        remove(path);
    }
    return is_rerun ? prad_figure_files_remove(job) : PRAD_OK;
}
