# What a wheel holds besides the Python sources. Destinations are relative to site-packages.
set_target_properties(prostrad_command PROPERTIES INSTALL_RPATH $ORIGIN/..)
set_target_properties(prostrad_python PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS prostrad_shared prostrad_python DESTINATION prostrad)
install(TARGETS prostrad_command DESTINATION prostrad/bin)
install(PROGRAMS cmake/launcher.sh DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME prostrad)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share DESTINATION ${SKBUILD_DATA_DIR})
install(DIRECTORY workflow DESTINATION ${SKBUILD_DATA_DIR}/share/prostrad)

# DCMTK loads its dictionaries from files, which auditwheel knows nothing of. They go beside the
# library, as one file, where src/io/dicom_file.cpp looks when DCMTK's own are not there.
find_file(DCMTK_SETTINGS dcmtk/config/osconfig.h HINTS ${DCMTK_INCLUDE_DIRS} REQUIRED)
file(STRINGS ${DCMTK_SETTINGS} setting REGEX "^#define DCM_DICT_DEFAULT_PATH ")
string(REGEX MATCHALL "/[^\":]+" dictionaries "${setting}")
execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${dictionaries}
  OUTPUT_FILE ${PROJECT_BINARY_DIR}/dicom.dic)
install(FILES ${PROJECT_BINARY_DIR}/dicom.dic DESTINATION prostrad)
