ROW(prad_haralick_family)
ROW(prad_collage_family)
