/* ROW(prad_NAME_family) */
ROW(prad_morphology_family)
ROW(prad_planar_shape_family)
ROW(prad_local_intensity_family)
ROW(prad_statistics_family)
ROW(prad_histogram_family)
ROW(prad_volume_histogram_family)
ROW(prad_diagnostics_family)
