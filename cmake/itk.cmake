# ITK is mostly templates, so one source holds nearly all that we use of it; see src/prep/itk_adapter.h.
function(prostrad_add_itk target)
  # Its search reports every optional program that the libraries behind it lack.
  set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
  find_package(ITK 5.2 CONFIG REQUIRED COMPONENTS ITKBiasCorrection ITKMetricsv4)
  add_library(itk_adapter OBJECT src/prep/itk_adapter.cpp src/image/itk_inverse.cpp)
  target_include_directories(itk_adapter PRIVATE include src)
  target_include_directories(itk_adapter SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
  # Sanitizers multiply the time that the templates take to compile, and N4 is slow without
  # -O3. With the same options in every build, a compiler cache compiles them once.
  get_target_property(options itk_adapter COMPILE_OPTIONS)
  list(REMOVE_ITEM options ${sanitizer_options})
  set_target_properties(itk_adapter PROPERTIES COMPILE_OPTIONS "${options}")
  target_compile_options(itk_adapter PRIVATE -O3 -g0 -fno-sanitize=all)
  target_link_libraries(itk_adapter PRIVATE ${ITK_LIBRARIES})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:itk_adapter>)
  # Every library that is loaded slows the start of every command, and some builds list a GPL FFTW.
  target_link_options(${target} INTERFACE LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE ${ITK_LIBRARIES})
endfunction()
