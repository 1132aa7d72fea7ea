ROW(prad_haralick_family)
ROW(prad_collage_family)
ROW(prad_grey_matrices_family)
ROW(prad_matrix_maps_family)
