#include "commands.h"

#include "options.h"

const command commands[] = {
    {"run", "COHORT -o DIR", "From images to a validated model and a report", FOR_RUN, 1, 1},
    {"demo", "-o DIR", "Write a synthetic cohort and run it", FOR_DEMO, 0, 0},
    {"index", "ROOT -o COHORT.csv", "Draft a cohort table from folders of images", FOR_INDEX, 1, 1},
    {"check", "COHORT [-o DIR]", "List every problem in a cohort, and with -o draw its lesions",
     FOR_CHECK, 1, 1},
    {"convert", "INPUT -o OUT.nii.gz", "Write an image, a series or a mask as NIfTI", FOR_CONVERT,
     1, 1},
    {"fit", "adc|kurtosis|t2|dce SERIES -o DIR", "Fit parameter maps", FOR_FIT, 2, 2},
    {"extract", "COHORT | IMAGE MASK -o OUT.csv", "Write a row of features per lesion", FOR_EXTRACT,
     1, 2},
    {"maps", "IMAGE [MASK] -r RECIPE -o DIR", "Write a map of each local feature", FOR_MAPS, 1, 2},
    {"pyradiomics", "IMAGE MASK | BATCH.csv",
     "Extract as PyRadiomics does, with its options and files", FOR_PYRADIOMICS, 1, 2},
    {"train", "TABLE -o DIR", "Validate and train on a feature table from any tool", FOR_TRAIN, 1,
     1},
    {"repeatability", "TABLE -o DIR", "Measure how well features repeat between scans or readers",
     FOR_REPEATABILITY, 1, 1},
    {"predict", "MODEL COHORT|TABLE -o DIR",
     "Apply a saved model, and validate it if there are labels", FOR_PREDICT, 2, 2},
    {"recipes", "[NAME]", "List the recipes, or print one as commented YAML", FOR_RECIPES, 0, 1},
    {0},
};
