/* ROW(prad_NAME_step) */
ROW(prad_unskew_step)
ROW(prad_combat_step)
ROW(prad_forest_step)
ROW(prad_ensemble_step)
