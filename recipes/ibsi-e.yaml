format: 1
name: ibsi-e
title: IBSI's configuration E for CT, with cubic splines
citation: Zwanenburg et al., Radiology 2020

extraction:
  images:
    - name: other
      spacing_mm: [2, 2, 2]
      interpolation: cubic
      rounded: true
      mask_threshold: 0.5
      keep_range: [-1000, 400]
      keep_deviations: 3
  families:
    - diagnostics
    - morphology
    - local_intensity
    - statistics
    - histogram: {bins: 32}
    - volume_histogram: {bins: 1000}
    - grey_matrices: {bins: 32, dimensions: [3D], directions: [avg, comb]}
