format: 1
name: pyradiomics
title: PyRadiomics' features, under its names and conventions
citation: van Griethuysen et al., Cancer Research 2017

default_images: [T2W, ADC]

extraction:
  images:
    - name: T2W
      columns: [t2w]
      stored_values: true
    - name: ADC
      columns: [adc]
      optional: true
      stored_values: true
    - name: other
      stored_values: true
  # Its settings are a parameter file. Name such a file as the recipe to have it put in here.
  families:
    - pyradiomics: {}

task:
  positive_grades: [2, 3, 4, 5]
  left_out_grades: [0]

# PyRadiomics has no model. This is a plain one for many features and few lesions.
pipeline:
  - auc_filter: {share: 0.05}
  - impute
  - scale
  - logistic: {penalty: l2, c: [0.001, 0.01, 0.1, 1, 10], folds: 5}

validation:
  method: k-fold
  folds: 5
  repeats: 3
