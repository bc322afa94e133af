# Without EHSX_FUZZER it is only compiled, so that it stays in step with the library.
if(EHSX_FUZZER)
  add_executable(ehsx_fuzz fuzz.cpp)
  target_link_options(ehsx_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(ehsx_fuzz OBJECT fuzz.cpp)
endif()
target_link_libraries(ehsx_fuzz PRIVATE ehsx_queue ehsx_import)
target_compile_definitions(ehsx_fuzz PRIVATE EHSX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
