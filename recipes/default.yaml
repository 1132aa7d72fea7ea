format: 1
name: default
title: Prostate MRI radiomics

default_images: [T2W, ADC, high_b, Ktrans, T2, other]

extraction:
  images:
    - name: T2W
      columns: [t2w]
      standardise: nyul
      bias_correction: endorectal
      grey_range: [1, 4095]
    - name: ADC
      columns: [adc, dwi]
      map: adc
    - name: high_b
      columns: [high_b, dwi]
      map: high_b
      standardise: zscore
    - name: Ktrans
      columns: [ktrans]
      standardise: log
    - name: T2
      columns: [t2_echoes]
      map: t2
    - name: other
  families:
    - statistics: {features: [stat_mean, stat_p10, stat_p90]}
    - grey_matrices: {bins: 16, dimensions: [2_5D], directions: [comb], features: [cm_corr]}
    - contrast: {radii_mm: [2.5, 5, 8], measures: [mean, p10, p90, deviation, ring]}
  # A disc around a point mixes lesion and other tissue, so most texture waits for an outline.
  where_given:
    shape:
      - morphology:
          features: [morph_volume, morph_sphericity, morph_diam, morph_pca_elongation]
    outline:
      - statistics: {features: [stat_iqr, stat_skew, stat_kurt]}
      - grey_matrices:
          bins: 16
          dimensions: [2_5D]
          directions: [comb]
          features: [cm_joint_entr, rlm_sre, szm_z_perc]
    gland:
      - contrast: {radii_mm: [2.5], measures: [gland]}
    zones:
      - contrast: {radii_mm: [2.5], measures: [zone]}

# Those features describe a whole lesion. These are their nearest kin with a value at every pixel.
maps:
  - intensity
  - window_statistics: {windows: [5, 11], statistics: [mean, sd, p10, p90]}

task:
  positive_grades: [2, 3, 4, 5]
  zone_input: true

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

drivers: 3
top_share: 0.2

# One that has no input in the data, or only those of an earlier one, is left out.
baselines:
  - name: Zone alone
    features: ["zone=*"]
  - name: Volume, mean intensities and zone
    features: [&volume "*morph_volume", &mesh_volume "*original_shape_MeshVolume",
               &mean "*stat_mean", &first_order_mean "*original_firstorder_Mean", "zone=*"]
  - name: Clinical covariates
    features: ["covariate:*"]
  - name: All baseline inputs together
    features: [*volume, *mesh_volume, *mean, *first_order_mean, "zone=*", "covariate:*"]

analyses: [added_value, held_out_sites]
