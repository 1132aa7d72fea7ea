format: 1
name: ginsburg2017
title: Detecting cancer voxel by voxel, with a model for each zone
citation: Ginsburg et al., Journal of Magnetic Resonance Imaging 2017

default_images:
  [T2W, ADC, TimeToPeak, InitialEnhancement, MaximumEnhancement, EnhancementRatio, UptakeRate,
   WashoutRate]

extraction:
  images:
    - name: T2W
      columns: [t2w]
      spacing_mm: &spacing [0.625, 0.625, 3]
      bias_correction: endorectal
      standardise: nyul
      grey_range: [1, 4095]
    - name: ADC
      columns: [adc, dwi]
      map: adc
      spacing_mm: *spacing
      registration: affine
    - name: TimeToPeak
      columns: [dce]
      map: time_to_peak
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: InitialEnhancement
      columns: [dce]
      map: initial_enhancement
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: MaximumEnhancement
      columns: [dce]
      map: maximum_enhancement
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: EnhancementRatio
      columns: [dce]
      map: enhancement_ratio
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: UptakeRate
      columns: [dce]
      map: uptake_rate
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: WashoutRate
      columns: [dce]
      map: washout_rate
      optional: true
      spacing_mm: *spacing
      registration: affine
      bias_correction: endorectal
      families: [intensity]
    - name: other
      spacing_mm: *spacing
      registration: affine
  families:
    - intensity
    - window_statistics:
        windows: [3, 5, 7]
        statistics: [mean, sd, range]
        conventions: {divisor: sample}
    - haralick
    - gabor_modulus
    - edges
    - haar_detail

detection:
  regions: [PZ, TZ, gland]

pipeline:
  - percentile_icc: {above: 0.9}
  - auc_filter: {count: 10}
  - scale
  - logistic: {penalty: ridge, ridge: 1e-6}

validation:
  method: leave-one-patient-out

published:
  set:
    validation.before_split: [percentile_icc, auc_filter]
  leaks:
    - With several sites, intensities are standardised across all of them, test sites included.
