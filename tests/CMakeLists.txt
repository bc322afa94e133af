find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/faults.cpp|/fuzz/")
add_library(ehsx_faults MODULE support/faults.cpp)
target_compile_options(ehsx_faults PRIVATE -fno-sanitize=all)
target_link_options(ehsx_faults PRIVATE -fno-sanitize=all)

# The program as a later release might be: its model has one more field and one more node.
set(model_file ${PROJECT_SOURCE_DIR}/data/model.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model_file})
file(READ ${model_file} model)
string(REPLACE [[{ name = "organisation" },]] [[{ name = "weather", since = 97 }, { name = "organisation" },]]
       model "${model}")
file(GENERATE OUTPUT next/model.toml CONTENT "${model}
[[node]]
name = 'witness'
parent = 'incident'
source = 'DS99'
since = 97
fields = [{ name = 'statement' }]")
add_executable(ehsx_next)
ehsx_embed(ehsx_next bo/embedded.hpp ehsx::embedded_files ${PROJECT_SOURCE_DIR}/data
           model.toml=${CMAKE_CURRENT_BINARY_DIR}/next/model.toml)
target_link_libraries(ehsx_next PRIVATE ehsx_app)
set_target_properties(ehsx_next PROPERTIES OUTPUT_NAME ehsx RUNTIME_OUTPUT_DIRECTORY next)

# Each block of C++ in the library's page becomes a file for docs_test.cpp to include.
set(page_file ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_file})
file(READ ${page_file} page)
foreach(name writing extracting queue)
  string(REGEX MATCH "```cpp\n([^`]*)```(.*)" found "${page}")
  set(page "${CMAKE_MATCH_2}")
  file(CONFIGURE OUTPUT manual/${name}.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
endforeach()

add_executable(ehsx_tests ${sources})
target_include_directories(ehsx_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual)
ehsx_expose(ehsx_tests tests)
target_link_libraries(ehsx_tests PRIVATE ehsx_warehouse ehsx_import GTest::gmock_main PostgreSQL::PostgreSQL)
target_compile_definitions(ehsx_tests PRIVATE
  EHSX_PROGRAM="$<TARGET_FILE:ehsx>" EHSX_EXAMPLE="$<TARGET_FILE:ehsx_example>"
  EHSX_NEXT_FOLDER="$<TARGET_FILE_DIR:ehsx_next>" EHSX_FAULTS="$<TARGET_FILE:ehsx_faults>" EHSX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The time goes into the library, so optimising the tests would only slow the build.
target_compile_options(ehsx_tests PRIVATE -O0)
target_precompile_headers(ehsx_tests PRIVATE <gmock/gmock.h> <filesystem> <chrono> <fmt/core.h>
                                             <nlohmann/json.hpp>)
add_dependencies(ehsx_tests ehsx ehsx_next ehsx_shared ehsx_example ehsx_faults)
gtest_discover_tests(ehsx_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# With Debian's Python, which has Selenium.
foreach(name api page)
  add_test(NAME Web.${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/web/${name}_test.py)
  set_tests_properties(Web.${name} PROPERTIES ENVIRONMENT EHSX_PROGRAM=$<TARGET_FILE:ehsx>)
endforeach()

add_test(NAME Soak COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/soak.py --kills 60
                           --program $<TARGET_FILE:ehsx> --faults $<TARGET_FILE:ehsx_faults>)
