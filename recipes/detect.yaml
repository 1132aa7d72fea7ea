format: 1
name: detect
title: Detecting cancer voxel by voxel, against each exam's own gland

default_images: [T2W, ADC, HighB, Ktrans, InitialEnhancement, WashoutRate]

extraction:
  images:
    - name: T2W
      columns: [t2w]
      optional: true
      spacing_mm: &spacing [1, 1, 0]
      bias_correction: endorectal
    - name: ADC
      columns: [adc, dwi]
      map: adc
      optional: true
      spacing_mm: *spacing
      registration: rigid
    - name: HighB
      columns: [high_b, dwi]
      map: high_b
      optional: true
      spacing_mm: *spacing
      registration: rigid
      bias_correction: endorectal
    - name: Ktrans
      columns: [ktrans]
      optional: true
      spacing_mm: *spacing
      registration: rigid
    - name: InitialEnhancement
      columns: [dce]
      map: initial_enhancement
      optional: true
      spacing_mm: *spacing
      registration: rigid
      bias_correction: endorectal
    - name: WashoutRate
      columns: [dce]
      map: washout_rate
      optional: true
      spacing_mm: *spacing
      registration: rigid
      bias_correction: endorectal
    - name: other
      spacing_mm: *spacing
      registration: rigid
  families:
    - gland_scores
    - gland_position

detection:
  regions: [gland]
  weigh: exams
  sample_voxels: 500

pipeline:
  - impute
  - scale
  - logistic: {penalty: ridge, ridge: 0.02}

validation:
  method: k-fold
  folds: 10
  repeats: 1
