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
  families: [first_order]

task:
  positive_grades: [2, 3, 4, 5]
  left_out_grades: [0]

pipeline:
  - impute
  - scale
  - logistic
