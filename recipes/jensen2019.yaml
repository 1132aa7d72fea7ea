format: 1
name: jensen2019
title: Grade Groups by zone, from patches and nearest neighbours
citation: Jensen et al., Journal of Applied Clinical Medical Physics 2019

default_images: [DWI, T2W]

extraction:
  images:
    - name: DWI
      columns: [high_b, dwi]
      map: high_b
    - name: T2W
      columns: [t2w]
      standardise: zscore
    - name: other
  square: {pixels: 61, pixel_mm: 0.5}
  families:
    - grey_matrices:
        bins: 128
        dimensions: [2D]
        directions: [avg]
        features: [rlm_sre, rlm_lre, rlm_glnu, rlm_rlnu, rlm_r_perc, rlm_lgre, rlm_hgre, rlm_srlge,
                   rlm_srhge, rlm_lrlge, rlm_lrhge, cm_energy, cm_contrast, cm_corr, cm_joint_var,
                   cm_inv_diff_mom, cm_sum_avg, cm_sum_var, cm_sum_entr, cm_joint_entr, cm_diff_var,
                   cm_diff_entr, cm_info_corr1, cm_info_corr2, cm_mcc]
    - summary:
        of: [intensity]
        statistics: [mean, variance, skewness, kurtosis, uniformity, minimum, maximum, median,
                     p10, p20, p30, p40, p75]
        conventions: {divisor: sample, percentiles: hazen, kurtosis: pearson, bins: 128}

task:
  left_out_grades: [0]
  groups:
    - {name: PZ, zones: [PZ], images: [DWI]}
    - {name: TZ, zones: [TZ, AS], images: [T2W]}
  grade_sets:
    - {name: GG1, grades: [1]}
    - {name: GG2, grades: [2]}
    - {name: GG1+2, grades: [1, 2]}
    - {name: GG3, grades: [3]}
    - {name: GG4+5, grades: [4, 5]}

pipeline:
  - impute
  - scale
  - subset_search: {fewest: 3, most: 6, folds: 3}
  - knn: {k: 1}

validation:
  method: k-fold
  folds: 5
  repeats: 3
  reference: own

published:
  set:
    validation.grouped: false
    validation.before_split: [impute, scale, subset_search]
    validation.folds: 3
    validation.repeats: 1
    validation.average: folds
    validation.interval: stratified
  leaks:
    - Each subset is the best of all those searched, on the very folds that report it.

analyses: [grade_counts, measures, subsets, grading]
