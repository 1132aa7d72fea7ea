/* ROW(prad_NAME_step) */
