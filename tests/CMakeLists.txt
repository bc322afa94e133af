find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/faults.cpp|/fuzz/|/imports/")
add_library(ehsx_faults MODULE support/faults.cpp)
target_compile_options(ehsx_faults PRIVATE -fno-sanitize=all)
target_link_options(ehsx_faults PRIVATE -fno-sanitize=all)

include(support/next_release.cmake)
include(support/library_examples.cmake)

add_executable(ehsx_tests ${sources})
target_include_directories(ehsx_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual)
ehsx_expose(ehsx_tests tests)
target_link_libraries(ehsx_tests PRIVATE ${EHSX_LAYERS} ehsx_http GTest::gmock_main PostgreSQL::PostgreSQL)
target_compile_definitions(ehsx_tests PRIVATE
  EHSX_PROGRAM="$<TARGET_FILE:ehsx>" EHSX_EXAMPLE="$<TARGET_FILE:ehsx_example>"
  EHSX_NEXT_FOLDER="$<TARGET_FILE_DIR:ehsx_next>" EHSX_FAULTS="$<TARGET_FILE:ehsx_faults>" EHSX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# In a few pieces, so that each core has one.
set_target_properties(ehsx_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
# The time goes into the library, so optimising the tests would only slow the build.
target_compile_options(ehsx_tests PRIVATE -O0)
target_precompile_headers(ehsx_tests PRIVATE <gmock/gmock.h> <filesystem> <chrono> <fmt/core.h>
                                             <nlohmann/json.hpp>)
add_dependencies(ehsx_tests ehsx ehsx_next ehsx_shared ehsx_example ehsx_faults)
# A suite whose name ends in Alone runs while no other test does.
gtest_discover_tests(ehsx_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -*Alone.*)
gtest_discover_tests(ehsx_tests DISCOVERY_MODE PRE_TEST TEST_FILTER *Alone.* PROPERTIES RUN_SERIAL TRUE)

# With Debian's Python, which has Selenium.
foreach(name api metrics odata page)
  add_test(NAME Web.${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/web/${name}_test.py)
  set_tests_properties(Web.${name} PROPERTIES ENVIRONMENT EHSX_PROGRAM=$<TARGET_FILE:ehsx>)
endforeach()

add_executable(ehsx_cells imports/cells.cpp)
target_link_libraries(ehsx_cells PRIVATE ehsx_import)
add_dependencies(ehsx_tests ehsx_cells)

# Each further argument is a class of tests in `file`_test.py. `launcher` may go before Python.
function(ehsx_python_tests group file)
  set(environment EHSX_PROGRAM=$<TARGET_FILE:ehsx> EHSX_FAULTS=$<TARGET_FILE:ehsx_faults>
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/bench:${CMAKE_CURRENT_SOURCE_DIR}/support)
  foreach(suite ${ARGN})
    add_test(NAME ${group}.${suite}
             COMMAND ${launcher} /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.py ${suite})
    set_tests_properties(${group}.${suite} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()
ehsx_python_tests(Imports imports/databases Sqlite SqliteByOdbc Postgres PostgresByOdbc Mariadb MyIsam)
ehsx_python_tests(Imports imports/workbooks Workbooks RealWorkbooks)
ehsx_python_tests(Imports imports/drafts Drafts Folders RealDrafts)
ehsx_python_tests(Receivers receivers/receivers Folder SqliteByOdbc Postgres PostgresByOdbc Mariadb)
block()
  set(launcher env -u PGPORT pg_virtualenv -t -i "-E UTF8")
  ehsx_python_tests(Receivers receivers/following Following)
  # Another test's server could take its port while it is stopped.
  set_tests_properties(Receivers.Following PROPERTIES RUN_SERIAL TRUE)
endblock()

# With the Python that has Polars, DuckDB and deltalake. It cannot load a library that has a sanitizer.
set(conda_python ${PROJECT_SOURCE_DIR}/build/conda/readers/bin/python)
foreach(suite Package DuckDb DeltaLake)
  add_test(NAME Python.${suite} COMMAND ${conda_python} -B ${CMAKE_CURRENT_SOURCE_DIR}/python/package_test.py ${suite})
  set_tests_properties(Python.${suite} PROPERTIES ENVIRONMENT PYTHONPATH=${EHSX_MODULE_DIR})
  if(NOT EXISTS ${conda_python} OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set_tests_properties(Python.${suite} PROPERTIES DISABLED TRUE)
  endif()
endforeach()

add_test(NAME Soak COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/soak.py --kills 60
                           --program $<TARGET_FILE:ehsx> --faults $<TARGET_FILE:ehsx_faults>)
