/* One run of detection, from a cohort's rows to its files. `run` trains the models, and `predict`
 * loads them; from there on the two are alike. */
#ifndef PRAD_WORKFLOW_DETECTION_STUDY_H
#define PRAD_WORKFLOW_DETECTION_STUDY_H

#include "workflow/detection/voxels.h"
#include "workflow/inspection/inspection.h"
#include "workflow/model/model_file.h"

#define PRAD_ALL_SITES SIZE_MAX

/* A territory's own model and the whole gland's are both scored on its voxels. */
typedef enum prad_scorer {
    PRAD_OWN_MODEL,
    PRAD_GLAND_MODEL,
    PRAD_SCORERS,
} prad_scorer;

/* A connected piece of a cancer mask. */
typedef struct prad_tumour {
    prad_territory zone; /* That holds most of it. */
    double volume_cm3;
    double *means; /* Of each feature, over its voxels in the gland. */
} prad_tumour;

typedef enum prad_candidate_fate {
    PRAD_FALSE_POSITIVE,
    PRAD_HIT,
    PRAD_SECOND_HIT, /* On a tumour that another candidate hits better. It counts as neither. */
} prad_candidate_fate;

typedef struct prad_candidate {
    double peak_mm[3];
    prad_territory zone; /* Of its peak. */
    double volume_cm3;
    double peak_probability;
    double cancer_share; /* Of its voxels; NaN without a cancer mask. */
    double overlap;      /* Its greatest with any tumour, as intersection over union; or NaN. */
    prad_candidate_fate fate;
} prad_candidate;

/* The voxels whose probability lies in one range. */
typedef struct prad_probability_bin {
    double voxels;
    double predicted; /* The sum of their probabilities. */
    double cancer_voxels;
} prad_probability_bin;

enum {
    PRAD_PROBABILITY_BINS = 12
};

/* What is known of one row. Lists of AUCs are NULL until it is scored. */
typedef struct prad_exam_record {
    size_t patient; /* From 0, in the order of their names. */
    size_t site;
    double grade; /* NaN if unknown. */
    bool is_graded_as_cancer;
    prad_texts notes;
    bool is_labelled;
    size_t voxels[PRAD_TERRITORIES][2]; /* Benign, then cancer. */
    size_t cancer_outside;              /* Voxels of the cancer mask beyond the gland. */
    double voxel_cm3;
    PRAD_LIST_OF(prad_tumour) tumours;
    uint64_t digest;
    double (*aucs)[PRAD_TERRITORIES][PRAD_SCORERS]; /* By training set. */
    double (*image_aucs)[PRAD_TERRITORIES];         /* By image: of its intensity, unturned. */
    double peak_probability[PRAD_TERRITORIES];
    const char *map_name;
    PRAD_LIST_OF(prad_candidate) candidates;
    size_t targets; /* The tumours that candidates could hit, in the gland or not. */
    prad_probability_bin bins[PRAD_PROBABILITY_BINS];
} prad_exam_record;

typedef struct prad_ranked_feature {
    const char *name;
    double auc; /* On the training voxels; below 0.5 if it falls with cancer. */
} prad_ranked_feature;

typedef struct prad_voxel_model {
    prad_patient_models
        fits;         /* `whole` is NULL if there is no model. A loaded one has only that. */
    size_t patients;  /* Whose voxels trained it. */
    double threshold; /* The probability that a candidate's peak must reach. */
    PRAD_LIST_OF(prad_ranked_feature) ranking; /* Its inputs, strongest first. */
} prad_voxel_model;

/* The models of one site's exams, or of all. */
typedef struct prad_training_set {
    const char *name;
    size_t site;
    prad_voxel_features features;
    prad_voxel_model models[PRAD_TERRITORIES];
} prad_training_set;

/* The raw intensity that stands beside a model. */
typedef struct prad_baseline {
    const char *image; /* NULL if there is none. */
    bool falls;        /* Lower values point to cancer. */
} prad_baseline;

