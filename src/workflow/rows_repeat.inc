/* ROW(prad_NAME_analysis) for each analysis of repeated scans. */
ROW(prad_scan_models_analysis)
ROW(prad_repeatability_analysis)
ROW(prad_rankings_analysis)
