/* ROW(prad_NAME_analysis) for each analysis of repeated scans. */
