ROW(prad_summary_family)
ROW(prad_intensity_family)
