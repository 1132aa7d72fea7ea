ROW(prad_filtered_family)
