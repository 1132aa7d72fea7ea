# The version of the recipe format.
format: 1

# The name of the headline result.
name: ginsburg2017

# The report's heading.
title: "Detecting cancer voxel by voxel, with a model for each zone"

# The study that the recipe follows.
citation: "Ginsburg et al., Journal of Magnetic Resonance Imaging 2017"

# Decides every random draw (--seed).
seed: 0

# What your files do not say about themselves.
input:
  # ROLE=NAME for each column that has a role under another name (--column).
  columns: []
  # Of the table, if it is not UTF-8 (--encoding).
  encoding: ""
  # In s/mm², for a diffusion series that has no .bval file.
  b_values: []
  # For a multi-echo series that has no .json file.
  echo_times_ms: []
  # The mm²/s in one stored unit of a finished ADC map: 1, 1e-3, 1e-6, or auto to tell from each
  # map's tissue.
  adc_unit: auto
  # Of each frame, for a contrast series that has no .json file.
  times_s: []
  # The time of the first frame with contrast. If empty, it is found in each exam.
  arrival_s: []

# The images to take from a cohort. With 'other' among them, those that it has, and its other 3D
# images.
default_images: [T2W, ADC, TimeToPeak, InitialEnhancement, MaximumEnhancement, EnhancementRatio, UptakeRate, WashoutRate]

# If given, these replace them, and select a feature table's columns by their prefix (--images).
images: [T2W]

