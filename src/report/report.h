/* One self-contained HTML page from finished results. A part that is empty is left out. */
#ifndef PRAD_REPORT_REPORT_H
#define PRAD_REPORT_REPORT_H

#include "data/result.h"
#include "report/chapter.h"

/* A line of the cohort's table, such as the lesions of one zone. */
typedef struct prad_cohort_group {
    const char *heading; /* Such as "Zone". Lines with one heading are adjacent. */
    const char *name;    /* Such as "PZ". */
    size_t negatives;
    size_t positives;
    size_t patients;
} prad_cohort_group;

/* Something about one row of the user's table. */
typedef struct prad_row_remark {
    const char *row; /* Such as "line 7, patient 012, lesion 2". */
    const char *text;
} prad_row_remark;

typedef PRAD_LIST_OF(prad_row_remark) prad_row_remarks;

typedef struct prad_chosen_feature {
    const char *name;
    const char *family;
    double fold_share; /* NaN for an external validation. */
    bool in_final_model;
    double weight; /* In the final model, per standard deviation; NaN if it has none. */
    double auc;    /* On its own and in-sample; below 0.5 if it falls with the label. */
} prad_chosen_feature;

/* A table of --compare: a row per set of images, a column per variant. */
typedef struct prad_comparison {
    const char *title;
    prad_texts rows;
    prad_texts columns;
    const prad_evaluation **cells; /* At [row * columns.count + column]; NULL if not run. */
} prad_comparison;

/* What the chapters cover, for the checklists. */
typedef struct prad_report_topics {
    bool baselines;
    bool calibration;
    bool thresholds;
    bool sites;
    bool repeats;
} prad_report_topics;

typedef struct prad_report {
    const char *title;  /* The recipe's. */
    const char *source; /* The name of the user's table. */
    bool is_synthetic;
    bool is_external;           /* A saved model on new rows, rather than cross-validation. */
    prad_texts leaks;           /* If there are any, every result is optimistic. */
    const char *positive_class; /* Such as "Grade Group 2 to 5". */
    const char *negative_class;
    const char *row_noun; /* What a row is, such as "lesion". NULL for "row". */
    bool is_by_patient;   /* Each row is a patient. */
    prad_texts images;

    const char *sentence;   /* If not NULL, it says the result in place of the usual one. */
    prad_texts conclusions; /* Sentences that follow the usual one. */
    const char *protocol;   /* For a report with no headline. */
    const prad_evaluation *headline; /* If NULL, the cohort and the performance are left out. */
    const bool *positive;            /* The label of each of the headline's scores. */
    prad_null null;                  /* Empty unless the labels were shuffled. */
    /* If there are any, the headline is their mean, and they have the models and the features. */
    PRAD_LIST_OF(const struct prad_report *) tasks;
    bool has_grade_sets; /* Each task has its own classes. */
    PRAD_LIST_OF(prad_evaluation) baselines;
    PRAD_LIST_OF(prad_comparison) comparisons;

    size_t table_rows;
    size_t unlabelled_rows;
    PRAD_LIST_OF(prad_cohort_group) groups;
    prad_row_remarks exclusions; /* Every row that was left out, with the cause. */
    prad_row_remarks row_notes;  /* On rows that stayed. */
    prad_texts notes;            /* On the analysis as a whole. */

    PRAD_LIST_OF(prad_chosen_feature)
    chosen; /* By the final model or any fold; most often first. */
    prad_correlations correlations;
    double top_share; /* What "top" means in the surveys. */
    PRAD_LIST_OF(prad_image_survey) surveys;
    PRAD_LIST_OF(prad_example) examples;
    prad_chapters chapters; /* They follow the section on performance. */

    prad_texts image_methods;   /* Sentences, from files to features. */
    prad_texts model_methods;   /* Sentences on the pipeline. */
    prad_texts feature_columns; /* Listed when the table came from another tool. */
    const char *citation;
    const char *recipe_yaml;

    prad_report_topics shows;
    prad_figures *figures; /* Gains each plot as the page is rendered, unless it is NULL. */
} prad_report;

/* The chapter moves when the next is added. */
prad_status prad_report_add_chapter(prad_arena *arena, prad_report *report, const char *title,
                                    prad_chapter **chapter);

/* The result in one sentence of plain text, which the command prints too. NULL if memory runs out.
 */
const char *prad_report_sentence(prad_arena *arena, const prad_report *report);

prad_status prad_report_render(prad_arena *arena, const prad_report *report, prad_text *html);

#endif
