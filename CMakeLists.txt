cmake_minimum_required(VERSION 3.25)
project(ehsx VERSION 0.1.0 LANGUAGES C CXX)

option(EHSX_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
option(EHSX_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(EHSX_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-fno-semantic-interposition -fno-plt)
# A designated initializer leaves the other members at their defaults, on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion
                    -Wno-missing-field-initializers)
# GCC 12 sees an overlap or an overflow in "text" + std::string (its bug 105329).
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
# In a unity build GCC takes each file for a header, in which file-local types would be a fault.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(date REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(zstd REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(XLSX_LIBRARY xlsxwriter REQUIRED)

# Compiles the files in `folder`, and any NAME=PATH after it, into `target`.
function(ehsx_embed target header function folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/${folder} "-DFILES=${files};${ARGN}"
            -DHEADER=${header} -DFUNCTION=${function} -DOUTPUT=embedded.cpp -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(common_headers <algorithm> <chrono> <filesystem> <functional> <map> <variant> <fmt/core.h>)

# One library for each folder, which links only to the folder before it.
function(ehsx_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /arrow_module/)
  add_library(ehsx_${folder} STATIC ${sources})
  target_include_directories(ehsx_${folder} PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
  target_precompile_headers(ehsx_${folder} PRIVATE ${common_headers})
  target_compile_features(ehsx_${folder} PUBLIC cxx_std_20)
  target_link_libraries(ehsx_${folder} PRIVATE fmt::fmt Boost::headers Threads::Threads ${ARGN})
endfunction()

ehsx_layer(bo SQLiteCpp simdjson::simdjson tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json
           ${CMAKE_DL_LIBS})
# libpq itself is loaded on first use.
target_include_directories(ehsx_bo SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
ehsx_embed(ehsx_bo bo/embedded.hpp ehsx::embedded_files data)
ehsx_layer(changedoc ehsx_bo tomlplusplus::tomlplusplus)
ehsx_layer(import ehsx_changedoc date::date-tz tomlplusplus::tomlplusplus ${CSV_LIBRARY})
ehsx_layer(extractors ehsx_changedoc tomlplusplus::tomlplusplus ${XLSX_LIBRARY} ${CMAKE_DL_LIBS})
include(cmake/arrow.cmake)
ehsx_layer(queue ehsx_extractors nlohmann_json::nlohmann_json spdlog::spdlog
           tomlplusplus::tomlplusplus zstd::libzstd_shared)
ehsx_layer(warehouse ehsx_queue date::date-tz tomlplusplus::tomlplusplus)

add_library(ehsx_library INTERFACE)
target_link_libraries(ehsx_library INTERFACE ehsx_warehouse ehsx_import)
add_library(ehsx::ehsx ALIAS ehsx_library)

add_subdirectory(app)
add_subdirectory(bindings)
if(EHSX_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(EHSX_BENCHMARKS)
  add_subdirectory(bench)
endif()
