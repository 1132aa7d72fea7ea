# What `cmake --install` gives. No file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Before 1.0 a minor version may add fields to prad_options, which changes the binary interface.
set_target_properties(prostrad_shared PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
write_basic_package_version_file(prostradConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS prostrad_command)
install(TARGETS prostrad_shared EXPORT prostrad INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/prostrad TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA)
install(DIRECTORY workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/prostrad)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/prostrad)
install(EXPORT prostrad NAMESPACE prostrad:: FILE prostradConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/prostradConfigVersion.cmake DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pkgconfig_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
  OUTPUT_VARIABLE prefix_to_headers)
configure_file(cmake/prostrad.pc.in prostrad.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/prostrad.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
