add_executable(reference reference.c)
target_include_directories(reference PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(reference PRIVATE prostrad)

# The command as it is after following CONTRIBUTING.md. The longer registries are linked ahead of
# the library, and so take the place of its own.
add_executable(extended ${PROJECT_SOURCE_DIR}/cli/main.c)
target_include_directories(extended PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(extended PRIVATE command_line prostrad)

function(add_example folder name)
  set(guide ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md)
  set(registry ${PROJECT_SOURCE_DIR}/${folder}/registry.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide} ${registry})
  file(READ ${guide} text)
  string(REGEX MATCH "`${folder}/${name}.c`:\n\n```c\n([^`]*)```" found "${text}")
  set(source "${CMAKE_MATCH_1}")
  string(REGEX MATCH "ROW\\(prad_${name}_[a-z]*\\)" row "${text}")
  file(READ ${registry} rows)
  string(REPLACE "#define EACH(ROW)" "#define EACH(ROW) ${row}" rows "${rows}")
  file(CONFIGURE OUTPUT ${name}.c CONTENT "@source@" @ONLY)
  file(CONFIGURE OUTPUT ${name}_registry.c CONTENT "@rows@" @ONLY)
  target_sources(extended PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c
    ${CMAKE_CURRENT_BINARY_DIR}/${name}_registry.c)
endfunction()
add_example(src/features dark_share)
add_example(src/learn/steps centroids)
