pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC PRAD_TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC prostrad PkgConfig::CMOCKA m)

file(GLOB tests CONFIGURE_DEPENDS unit/test_*.c)
if(PROSTRAD_SANITIZE)
  # Its simulations would take minutes, in code that the other tests reach too.
  list(FILTER tests EXCLUDE REGEX "/test_honest_figures\\.c$")
endif()
foreach(source IN LISTS tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(NOT PROSTRAD_SANITIZE)
  add_subdirectory(docs)
endif()

# If this fails: cmake --build build --target update_reference
add_test(NAME reference_is_current COMMAND sh -c "\"$0\" markdown | diff \"$1\" -"
  $<TARGET_FILE:write_reference> ${PROJECT_SOURCE_DIR}/docs/reference/commands.md)

# tests/package runs it against the installed library. Here it meets our warnings and the linter.
add_executable(lesions ../examples/c/lesions.c)
target_link_libraries(lesions PRIVATE prostrad_shared)

# It is loaded ahead of any sanitizer, and so cannot use one.
add_library(inject MODULE faults/inject.c)
set_target_properties(inject PROPERTIES LINK_OPTIONS "")
target_compile_options(inject PRIVATE -fno-sanitize=all)
target_link_libraries(inject PRIVATE ${CMAKE_DL_LIBS})
