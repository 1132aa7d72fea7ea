# A study of your own: is the lesion's ADC histogram better than its mean alone?
#
#   prostrad run cohort.csv -r examples/adc_histogram.yaml -o out
#
# `prostrad recipes examples/adc_histogram.yaml` explains these settings and all that are left out.
format: 1
name: adc_histogram
title: The ADC histogram for significant cancer

default_images: [ADC]

extraction:
  images:
    # A finished map if the cohort has one, and otherwise a fit to the diffusion series.
    - {name: ADC, columns: [adc, dwi], map: adc}
  families:
    - statistics: {features: [stat_mean, stat_p10, stat_iqr, stat_skew]}

task:
  positive_grades: [2, 3, 4, 5]

# Every step is learned inside the training folds.
pipeline:
  - impute
  - scale
  - logistic: {penalty: l2}

validation: {method: k-fold, folds: 5, repeats: 3}

baselines:
  - {name: Mean ADC alone, features: ["*stat_mean"]}
