format: 1
name: ibsi-a
title: IBSI's configuration A for CT, in slices as scanned
citation: Zwanenburg et al., Radiology 2020

extraction:
  images:
    - name: other
      keep_range: [-500, 400]
  families:
    - diagnostics
    - morphology
    - local_intensity
    - statistics
    - histogram: {bin_width: 25, bin_start: -500}
    - volume_histogram: {bin_width: 1, bin_start: -500, bin_end: 400, discrete: true}
    - grey_matrices: {bin_width: 25, bin_start: -500, dimensions: [2D, 2_5D], directions: [avg, comb]}