# From images to features.
extraction:
  # The images that can be asked for, and how each comes from the cohort.
  images:
    # The prefix of its features. The image named 'other' gives the settings for any other column
    # of the cohort.
    - name: T2W
      # Where it comes from: the first of these columns that the cohort has.
      columns: [t2w]
      # The map to make when the column is a series: adc, adck, k, t2, high_b, or a kinetic map
      # such as time_to_peak.
      map: ""
      # none, nyul to match histogram landmarks across exams, zscore for a mean of 0 and a
      # deviation of 1 over the whole volume, or log for skewed values such as Ktrans.
      standardise: nyul
      # Where landmarks are measured: gland, image, or auto for the gland if every row has one.
      landmark_region: auto
      # Nyúl's 11 standard landmarks. If empty, they are learned on the cohort.
      landmarks: []
      # The values that the grey levels span. If empty, the medians over the cohort of each
      # lesion's 1st and 99th percentiles.
      grey_range: [1, 4095]
      # Sides of the texture windows, in pixels.
      windows: [3, 5, 7]
      # If given, these replace them when the cohort's median pixel is coarse.
      coarse_windows: []
      # The width from which a pixel is coarse.
      coarse_pixel_mm: 0.8
      # As a default image, it is left out with a note unless every row has it.
      optional: false
      # To the T2w image, by mutual information around the gland: none, rigid or affine.
      registration: none
      # When N4 removes the coil's bias field: never, endorectal for the rows so marked, or always.
      bias_correction: endorectal
      # The voxel size to resample to, along rows, columns and slices. 0 keeps an axis.
      spacing_mm: [0.625, 0.625, 3]
      # How voxels are resampled: linear, nearest, or cubic for B-splines.
      interpolation: linear
      # Above 0, the lesion's mask is resampled linearly and cut at this share. With 0 it takes the
      # nearest voxel.
      mask_threshold: 0
      # Whether resampled values are rounded to whole numbers, as for CT.
      rounded: false
      # The lowest value, and optionally the highest, of the lesion's voxels that features count.
      # Its shape stays as drawn.
      keep_range: []
      # Above 0, voxels further than so many standard deviations from the mean of those in that
      # range are left out too.
      keep_deviations: 0
      # Whether a lesion that is only a point is refused. where_given sets it.
      needs_outline: false
      # If given, these replace the extraction's families for this image.
      families: []
    - name: ADC
      columns: [adc, dwi]
      map: adc
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: false
      registration: affine
      bias_correction: never
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families: []
    - name: TimeToPeak
      columns: [dce]
      map: time_to_peak
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: InitialEnhancement
      columns: [dce]
      map: initial_enhancement
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: MaximumEnhancement
      columns: [dce]
      map: maximum_enhancement
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: EnhancementRatio
      columns: [dce]
      map: enhancement_ratio
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: UptakeRate
      columns: [dce]
      map: uptake_rate
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: WashoutRate
      columns: [dce]
      map: washout_rate
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: true
      registration: affine
      bias_correction: endorectal
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families:
        - intensity
    - name: other
      columns: []
      map: ""
      standardise: none
      landmark_region: auto
      landmarks: []
      grey_range: []
      windows: [3, 5, 7]
      coarse_windows: []
      coarse_pixel_mm: 0.8
      optional: false
      registration: affine
      bias_correction: never
      spacing_mm: [0.625, 0.625, 3]
      interpolation: linear
      mask_threshold: 0
      rounded: false
      keep_range: []
      keep_deviations: 0
      needs_outline: false
      families: []
  # The region around a lesion that is given as a point.
  disc_radius_mm: 5
  # The features of each image.
  families:
    # The image's own values
    - intensity
    # Maps of first-order statistics of the window around each pixel
    - window_statistics:
        # Odd sides in pixels
        windows: [3, 5, 7]
        # Of each window. Bins span the gland's least to greatest value
        statistics: [mean, sd, range]
        # How the statistics are defined
        conventions:
          # Of the variance: n for population, n - 1 for sample
          divisor: sample
          # How percentiles lie between values: linear as in NumPy, or hazen as in MATLAB
          percentiles: linear
          # A normal distribution has 0 as excess and 3 as pearson
          kurtosis: excess
          # The equal bins of entropy and uniformity
          bins: 32
        # all mirrors the image at its border; gland counts only the gland and the lesion, or the
        # whole slice if there is no gland mask
        pixels: all
        # With one window, name each map by its statistic alone
        short_names: false
    # Thirteen co-occurrence measures of the window around each pixel, with the four directions
    # pooled
    - haralick:
        # The windows' odd sides, in pixels
        windows: [3, 5, 7]
        # The number of grey levels from the gland's least value to its greatest
        levels: 128
    # Maps of the modulus of Gabor responses, by wavelength and direction
    - gabor_modulus:
        # Of the wave, in pixels
        wavelengths: [2.8284271247461903, 5.656854249492381, 8.2, 11.313708498984761, 22.627416997969522, 45.254833995939045]
        # The number of equal steps from 0 to 180 degrees
        directions: 8
        # The Gaussian's standard deviation, in wavelengths
        width: 0.56
    # Maps of four Sobel and three Kirsch filters, three gradients and three differences
    - edges
    # Maps of the absolute Haar details that cover each pixel, averaged over levels
    - haar_detail:
        # The levels that a map averages; level l has blocks of 2^l pixels
        levels: 4
  # Further features, if every row has the mask that they need.
  where_given:
    # With lesion outlines, on the T2w image or else the first.
    shape: []
    # With lesion outlines, on each image.
    outline: []
    # With a gland or zones mask, on each image.
    gland: []
    # With a zones mask, on each image.
    zones: []
  # A square on one slice, centred on the lesion, that serves as its region.
  square:
    # Its side. With 0, lesions keep their outlines or discs.
    pixels: 0
    # The size that its pixels are resampled to.
    pixel_mm: 0.5
  # Altered copies of each lesion, which show how robust its features are.
  perturbation:
    # Of each lesion (--perturb).
    copies: 0
    # The deviation of the added noise, in multiples of the image's own.
    noise: 1
    # The largest shift along each axis, in widths of a pixel.
    shift_voxels: 0.5
    # The largest rotation within the slice.
    rotation_degrees: 5
    # How far the outline moves in or out, as a root mean square.
    contour_mm: 0.75

# What to predict, and from which features.
task:
  # The column to predict (--label). If empty, the grade.
  label: ""
  # Its positive values (--positive). If empty, the grades below, or the larger of two values.
  positive: []
  # The Grade Groups that are positive.
  positive_grades: [2, 3, 4, 5]
  # The Grade Groups that take no part. 0 is benign.
  left_out_grades: []
  # If given, only columns that match one of these patterns are features (--features).
  features: []
  # Columns that match one of these are not (--exclude).
  exclude: []
  # Whether the model is told the zone, as inputs such as zone=PZ.
  zone_input: false
  # Clinical columns that the model is given too, as inputs such as covariate:psa.
  covariates: []
  # lesion, or patient for one label per patient and the score of the highest lesion (--unit).
  unit: lesion
  # If given, each group of zones gets its own models, and other zones get none.
  groups: []
  # If given, a task for each, in place of positive_grades. A label or positive values name one
  # task instead.
  grade_sets: []

