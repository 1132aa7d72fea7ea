format: 1
name: ibsi
title: The standard feature set, in every aggregation
citation: Zwanenburg et al., Radiology 2020

default_images: [T2W, ADC]

extraction:
  images:
    - name: T2W
      columns: [t2w]
    - name: ADC
      columns: [adc, dwi]
      map: adc
    - name: other
  # A fixed number of bins suits any unit. An image of nothing but levels 1 to 32 keeps them.
  families:
    - morphology
    - local_intensity
    - statistics
    - histogram: {bins: 32, keep_levels: 32}
    - volume_histogram: {bins: 1000, keep_levels: 32}
    - grey_matrices: {bins: 32, keep_levels: 32, dimensions: [2D, 2_5D, 3D], directions: [avg, comb]}

task:
  positive_grades: [2, 3, 4, 5]
  left_out_grades: [0]

# IBSI defines no model. This is a plain one for many features and few lesions.
pipeline:
  - auc_filter: {share: 0.05}
  - impute
  - scale
  - logistic: {penalty: l2, c: [0.001, 0.01, 0.1, 1, 10], folds: 5}

validation:
  method: k-fold
  folds: 5
  repeats: 3

baselines:
  - name: First order only
    features: ["*stat_*"]
    set: {pipeline.auc_filter.share: 1}
