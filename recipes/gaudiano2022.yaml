format: 1
name: gaudiano2022
title: A signature of local first-order ADC features
citation: Gaudiano et al., Cancers 2022

default_images: [ADC]

extraction:
  images:
    - name: ADC
      columns: [adc, dwi]
      map: adc
    - name: other
  families:
    - summary:
        of:
          - window_statistics:
              windows: [9]
              statistics: [mean, m, k, s, e, u, iqr, cv, sd, mad]
              conventions: &matlab {divisor: sample, percentiles: hazen, kurtosis: pearson, bins: 32}
              pixels: gland
              short_names: true
          - intensity
        statistics: [mean, m, k, s, e, u, iqr, cv, sd, mad, mean90, m90]
        conventions: *matlab
        bin_range: gland

task:
  positive_grades: [3, 4, 5]
  left_out_grades: [0]

# The augmentation, and the published protocol's margin split, are substitutes for steps that the
# paper does not describe.
pipeline:
  - impute
  - min_max
  - lasso: {folds: 10, fewest: 4, most: 30}
  - scale
  - subset_search: {fewest: 4, most: 4, criterion: rank-sum, level: 0.001, learner: [{svm: {c: [1]}}]}
  - augment: {per_class: 100}
  - svm: {folds: 3, repeats: 100, keep: best-fold}

validation:
  method: k-fold
  folds: 5
  repeats: 3
  reference: own

published:
  set:
    validation.grouped: false
    validation.before_split: [impute, min_max, lasso, scale, subset_search, augment]
    validation.method: margin
    validation.test_share: 0.25
    validation.interval: stratified
  leaks:
    - Test samples are partly synthetic, and made from lesions that train the model.
    - The tests between grades use scores that were fitted to those same lesions.

baselines:
  - name: Without augmentation
    set: {pipeline.augment.per_class: 0}

analyses:
  - signature
  - scores_by_grade: {comparisons: ["1, 2, 3", "1, 2, 3..5", "3, 4, 5"]}
  - local_maps:
      key: >-
        The window's median is m, its kurtosis k, its skewness s, its entropy e, its uniformity u,
        its coefficient of variation cv and its median absolute deviation mad.
