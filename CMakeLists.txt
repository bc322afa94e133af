cmake_minimum_required(VERSION 4.4)
project(ehsx VERSION 0.1.0 DESCRIPTION "Extracts safety incidents for a data warehouse" LANGUAGES C CXX)

option(EHSX_PROGRAM "Build the program and the shared library, and install them" ${PROJECT_IS_TOP_LEVEL})
option(EHSX_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
option(EHSX_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(EHSX_FUZZER "Build the fuzzer, which needs Clang" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "ehsx needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}; name another in CXX")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(EHSX_FOLDERS ${PROJECT_BINARY_DIR}/folders)
# Programs find the Arrow module by their RPATH.
set(EHSX_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/ehsx)
set(CMAKE_BUILD_RPATH ${EHSX_MODULE_DIR})
add_link_options(LINKER:--disable-new-dtags)
add_compile_options(-fno-semantic-interposition -fno-plt)
# A designated initializer leaves the other members at their defaults, on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion
                    -Wno-missing-field-initializers)
# In a unity build GCC takes each file for a header, in which file-local types would be a fault.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(SQLiteCpp REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(simdjson REQUIRED)
find_package(date REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(zstd REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
# These are loaded on first use, so the build takes only their headers.
find_package(PostgreSQL REQUIRED)
find_path(ODBC_HEADERS sqlext.h REQUIRED)
find_path(ZIP_HEADERS zip.h REQUIRED)
find_path(EXPAT_HEADERS expat.h REQUIRED)
find_library(XLSX_LIBRARY xlsxwriter REQUIRED)

# Compiles the files in `folder` into `target`. Any NAME=PATH after it adds one, or takes its place.
function(ehsx_embed target header function folder)
  cmake_path(ABSOLUTE_PATH folder)
  list(TRANSFORM ARGN REPLACE "^[a-z.]+=" "" OUTPUT_VARIABLE others)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${folder} "-DFILES=${ARGN};${files}"
            -DHEADER=${header} -DFUNCTION=${function} -DOUTPUT=embedded.cpp -P ${script}
    DEPENDS ${files} ${others} ${script}
    VERBATIM DEPENDS_EXPLICIT_ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(common_headers <algorithm> <chrono> <filesystem> <functional> <map> <variant> <fmt/core.h>)

# Lets `target`, and whatever links to it, include the headers of `folder`. Nothing has the whole tree
# on its include path, so a folder that uses one above it does not compile.
function(ehsx_expose target folder)
  file(MAKE_DIRECTORY ${EHSX_FOLDERS}/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${EHSX_FOLDERS}/${folder}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${EHSX_FOLDERS}/${folder})
endfunction()

# One library for each folder. After its name come the folders that it may use, and other libraries.
function(ehsx_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /arrow_module/)
  add_library(ehsx_${folder} STATIC ${sources})
  ehsx_expose(ehsx_${folder} ${folder})
  target_include_directories(ehsx_${folder} PUBLIC include)
  target_precompile_headers(ehsx_${folder} PRIVATE ${common_headers})
  target_link_libraries(ehsx_${folder} PUBLIC ${ARGN})
  set(EHSX_LAYERS ${EHSX_LAYERS} ehsx_${folder} PARENT_SCOPE)
endfunction()

ehsx_layer(base fmt::fmt Boost::headers Threads::Threads simdjson::simdjson tomlplusplus::tomlplusplus
           nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
ehsx_embed(ehsx_base base/embedded.hpp ehsx::embedded_files data)
ehsx_layer(db ehsx_base SQLiteCpp spdlog::spdlog)
target_include_directories(ehsx_db SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
ehsx_layer(bo ehsx_base)
ehsx_layer(store ehsx_bo ehsx_db)
ehsx_layer(changedoc ehsx_store)
ehsx_layer(import ehsx_changedoc date::date-tz ${CSV_LIBRARY})
ehsx_layer(extractors ehsx_changedoc)
ehsx_layer(formats ehsx_extractors)
# The file must be of the version that the headers are, since its structures differ.
file(READ_SYMLINK ${XLSX_LIBRARY} xlsx_file)
target_compile_definitions(ehsx_formats PRIVATE EHSX_XLSX_FILE="${xlsx_file}")
include(cmake/arrow.cmake)
ehsx_layer(workspace ehsx_extractors)
ehsx_layer(queue ehsx_workspace zstd::libzstd_shared)
ehsx_layer(delivery ehsx_queue ehsx_formats)
ehsx_layer(warehouse ehsx_queue date::date-tz)
ehsx_layer(reports ehsx_warehouse)
ehsx_layer(monitor ehsx_warehouse ehsx_delivery)

# A run spends next to no time in these, so optimising them further would only slow the build.
foreach(layer ehsx_workspace ehsx_delivery ehsx_reports ehsx_monitor)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The same for those files of `folder` whose paths begin with one of the further arguments. A unity
# build compiles them as a file of their own.
function(ehsx_optimise_less folder)
  get_target_property(sources ehsx_${folder} SOURCES)
  set_target_properties(ehsx_${folder} PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP hot)
  list(JOIN ARGN | paths)
  list(FILTER sources INCLUDE REGEX "/${folder}/(${paths})[^/]*$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP cold)
  set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/ehsx_${folder}.dir/Unity/unity_cold_cxx.cxx
                              PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endfunction()

ehsx_optimise_less(store dialects/ attached/draft attached/guesses attached/keys attached/links
                   attached/mapping attached/mend attached/relations attached/released_reading
                   attached/renames attached/seen attached/table_facts attached/update
                   layout orphans sqlite/schema store_file)
ehsx_optimise_less(changedoc capture capture/ released/ log/attached log/postgres changes continuity
                   follow imports kept_values master_corrections purge)
ehsx_optimise_less(extractors authorisation checker/ conditions data_source offers plan position_note
                   selection generic/columns generic/counterexample generic/generic_source
                   generic/locality generic/postgres_outline generic/query_facts generic/sql_words
                   sources/catalog sources/master_data sources/methods)
ehsx_optimise_less(import accidents databases/change_mark databases/last_import databases/source_database
                   draft/ folder import layout plain_profile problems profile readers/month_columns
                   readers/sheet remembered words)
ehsx_optimise_less(queue chain check commands destination full_request new_request odata order own_ledger
                   personal purge queue request subscriptions upkeep)

# For a project that has this one as a part. It sees only include/.
add_library(ehsx_library INTERFACE)
target_include_directories(ehsx_library INTERFACE include)
target_compile_features(ehsx_library INTERFACE cxx_std_23)
target_link_libraries(ehsx_library INTERFACE "$<LINK_ONLY:${EHSX_LAYERS}>")
if(TARGET ehsx_arrow)
  target_link_options(ehsx_library INTERFACE LINKER:--disable-new-dtags,-rpath,${EHSX_MODULE_DIR})
endif()
add_library(ehsx::ehsx ALIAS ehsx_library)

if(EHSX_PROGRAM)
  add_subdirectory(app)
  add_subdirectory(bindings)
  include(cmake/install.cmake)
endif()
if(EHSX_TESTS OR EHSX_FUZZER)
  add_subdirectory(tests/fuzz)
endif()
if(EHSX_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(EHSX_BENCHMARKS)
  add_subdirectory(bench)
endif()
