/* Each site in turn, scored by a model to which it contributed nothing. */
#include "workflow/analyses/analysis.h"

#include "base/name_index.h"
#include "codec/html.h"
#include "learn/classes.h"
#include "num/present.h"
#include "report/phrase.h"
#include "workflow/model/scoring.h"
#include "workflow/output/results_file.h"

#include <math.h>
#include <string.h>

typedef struct sites_settings {
    int most;
} sites_settings;

typedef struct rotation {
    const prad_study *study;
    const prad_sample *lesions;
    const prad_column *site;
    double *scores; /* By the table's rows, each from the model that held its site out. */
    prad_chapter *chapter;
    prad_value *entries;
} rotation;

/* Starts a copy of the study on the rows that `taken` marks. It lives in the job's arena. */
static prad_status narrow(const prad_study *whole, prad_job *job, const prad_feature_table *table,
                          const bool *taken, prad_study *part) {
    const size_t rows = table->cohort->table.row_count;
    *part = (prad_study){
        .job = job, .recipe = whole->recipe, .name = whole->name, .selection = whole->selection};
    PRAD_NEW(job->arena, part->verdict, 1);
    prad_classes *classes = &part->verdict->classes;
    *classes = whole->verdict->classes;
    PRAD_NEW(job->arena, classes->of_row, rows);
    for (size_t row = 0; row < rows; row++) {
        classes->of_row[row] =
            taken[row] ? whole->verdict->classes.of_row[row] : PRAD_CLASS_ELSEWHERE;
    }
    return prad_study_start(part, table);
}

/* A patient who was also seen at the held-out site trains nothing either. */
static prad_status mark_others(const rotation *work, prad_arena *arena, const char *site,
                               bool **others) {
    const prad_sample *lesions = work->lesions;
    const prad_cohort *cohort = lesions->table->cohort;
    bool *has_visited = NULL;
    PRAD_NEW(arena, has_visited, lesions->labels.patients);
    PRAD_NEW(arena, *others, cohort->table.row_count);
    for (size_t row = 0; row < cohort->table.row_count; row++) {
        (*others)[row] = strcmp(prad_cell_if_given(work->site, row), site) != 0;
    }
    for (size_t index = 0; index < lesions->labels.rows; index++) {
        has_visited[lesions->labels.patient[index]] |= !(*others)[lesions->rows[index]];
    }
    for (size_t index = 0; index < lesions->labels.rows; index++) {
        (*others)[lesions->rows[index]] = !has_visited[lesions->labels.patient[index]];
    }
    return PRAD_OK;
}

/* Fails with PRAD_ERROR_INPUT if the other sites cannot train a model. */
static prad_status score_site(const rotation *work, prad_job *job, const char *site) {
    const prad_study *whole = work->study;
    prad_feature_table table = *whole->sample.table;
    bool *others = NULL;
    prad_study training;
    prad_design design;
    PRAD_TRY(mark_others(work, job->arena, site, &others));
    PRAD_TRY(narrow(whole, job, &table, others, &training));
    PRAD_TRY(prad_check_classes(&training.dataset, PRAD_FEWEST_PATIENTS_IN_A_CLASS, job->error));
    if (table.inspection != NULL) {
        PRAD_TRY(prad_feature_table_relearn(job, &whole->recipe->extraction, others, &table));
        PRAD_TRY(narrow(whole, job, &table, others, &training));
    }
    PRAD_TRY(prad_recipe_design(job, whole->recipe, NULL, &design));
    PRAD_TRY(prad_predictor_fit(job->arena, &job->runtime, &design, &training.dataset,
                                &training.predictor, job->error));
    PRAD_TRY(prad_scoring_predict(job, training.predictor, &table, training.verdict));
    for (size_t row = 0; row < table.cohort->table.row_count; row++) {
        if (strcmp(prad_cell_if_given(work->site, row), site) == 0) {
            work->scores[row] = training.verdict->scores[row];
        }
    }
    return PRAD_OK;
}

/* Adds a line for the scored rows of one site, or of all for NULL. */
static prad_status measure(const rotation *work, const char *site, const char *name,
                           prad_estimate *estimate) {
    prad_job *job = work->study->job;
    const prad_feature_table *table = work->study->sample.table;
    bool *taken = NULL;
    prad_study tested;
    PRAD_NEW(job->arena, taken, table->cohort->table.row_count);
    for (size_t row = 0; row < table->cohort->table.row_count; row++) {
        taken[row] = !isnan(work->scores[row]) &&
                     (site == NULL || strcmp(prad_cell_if_given(work->site, row), site) == 0);
    }
    PRAD_TRY(narrow(work->study, job, table, taken, &tested));
    tested.verdict->scores = work->scores;
    const prad_status status = prad_study_measure(&tested);
    PRAD_TRY(status == PRAD_ERROR_INPUT ? PRAD_OK : status);
    prad_evaluation *found = &tested.headline;
    *estimate = found->estimate =
        status == PRAD_OK ? found->estimate : (prad_estimate){NAN, NAN, NAN};
    found->name = name;
    found->protocol = work->study->headline.protocol;
    found->method_name = "leave-one-site-out";
    prad_results_text(job->arena, prad_results_evaluation(job->arena, work->entries, found), "site",
                      site);
    prad_chapter_row(work->chapter, "%s", name);
    prad_chapter_cell(work->chapter, "%zu", found->patients);
    prad_chapter_cell(work->chapter, "%zu", found->positives);
    prad_chapter_cell(work->chapter, "%zu", found->rows - found->positives);
    prad_chapter_cell(work->chapter, "%s",
                      status == PRAD_OK ? prad_phrase_estimate(job->arena, estimate)
                      : found->rows > 0 ? "one class only"
                                        : "no model");
    return PRAD_OK;
}

