format: 1
name: ibsi-d
title: IBSI's configuration D for CT, without outliers
citation: Zwanenburg et al., Radiology 2020

extraction:
  images:
    - name: other
      spacing_mm: [2, 2, 2]
      rounded: true
      mask_threshold: 0.5
      keep_deviations: 3
  families:
    - diagnostics
    - morphology
    - local_intensity
    - statistics
    - histogram: {bins: 32}
    - volume_histogram: {bin_width: 1, discrete: true}
    - grey_matrices: {bins: 32, dimensions: [3D], directions: [avg, comb]}