/* The AUC of each patient in one territory, or NaN, and their mean. */
typedef struct prad_patient_aucs {
    double *of_patient;
    prad_evaluation evaluation; /* It has no patients if nobody has an AUC. */
    prad_baseline baseline;     /* Of an intensity: what all patients together would choose. */
} prad_patient_aucs;

/* One patient's exams in one territory, taken together. */
typedef struct prad_patient_summary {
    size_t row; /* The first. */
    bool is_labelled;
    size_t voxels;
    size_t cancer_voxels;
    double cancer_cm3; /* The most in any exam, as is the grade. */
    double grade;
    double peak_probability;
} prad_patient_summary;

typedef struct prad_detection {
    prad_job *job;
    const prad_recipe *recipe;
    prad_design design;
    const prad_model *saved; /* NULL when training. */
    prad_cohort cohort;
    prad_plan plan;
    prad_exam_record *exams; /* By row, as are the next two. */
    prad_texts *problems;
    const char **failures;
    size_t *order; /* The rows, by patient. */
    size_t patients;
    prad_texts sites;                     /* None unless they are compared. */
    PRAD_LIST_OF(prad_training_set) sets; /* The first has all exams. */
    size_t sampled_per_exam;
    prad_baseline baselines[PRAD_TERRITORIES]; /* Of a saved model. */
    prad_patient_summary (*summaries)[PRAD_TERRITORIES];
    prad_patient_aucs models[PRAD_TERRITORIES][PRAD_SCORERS]; /* Of the first set. */
    prad_patient_aucs intensities[PRAD_TERRITORIES];
    PRAD_LIST_OF(prad_patient_aucs) single_images; /* If there are several to choose from. */
    prad_report report;
    prad_value *results;
    prad_value *figures; /* Those of the chapters, within the results. */
} prad_detection;

static inline size_t prad_detection_rows(const prad_detection *study) {
    return study->cohort.table.row_count;
}

static inline bool prad_exam_has_cancer(const prad_exam_record *exam) {
    return exam->voxels[PRAD_WHOLE_GLAND][true] > 0;
}

/* Whether the row finished, and is one of the site's. */
static inline bool prad_exam_is_at(const prad_detection *study, size_t row, size_t site) {
    return study->problems[row].count == 0 &&
           (site == PRAD_ALL_SITES || study->exams[row].site == site);
}

/* Whether its mask, or in training the lack of one, tells where the row's cancer is. */
static inline bool prad_exam_has_truth(const prad_detection *study, size_t row) {
    return study->problems[row].count == 0 &&
           (study->saved == NULL || study->exams[row].is_labelled);
}

/* Whose model stands for the territory: its own if the recipe asks for one, or the whole gland's.
 */
static inline prad_territory prad_detection_owner(const prad_detection *study,
                                                  prad_territory territory) {
    const prad_texts *regions = &study->recipe->detection.regions;
    return prad_texts_has(regions, prad_territory_names[territory]) ? territory : PRAD_WHOLE_GLAND;
}

static inline bool prad_detection_has_zone_models(const prad_detection *study) {
    return prad_detection_owner(study, PRAD_PERIPHERAL) != PRAD_WHOLE_GLAND ||
           prad_detection_owner(study, PRAD_TRANSITION) != PRAD_WHOLE_GLAND;
}

/* workflow/detection/cohort.c */

/* Reads the table, and starts the records. */
prad_status prad_detection_open(prad_detection *study, const char *path);
prad_status prad_detection_plan(prad_detection *study, const prad_extraction *extraction,
                                const prad_texts *images);
/* Whether any row names a cancer mask. */
bool prad_detection_has_outlines(const prad_detection *study);
/* Sets `summaries`, once the exams are scored. */
prad_status prad_detection_summarise(prad_detection *study);
/* Numbers the patients. Rows with the same name, which is by row, count as one patient's. */
prad_status prad_detection_order_rows(prad_detection *study, const char *const *names);
/* Counts an open exam's voxels into its record. */
prad_status prad_detection_count_voxels(const prad_detection *study, const prad_gland *gland);
/* For the cache: what that counting reads beyond the files, and what it leaves. */
void prad_detection_add_count_causes(const prad_detection *study, size_t row, prad_record *record);
void prad_detection_transfer_counts(prad_exam_record *exam, prad_record *record);
/* Tells what the user should know about zones and outlines, once all exams are counted. */
prad_status prad_detection_note_masks(prad_detection *study);
/* A digest of the row's patient, exam and scan. */
uint64_t prad_detection_row_key(const prad_cohort *cohort, size_t row);

