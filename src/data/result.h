/* What an analysis found: all that results.json and the report say about it. */
#ifndef PRAD_DATA_RESULT_H
#define PRAD_DATA_RESULT_H

#include "base/text.h"
#include "data/lists.h"

typedef struct prad_estimate {
    double auc;
    double low; /* The ends of its 95% interval. */
    double high;
} prad_estimate;

/* The corners of a ROC curve, from (0, 0) to (1, 1). */
typedef struct prad_curve {
    size_t count;
    double *false_positive_rate;
    double *true_positive_rate;
} prad_curve;

/* A figure beside the headline, such as the AUC pooled over sites. */
typedef struct prad_secondary {
    const char *name;
    prad_estimate estimate;
} prad_secondary;

/* How often the folds chose each value of a tuned setting. */
typedef struct prad_tuning {
    const char *setting; /* NULL if nothing was tuned. */
    prad_numbers values;
    double *fold_shares;
} prad_tuning;

/* Rows by their class and the call that was made. Each row counts once in all, so a count is a mean
 * over the repeats and need not be whole. */
typedef struct prad_confusion {
    double true_positives;
    double false_negatives;
    double true_negatives;
    double false_positives;
} prad_confusion;

/* What a learner with a threshold made of the held-out rows. Each list has, for each row, the mean
 * over the models that held it out, or NaN if none did. */
typedef struct prad_calls {
    double *positive_shares; /* NULL if the learner has no threshold. */
    double *margins;         /* How clearly it is positive, above 0, or negative. */
    double *probabilities;   /* NULL if the learner is not calibrated. */
    prad_confusion confusion;
} prad_calls;

/* The features that one fold's model used. */
typedef struct prad_fold_features {
    size_t count;
    const size_t *items; /* The dataset's, rising. NULL if there are more than the limit. */
} prad_fold_features;

enum {
    PRAD_FOLD_FEATURE_LIMIT = 32
};

/* The training or the test rows of a hold-out, all scored by its one model. */
typedef struct prad_part {
    size_t count;
    size_t *row; /* The dataset's row that each is, or was made from. */
    bool *synthetic;
    bool *positive;
    double *scores;
    double *probabilities; /* NULL if the learner is not calibrated. */
    double threshold;      /* NaN if the learner has none; `confusion` is then empty. */
    prad_confusion confusion;
    prad_estimate estimate; /* Its interval takes the model as given. */
    prad_curve curve;
} prad_part;

/* The AUCs of the whole analysis on shuffled labels. */
typedef struct prad_null {
    prad_numbers aucs;
    double p;
} prad_null;

/* What the difference from another model's AUC, on the same rows and folds, is judged by. */
typedef struct prad_sources_of_error {
    prad_numbers influences;  /* How far each patient pulls the AUC. They sum to 0. */
    double training_variance; /* What the luck of training adds. 0 for an external validation. */
} prad_sources_of_error;

/* Which scores were compared with which, so that the AUC can be taken again among some rows. */
typedef struct prad_compared {
    const struct prad_ranking *ranking;
    size_t rows; /* Of the dataset that it refers to, which a step before the split may change. */
    double disagreement; /* Of the folds' models. NaN if the interval takes the model as given. */
} prad_compared;

/* The validation of one model. */
typedef struct prad_evaluation {
    const char *name;
    const char *protocol;
    size_t rows;
    size_t positives;
    size_t patients;
    size_t features; /* Offered to the pipeline. */
    prad_estimate estimate;
    prad_sources_of_error errors;
    prad_compared compared;
    size_t secondary_count;
    prad_secondary *secondary;
    prad_curve curve;
    double *scores; /* The held-out score of each row. NaN if a hold-out never tested it. */
    size_t folds;   /* The distinct training sets that were fitted. */
    /* Of each feature, the share of folds whose model used it. NULL for an external validation. */
    double *fold_shares;
    prad_fold_features *fold_features; /* Of each fold. NULL for leave-pair-out. */
    prad_numbers fold_aucs;            /* The same. NaN for a fold that holds no pair. */
    prad_numbers repeat_aucs;          /* Of each repeat of k-fold or of a hold-out. */
    prad_calls calls;
    prad_part training; /* Of a hold-out's first split. Both are empty for other methods. */
    prad_part test;
    prad_tuning tuning;
    const char *method_name; /* Such as "leave-pair-out by patient". */
    prad_texts methods;      /* Sentences on the splits, the scores, the AUC and its interval. */
    prad_texts notes;        /* Where the data forced a departure, such as fewer folds. */
} prad_evaluation;

static inline bool prad_evaluation_is_one_split(const prad_evaluation *evaluation) {
    return evaluation->test.count > 0 && evaluation->folds == 1;
}

static inline size_t prad_part_count_synthetic(const prad_part *part) {
    size_t count = 0;
    for (size_t row = 0; part->synthetic != NULL && row < part->count; row++) {
        count += part->synthetic[row];
    }
    return count;
}

/* One feature on its own, measured on all rows and therefore optimistic. */
typedef struct prad_single_feature {
    const char *name;       /* NULL if there is no such feature. */
    prad_estimate estimate; /* At least 0.5, as the feature is turned to rise with the label. */
    bool lower_is_positive;
    prad_curve curve;
} prad_single_feature;

typedef struct prad_family_count {
    const char *family;
    size_t count;
} prad_family_count;

/* The features of one image, ranked by their own AUC. */
typedef struct prad_image_survey {
    const char *image;
    size_t features;
    size_t top_count; /* Those in the top share. */
    size_t family_count;
    prad_family_count *families; /* Among the top share, most frequent first. */
    prad_single_feature best_texture;
    prad_single_feature best_first_order;
} prad_image_survey;

/* Spearman's correlations, at [first * names.count + second]; NaN where undefined. */
typedef struct prad_correlations {
    prad_texts names;
    double *values;
} prad_correlations;

#endif
