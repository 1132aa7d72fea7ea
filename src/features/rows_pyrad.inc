/* ROW(prad_NAME_family) */
ROW(prad_statistic_maps_family)
ROW(prad_pyradiomics_family)
