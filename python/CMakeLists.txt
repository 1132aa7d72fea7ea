# The extension keeps to the stable ABI of Python 3.11, so one build serves every later version.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB extension_sources CONFIGURE_DEPENDS *.c)
# A wheel's shared library does not export its conversion of numbers.
add_library(prostrad_python MODULE ${extension_sources} ${PROJECT_SOURCE_DIR}/src/base/number.cpp)
target_include_directories(prostrad_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(prostrad_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(prostrad_python PRIVATE prostrad::prostrad Python::Module)
set_target_properties(prostrad_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY prostrad)

# With links to the sources beside the extension, the build folder holds an importable package.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  prostrad/*.py prostrad/*.pyi prostrad/py.typed prostrad/pyradiomics/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/prostrad/pyradiomics)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
    SYMBOLIC)
endforeach()
