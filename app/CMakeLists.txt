find_package(CLI11 REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ehsx ${sources})
ehsx_embed(ehsx app/web/server.hpp ehsx::app::page_files web/page chart.js=${CHART_JS})
target_include_directories(ehsx PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ehsx PRIVATE ehsx::ehsx SQLite::SQLite3 CLI11::CLI11 PkgConfig::HTTPLIB
                                   spdlog::spdlog nlohmann_json::nlohmann_json)
target_compile_definitions(ehsx PRIVATE EHSX_VERSION="${PROJECT_VERSION}")
# The time goes into the library, so optimising further would only slow the build.
target_compile_options(ehsx PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(ehsx PRIVATE ${common_headers} <nlohmann/json.hpp>)
set_target_properties(ehsx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
