format: 1
name: ibsi-b
title: IBSI's configuration B for CT, in slices of 2 mm pixels
citation: Zwanenburg et al., Radiology 2020

extraction:
  images:
    - name: other
      spacing_mm: [2, 2, 0]
      rounded: true
      mask_threshold: 0.5
      keep_range: [-500, 400]
  families:
    - diagnostics
    - morphology
    - local_intensity
    - statistics
    - histogram: {bins: 32}
    - volume_histogram: {bin_width: 1, bin_start: -500, bin_end: 400, discrete: true}
    - grey_matrices: {bins: 32, dimensions: [2D, 2_5D], directions: [avg, comb]}
