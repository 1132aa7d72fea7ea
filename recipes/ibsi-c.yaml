format: 1
name: ibsi-c
title: IBSI's configuration C for CT, with bins of 25 HU
citation: Zwanenburg et al., Radiology 2020

extraction:
  images:
    - name: other
      spacing_mm: [2, 2, 2]
      rounded: true
      mask_threshold: 0.5
      keep_range: [-1000, 400]
  families:
    - diagnostics
    - morphology
    - local_intensity
    - statistics
    - histogram: {bin_width: 25, bin_start: -1000}
    - volume_histogram: {bin_width: 2.5, bin_start: -1000, bin_end: 400}
    - grey_matrices: {bin_width: 25, bin_start: -1000, dimensions: [3D], directions: [avg, comb]}
