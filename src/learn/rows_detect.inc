/* ROW(prad_NAME_step) */
ROW(prad_percentile_icc_step)
