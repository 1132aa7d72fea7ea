/* ROW(prad_NAME_family) */
