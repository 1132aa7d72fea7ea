/* ROW(prad_NAME_step) */
ROW(prad_subset_search_step)
ROW(prad_knn_step)
ROW(prad_min_max_step)
ROW(prad_lasso_step)
ROW(prad_augment_step)
ROW(prad_svm_step)
