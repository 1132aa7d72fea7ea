/* prostrad: prostate MRI radiomics, from image files to a validated model and a report.
 *
 * Each function is one command of the program of the same name. The library never prints, exits or
 * keeps state between calls, so calls may run at the same time. It only reads what it is given. */
#ifndef PROSTRAD_PROSTRAD_H
#define PROSTRAD_PROSTRAD_H

#include <prostrad/status.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PRAD_API __attribute__((visibility("default")))

typedef enum prad_message_kind {
    PRAD_MESSAGE_RESULT,     /* What was found or written. */
    PRAD_MESSAGE_NOTE,       /* Something about the data that the user should know. */
    PRAD_MESSAGE_FAILED_ROW, /* A row that could not be finished, and why. */
} prad_message_kind;

typedef struct prad_repeated_option {
    size_t count;
    const char **items;
} prad_repeated_option;

/* Zero means the default for every field. Texts are as they would be typed on the command line, and
 * a function ignores those that its command does not take. */
typedef struct prad_options {
    const char *output;

    const char *recipe;          /* A built-in name or a file. */
    prad_repeated_option set;    /* Each is KEY=VALUE. */
    const char *images;          /* As in "ADCm,T2W". */
    const char *label;           /* The column of the outcome. */
    const char *positive;        /* Its positive values, as in "2..5". */
    prad_repeated_option column; /* Each is ROLE=NAME. */
    const char *features;        /* Patterns for the columns that are features. */
    const char *exclude;         /* Patterns for those that are not. */
    const char *unit;            /* "lesion" or "patient". */
    const char *protocol;        /* "leak-free" or "published". */
    const char *seed;
    const char *encoding; /* Of the table, as iconv names it. */
    const char *folder;   /* Where the table's paths start, if not from its own folder. */
    bool compare;
    const char *permutations; /* How many shuffles of the labels to analyse too. */
    const char *perturb;      /* How many perturbed copies of each lesion to extract too. */
    const char *shard;        /* As in "3/20": prad_run only computes that share, into its cache. */
    const char *stage;        /* And only this step: "inspect", "settle", "extract" or "permute". */

    const char *model;        /* Extract under this model's image settings. */
    const char *image_name;   /* Which of the recipe's images a single image is. */
    const char *gland;        /* The gland mask of a single image. */
    const char *zones;        /* Its zones mask. */
    const char *mask;         /* Fit only these voxels. */
    const char *b_values;     /* A list or a file. */
    const char *echo_times;   /* A list or a file, in ms. */
    const char *times;        /* A list or a file, in s. */
    const char *arrival;      /* The time in s of the first frame with contrast. */
    const char *reference;    /* The image that gives contours their grid. */
    const char *segment;      /* The one label or segment of a mask to use. */
    const char *labels;       /* The pathology sheet to join. */
    bool patient_from_header; /* Take patients from DICOM's patient ID rather than from folders. */
    size_t patients;          /* In the demo's cohort. */

    /* For prad_pyradiomics, where `set` holds NAME:VALUE and `label` is a mask's value. */
    const char *parameters;  /* A parameter file of PyRadiomics. */
    const char *channel;     /* Of the mask, with `memory`. */
    const char *mode;        /* "segment" or "voxel". */
    const char *format;      /* "txt", "csv" or "json". */
    const char *format_path; /* "absolute", "relative" or "basename". */
    const char *out_dir;     /* For maps, or for a table of each case. */
    bool skip_nans;
    bool validate; /* Only check the parameters, and that the files exist. */

    size_t threads;
    const char *isa; /* The widest instruction set to use: "baseline", "avx2" or "avx512". */

    /* Both are optional, and are called on the calling thread. A stage of progress runs from 0 to
     * its total, and a long step of it may be reported as a stage within it. */
    void (*message)(void *listener, prad_message_kind kind, const char *text);
    void (*progress)(void *listener, const char *stage, size_t done, size_t total);
    /* Optional. It is asked on the calling thread, between small steps of the work, so it should be
     * quick. Once it says yes, the function soon returns PRAD_CANCELLED. Files stay whole. */
    bool (*should_cancel)(void *listener);
    void *listener;

    const struct prad_memory *memory; /* Optional; see memory.h. */
} prad_options;

typedef struct prad_outcome {
    size_t failed_rows; /* The other rows finished, so the status can still be PRAD_OK. */
    prad_error error;   /* Set unless the status is PRAD_OK. */
} prad_outcome;

PRAD_API const char *prad_version(void);

/* The main job: fits maps, extracts features, validates, trains and reports. */
PRAD_API prad_status prad_run(const char *cohort, const prad_options *options,
                              prad_outcome *outcome);

/* Writes a synthetic cohort into the output folder and runs it. */
PRAD_API prad_status prad_demo(const prad_options *options, prad_outcome *outcome);

/* Drafts a cohort table from a tree of folders. */
PRAD_API prad_status prad_index(const char *root, const prad_options *options,
                                prad_outcome *outcome);

/* Tells every problem in a cohort and its files. With an output folder it also draws each lesion.
 */
PRAD_API prad_status prad_check(const char *cohort, const prad_options *options,
                                prad_outcome *outcome);

/* Writes any readable image or mask as NIfTI. */
PRAD_API prad_status prad_convert(const char *input, const prad_options *options,
                                  prad_outcome *outcome);

/* Writes the parameter maps of a series. `model` is "adc", "kurtosis", "t2" or "dce". */
PRAD_API prad_status prad_fit(const char *model, const char *series, const prad_options *options,
                              prad_outcome *outcome);

/* Writes a row of features for each row of a cohort. */
PRAD_API prad_status prad_extract(const char *cohort, const prad_options *options,
                                  prad_outcome *outcome);

/* Writes a row of features for each label of a mask. */
PRAD_API prad_status prad_extract_image(const char *image, const char *mask,
                                        const prad_options *options, prad_outcome *outcome);

/* Writes a map of each local feature, on the image's grid. With a NULL mask they fill the image. */
PRAD_API prad_status prad_maps(const char *image, const char *mask, const prad_options *options,
                               prad_outcome *outcome);

/* PyRadiomics' command, on an image and a mask, or with a NULL mask on its batch table. The values
 * are appended to the output file, or given as a result message if there is none. */
PRAD_API prad_status prad_pyradiomics(const char *input, const char *mask,
                                      const prad_options *options, prad_outcome *outcome);

/* Measures how well each feature of a table repeats between scans or readers. */
PRAD_API prad_status prad_repeatability(const char *table, const prad_options *options,
                                        prad_outcome *outcome);

/* Validates, trains and reports on a table of features. */
PRAD_API prad_status prad_train(const char *table, const prad_options *options,
                                prad_outcome *outcome);

/* Applies a saved model to a cohort or to a table of features. */
PRAD_API prad_status prad_predict(const char *model, const char *table, const prad_options *options,
                                  prad_outcome *outcome);

/* Gives, as a result message, one recipe as commented YAML, or the list of recipes for NULL. */
PRAD_API prad_status prad_recipes(const char *name, const prad_options *options,
                                  prad_outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif
