format: 1
name: merisaari2020
title: Grading lesions with features that survive a second scan
citation: Merisaari et al., Magnetic Resonance in Medicine 2020

default_images: [ADCk, K]

extraction:
  images:
    - name: ADCm
      columns: [dwi, adc]
      map: adc
      grey_range: [0, 0.004]
    - name: ADCk
      columns: [dwi]
      map: adck
      grey_range: [0, 0.004]
    - name: K
      columns: [dwi]
      map: k
      grey_range: [0, 2]
    - name: other
  # 1784 features in 18 groups, not the paper's 1694; see docs/features/bank.md.
  families:
    - summary:  # 10
        of: [intensity]
        statistics: [mean, median, p25, p75, skewness, kurtosis, sd, range, cv, count]
    - summary:  # 16
        of: [intensity]
        statistics: [gland_mean, gland_median, gland_p25, gland_p75, gland_skewness, gland_kurtosis,
                     gland_sd, gland_iqr, relative_mean, relative_median, relative_p25,
                     relative_p75, relative_skewness, relative_kurtosis, relative_sd, relative_iqr]
    - summary:  # 64
        of: [refined_regions]
        statistics: [mean, median, p25, p75, skewness, kurtosis, sd, iqr, relative_mean,
                     relative_median, relative_p25, relative_p75, relative_skewness,
                     relative_kurtosis, relative_sd, relative_iqr]
    - surface  # 4
    - harris  # 216
    - shi_tomasi  # 24
    - edge_objects  # 76
    - summary:  # 52, 156 and 52
        of: [edges, haralick, collage]
        statistics: [median, sd, skewness, kurtosis]
    - summary:  # 72
        of: [window_haar]
        statistics: [median, skewness, range, gland_median, gland_skewness, gland_range,
                     ratio_median, ratio_skewness, ratio_range]
    - summary:  # 90, 162 and 306
        of: [gaussian_band, laws_2d, laws_3d]
        statistics: [mean, median, p25, p75, skewness, kurtosis, sd, iqr, relative_mean]
    - contours  # 116
    - slice_hu  # 32
    - summary:  # 195 and 78
        of: [mean_gabor, lbp_code]
        statistics: [mean, median, p25, p75, skewness, kurtosis, sd, iqr, gland_mean, gland_median,
                     difference_mean, difference_median, separation_mean]
    - summary:  # 63
        of: [binary_zernike]
        statistics: [mean, median, p25, p75, skewness, kurtosis, sd, range, cv]

task:
  positive_grades: [2, 3, 4, 5]
  left_out_grades: [0]

# The paper keeps the top ten and then uses the first 2 to 5 of them, so five are enough.
pipeline:
  - icc_filter: {above: 0.8}
  - scans: {train_on: average}
  - impute
  - scale
  - least_squares:
      ranking: wilcoxon
      per_image: true
      features: [2, 3, 4, 5]
      lambda: [0.1, 0.01, 0.001, 0.0001, 0.00001, 0.000001]

validation:
  method: hold-out
  test_share: 0.3
  repeats: 1

published:
  set:
    pipeline.least_squares.rank_in_tuning: false
    pipeline.least_squares.tune_by_patient: false
    validation.interval: delong
  leaks:
    - The tuning reuses the lesions that ranked the features, and its pairs ignore patients.
    - The paper's best AUC is the highest of 12 configurations on one test set.

baselines:
  - name: Lesion median
    features: ["*-intensity-median"]
    set: &unfiltered {pipeline.icc_filter.enabled: false}
  - name: Lesion volume
    features: ["*-intensity-count"]
    set: *unfiltered

analyses:
  - scan_models:
      tables:
        - title: Trained per scan
          images: [ADCk]
          per_scan: true
          rows: &rankings
            - {name: Wilcoxon, set: {pipeline.least_squares.ranking: wilcoxon}}
            - {name: MRMR, set: {pipeline.least_squares.ranking: mrmr}}
            - {name: Spearman, set: {pipeline.least_squares.ranking: spearman}}
            - {name: AUC, set: {pipeline.least_squares.ranking: auc}}
          columns:
            - {name: All features, set: *unfiltered}
            - {name: With the ICC filter, set: {pipeline.icc_filter.enabled: true}}
        - title: Trained on the average
          images: [ADCk, K]
          rows: *rankings
          columns:
            - {name: GG1 against higher, positive_grades: [2, 3, 4, 5]}
            - {name: GG1–2 against higher, positive_grades: [3, 4, 5]}
  - repeatability
  - rankings: {top: 25}
