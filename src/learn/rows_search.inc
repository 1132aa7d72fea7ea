/* ROW(prad_NAME_step) */
ROW(prad_subset_search_step)
ROW(prad_knn_step)
