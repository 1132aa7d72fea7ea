ROW(prad_contrast_family)
