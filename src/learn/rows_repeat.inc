/* ROW(prad_NAME_step) */
ROW(prad_icc_filter_step)
ROW(prad_scans_step)
ROW(prad_rank_step)
ROW(prad_least_squares_step)
