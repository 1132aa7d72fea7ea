cmake_minimum_required(VERSION 3.20)
project(prostrad VERSION 0.2.0 LANGUAGES C CXX)

option(PROSTRAD_PYTHON "Build the Python extension" OFF)
option(PROSTRAD_TESTS "Build the unit tests" OFF)
option(PROSTRAD_BENCH "Build the benchmark programs" OFF)
option(PROSTRAD_FUZZ "Link the fuzz targets with libFuzzer; needs Clang" OFF)
option(PROSTRAD_WERROR "Treat warnings as errors" OFF)
set(PROSTRAD_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# So that an installed copy still finds libraries outside the system's folders, such as conda's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Fused multiply-adds round differently, so they would tie results to the instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wvla -Wformat=2
  $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
  $<$<BOOL:${PROSTRAD_WERROR}>:-Werror>)
# The cache tells builds apart by this digest.
add_link_options(-Wl,--build-id)
add_compile_definitions(_GNU_SOURCE PRAD_VERSION="${PROJECT_VERSION}")
if(PROSTRAD_FUZZ)
  set(PROSTRAD_SANITIZE address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-omit-frame-pointer)
endif()
if(PROSTRAD_SANITIZE)
  set(sanitizer_options -fsanitize=${PROSTRAD_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_compile_options(${sanitizer_options})
  add_link_options(-fsanitize=${PROSTRAD_SANITIZE})
endif()
if(PROSTRAD_SANITIZE MATCHES "address")
  set_source_files_properties(src/base/arena.c PROPERTIES COMPILE_DEFINITIONS PRAD_ADDRESS_SANITIZER)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libdeflate zlib libpng yaml-0.1 jansson
  libzip expat libcrypto qhull_r)

include(cmake/embed.cmake)
include(cmake/itk.cmake)
include(cmake/kernels.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/kernels/[^/]*$|/itk_[a-z]*\\.cpp$")
add_library(prostrad STATIC ${sources})
target_include_directories(prostrad PUBLIC include PRIVATE src)
target_link_libraries(prostrad PRIVATE PkgConfig::LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})
# glibc has iconv, but where GNU's is installed too, as it may be by conda, its header wins.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(prostrad PRIVATE ${ICONV_LIBRARY})
endif()
find_package(DCMTK CONFIG REQUIRED)
# Some builds of DCMTK put their targets in a namespace.
if(TARGET DCMTK::dcmdata)
  set(dcmtk DCMTK::)
endif()
target_include_directories(prostrad SYSTEM PRIVATE ${DCMTK_INCLUDE_DIRS})
target_link_libraries(prostrad PRIVATE ${dcmtk}dcmdata ${dcmtk}dcmjpeg ${dcmtk}dcmjpls)
prostrad_add_itk(prostrad)
prostrad_add_kernels(prostrad)
prostrad_embed(prostrad prad_builtin_recipes recipes/*.yaml)
prostrad_embed(prostrad prad_report_assets src/report/assets/*)

# The same objects again, for other people's programs. Ours link them in, so that they can be copied.
add_library(prostrad_shared SHARED $<TARGET_OBJECTS:prostrad>)
target_link_libraries(prostrad_shared PRIVATE prostrad)
target_include_directories(prostrad_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Hidden visibility alone would still export the C++ library's templates.
target_link_options(prostrad_shared PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(prostrad_shared PROPERTIES OUTPUT_NAME prostrad EXPORT_NAME prostrad
  LIBRARY_OUTPUT_DIRECTORY lib)

# What the command and the Python extension link. In a wheel they share one copy.
if(SKBUILD)
  add_library(prostrad::prostrad ALIAS prostrad_shared)
else()
  add_library(prostrad::prostrad ALIAS prostrad)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(command_line OBJECT ${command_sources})
target_include_directories(command_line PUBLIC include)
add_executable(prostrad_command cli/main.c)
target_link_libraries(prostrad_command PRIVATE command_line prostrad::prostrad)
set_target_properties(prostrad_command PROPERTIES OUTPUT_NAME prostrad RUNTIME_OUTPUT_DIRECTORY bin)
add_subdirectory(cli/reference)
if(PROSTRAD_PYTHON)
  add_subdirectory(python)
endif()

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
endif()

if(PROSTRAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROSTRAD_TESTS OR PROSTRAD_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(PROSTRAD_BENCH)
  add_subdirectory(bench)
endif()