# For a model of voxels rather than of lesions.
detection:
  # Those of PZ, TZ and gland that each get a model of voxels. If empty, the recipe grades lesions.
  regions: [PZ, TZ, gland]
  # What counts alike in training: every voxel, or each exam's cancer and each exam's benign tissue.
  weigh: voxels
  # The most voxels of one exam that training sees. Scoring uses all.
  sample_voxels: 1000
  # The memory for all exams' samples. In a large cohort, each exam gives fewer voxels.
  sample_megabytes: 512
  # Whether a lesion mask's highest label is the exam's Grade Group, for the report alone. A grade
  # column comes first.
  labels_are_grades: false
  # Tumours under each of these volumes are compared with large ones.
  small_tumours_cm3: [0.5, 1]
  # A tumour over this volume is large.
  large_tumour_cm3: 1
  # The exams whose heat maps the report shows.
  examples: 3
  # The lesions that are listed from a probability map.
  candidates:
    # The most to list for one exam.
    most: 5
    # A candidate takes the connected voxels with this share of its peak probability.
    peak_share: 0.5
    # Smaller ones are left out.
    least_volume_cm3: 0.02
    # The intersection over union with which a candidate hits a tumour.
    least_overlap: 0.1

# The steps that learn, in order. Each is fitted on training rows only.
pipeline:
  # Keeps the features whose voxels are spread alike in every patient.
  - percentile_icc:
      # A feature is kept if its alpha is above this.
      above: 0.9
  # Keeps the features with the highest AUC of their own.
  - auc_filter:
      # The share of the features to keep, rounded down to at least one feature.
      share: 0.01
      # If not 0, this many are kept in place of that share.
      count: 10
  # Turns each feature into z-scores.
  - scale
  # Penalised logistic regression. The score is the log odds.
  - logistic:
      # l1 leaves most weights at zero; l2 shrinks them all; ridge does too, by the fixed amount
      # below and with a free intercept.
      penalty: ridge
      # The values of C to choose from. A smaller C penalises more.
      c: [0.001, 0.01, 0.1, 1, 10]
      # The inner folds that choose C.
      folds: 10
      # With ridge, half of this times the squared weights joins the mean log-loss.
      ridge: 1e-06

# How rows are held out, and how the interval is found.
validation:
  # How rows are held out.
  method: leave-one-patient-out
  # With more rows than this, k-fold replaces leave-pair-out.
  pair_limit: 150
  # The folds of k-fold.
  folds: 5
  # How often k-fold or a hold-out is repeated with a new split.
  repeats: 10
  # The share that a hold-out tests on.
  test_share: 0.3
  # Whether the AUC counts every pair of rows alike, or every fold.
  average: pairs
  # Every split keeps a patient's rows together. Turning this off leaks.
  grouped: true
  # Steps that are fitted once on all rows, ahead of the others. Each one leaks.
  before_split: []
  # bootstrap resamples patients and allows for training; the others do neither.
  interval: bootstrap
  # The draws of the bootstrap.
  draws: 2000
  # What shows how much training varies: 50 separate fits, or repeated k-fold's own.
  reference: separate

# How many shuffles of the labels to analyse too (--permutations).
permutations: 0

# leak-free, or published to follow the paper, leaks included (--protocol).
protocol: leak-free

# The paper's protocol.
published:
  # Its settings, as for --set.
  set:
    validation.before_split: [percentile_icc, auc_filter]
  # What makes it optimistic, besides those settings.
  leaks:
    - "With several sites, intensities are standardised across all of them, test sites included."

# The share of each image's features whose families the report counts.
top_share: 0.01

# How many inputs predict names for each score. Above 0 it also flags rows outside the training
# range.
drivers: 0

# Simpler models to set beside the headline.
baselines: []

# Whether to run the comparisons too (--compare).
compare: false

# Tables of variants, as in the paper.
comparisons: []

# Further chapters of the report.
analyses: []
