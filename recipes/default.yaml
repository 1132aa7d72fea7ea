format: 1
name: default
title: Prostate MRI radiomics

task:
  positive_grades: [2, 3, 4, 5]

pipeline:
  - icc_filter: {above: 0.5, needs_repeats: false}
  - unskew
  - combat
  - impute
  - scale
  - ensemble

validation:
  method: k-fold
  folds: 5
  repeats: 5
  reference: own