static prad_status hold_out(const rotation *work, const char *site) {
    prad_job *job = work->study->job;
    const char *name = *site != '\0' ? site : "not given";
    PRAD_SCRATCH(scratch);
    prad_job passing = *job;
    prad_estimate unused;
    passing.arena = &scratch;
    const prad_status status = score_site(work, &passing, site);
    PRAD_TRY(status != PRAD_ERROR_INPUT
                 ? status
                 : PRAD_TELL(job, NOTE, "Without the site '%s' no model can be trained: %s", name,
                             job->error->message));
    return measure(work, site, name, &unused);
}

static const char *on_image_settings(const prad_feature_table *table) {
    return table->inspection != NULL
               ? "Nyúl's landmarks and grey-level ranges that the recipe leaves open were learned "
                 "again without the site, and the features were extracted again under them."
               : "The features came from a table, so their extraction could not be redone. If its "
                 "landmarks or grey-level ranges were learned on all rows, each site contributed "
                 "to them. 'prostrad run' on the images learns them without it.";
}

static prad_status rotate(rotation *work, prad_estimate *overall) {
    static const char *const headings[] = {"Held-out site", "Patients", "Positive",
                                           "Negative",      "AUC",      NULL};
    const prad_dataset *labels = &work->lesions->labels;
    const size_t rows = work->lesions->table->cohort->table.row_count;
    prad_arena *arena = work->study->job->arena;
    prad_name_index sites;
    PRAD_TRY(prad_name_index_create(
        arena, &(prad_texts){labels->sites, (const char **)labels->site_names}, &sites));
    PRAD_NEW(arena, work->scores, rows);
    prad_fill_missing(work->scores, rows);
    prad_chapter_table_begin(work->chapter, headings);
    for (size_t index = 0; index < labels->sites; index++) {
        PRAD_TRY(hold_out(work, labels->site_names[sites.order[index]]));
    }
    PRAD_TRY(measure(work, NULL, "All sites", overall));
    prad_chapter_table_end(work->chapter);
    return PRAD_OK;
}

static const prad_estimate *site_alone(const prad_evaluation *headline) {
    static const prad_estimate unknown = {NAN, NAN, NAN};
    for (size_t index = 0; index < headline->secondary_count; index++) {
        if (strstr(headline->secondary[index].name, "Site alone") != NULL) {
            return &headline->secondary[index].estimate;
        }
    }
    return &unknown;
}

static prad_status describe(prad_findings *findings, const prad_study *study, rotation *work,
                            prad_value *figures) {
    prad_arena *arena = findings->job->arena;
    const prad_estimate *alone = site_alone(&study->headline);
    prad_estimate overall;
    figures = prad_study_head_task(study, work->chapter, figures);
    work->entries = prad_results_list(arena, figures, "sites");
    PRAD_TRY(rotate(work, &overall));
    prad_results_number(arena, figures, "auc", overall.auc);
    prad_results_number(arena, figures, "site_alone_auc", alone->auc);
    prad_value_add(arena, figures, "extracted_again",
                   prad_value_flag(arena, findings->table->inspection != NULL));
    prad_chapter_aside(work->chapter,
                       "The last line compares only rows of one site. The intervals resample "
                       "patients, and take the models and the sites as given. Knowing only the "
                       "site gives an AUC of %s across sites, which no figure here rewards.",
                       prad_phrase_estimate(arena, alone));
    if (findings->studies.count > 1) {
        return PRAD_OK;
    }
    return prad_texts_add(
        arena, &findings->report->conclusions,
        prad_html_plain(arena,
                        "Only rows of the same site are compared; across sites, the site alone "
                        "would score %.2f.%s",
                        alone->auc,
                        isnan(overall.auc)
                            ? ""
                            : prad_html_plain(arena, " On held-out sites the AUC is %s.",
                                              prad_phrase_estimate(arena, &overall))));
}

static prad_status run(prad_findings *findings, const void *settings) {
    const size_t most = (size_t)((const sites_settings *)settings)->most;
    rotation work = {.site = prad_cohort_column(findings->table->cohort, "site")};
    prad_value *figures = NULL;
    for (size_t index = 0; index < findings->studies.count; index++) {
        const prad_study *study = work.study = &findings->studies.items[index];
        work.lesions = study->sample.lesions != NULL ? study->sample.lesions : &study->sample;
        if (study->dataset.sites > most) {
            PRAD_TRY(PRAD_TELL(findings->job, NOTE,
                               "With %zu sites, none is held out. Merge small sites, or raise "
                               "analyses.held_out_sites.most",
                               study->dataset.sites));
        }
        if (study->dataset.sites < 2 || study->dataset.sites > most) {
            continue;
        }
        if (work.chapter == NULL) {
            figures = prad_findings_figures(findings, "held_out_sites");
            PRAD_TRY(prad_findings_chapter(findings, "Held-out sites", &work.chapter));
            prad_chapter_paragraph(work.chapter,
                                   "Each site was scored as a new hospital would be, by a model "
                                   "that was trained without its patients. %s",
                                   on_image_settings(findings->table));
        }
        PRAD_TRY(describe(findings, study, &work, figures));
    }
    return PRAD_OK;
}

static const prad_setting setting_table[] = {
    {PRAD_FIELD(sites_settings, most, INTEGER), .fallback = "30", .minimum = 2, .maximum = 1000,
     .help = "With more sites than this, it is left out."},
    {0},
};

const prad_analysis prad_held_out_sites_analysis = {
    .component = {.name = "held_out_sites",
                  .help = "With several sites, each scored by a model trained on the others.",
                  .settings = setting_table,
                  .size = sizeof(sites_settings)},
    .run = run,
};