/* workflow/detection/sample.c */

/* Rows that no voxel fills have this zone. */
enum {
    PRAD_UNSAMPLED = PRAD_TERRITORIES
};

typedef struct prad_voxel_sample {
    prad_dataset dataset;
    uint8_t *zone; /* Of each row. */
    double *cases; /* The voxels that each stands for. */
    size_t per_exam;
    double fits_at_once; /* That the memory for samples has room for. */
} prad_voxel_sample;

/* With the first set, this also counts each exam's voxels and measures its tumours. */
prad_status prad_detection_sample(prad_arena *arena, prad_detection *study,
                                  const prad_training_set *set, prad_voxel_sample *sample);

/* workflow/detection/train.c */
prad_status prad_detection_train(prad_detection *study);

/* workflow/detection/score.c */

/* The set's predictors that have not seen the row's patient. */
prad_gland_scores prad_detection_predictors(const prad_detection *study,
                                            const prad_training_set *set, size_t row);
/* Scores every voxel of every exam. */
prad_status prad_detection_score(prad_detection *study);

/* workflow/detection/figures.c */

/* For each patient, the mean AUC of their exams at `site`, or NaN. */
prad_status prad_detection_aucs(const prad_detection *study, size_t set, prad_territory territory,
                                prad_scorer scorer, size_t site, double **aucs);
/* The mean of those that are not NaN. */
double prad_detection_mean(const prad_detection *study, const double *aucs, size_t *count);
/* How exams were held out, for people. */
const char *prad_detection_method(const prad_detection *study);
/* One number for the exams that were scored, to know them again. NULL if memory runs out. */
const char *prad_detection_digest(const prad_detection *study);
/* Fills in the models' and baselines' AUCs, and starts the results with them. */
prad_status prad_detection_estimate(prad_detection *study);

/* workflow/detection/maps.c */
prad_status prad_detection_name_maps(prad_detection *study);
/* No earlier map may pass for that of a row that has now failed. */
prad_status prad_detection_remove_stale_maps(prad_detection *study);

/* workflow/detection/calibration.c */
void prad_detection_bin_probabilities(const prad_gland *gland, const double *probabilities,
                                      prad_probability_bin *bins);

/* workflow/detection/tables.c */
prad_status prad_detection_write_predictions(prad_detection *study);
prad_status prad_detection_write_candidates(prad_detection *study);
prad_status prad_detection_list_maps(prad_detection *study);

/* workflow/detection/model.c */
prad_status prad_detection_write_model(prad_detection *study);
/* Plans the images that the saved model needs, and makes it the one set. */
prad_status prad_detection_load(prad_detection *study);

/* The report. Each of the others adds a chapter to it, if it has something to say. */
prad_status prad_detection_start_chapter(prad_detection *study, const char *title,
                                         prad_chapter **chapter);
prad_status prad_detection_report(prad_detection *study);
prad_status prad_detection_describe_cohort(prad_detection *study);
prad_status prad_detection_describe_performance(prad_detection *study);
prad_status prad_detection_describe_lesions(prad_detection *study);
prad_status prad_detection_describe_calibration(prad_detection *study);
prad_status prad_detection_draw_examples(prad_detection *study);
prad_status prad_detection_compare_sets(prad_detection *study);
prad_status prad_detection_list_features(prad_detection *study);
prad_status prad_detection_correlate(prad_detection *study);
prad_status prad_detection_compare_sizes(prad_detection *study);

/* For people, as in "Whole gland". */
extern const char *const prad_territory_titles[PRAD_TERRITORIES];

#endif
