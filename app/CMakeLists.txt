find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ehsx_app OBJECT ${sources})
ehsx_embed(ehsx_app app/web/server.hpp ehsx::app::page_files web/page chart.js=${CHART_JS})
ehsx_expose(ehsx_app app)
target_link_libraries(ehsx_app PUBLIC ehsx_warehouse ehsx_import CLI11::CLI11 spdlog::spdlog PkgConfig::HTTPLIB)
target_compile_definitions(ehsx_app PRIVATE EHSX_VERSION="${PROJECT_VERSION}")
# The time goes into the library, so optimising further would only slow the build.
target_compile_options(ehsx_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(ehsx_app PRIVATE ${common_headers} <nlohmann/json.hpp>)

add_executable(ehsx)
target_link_libraries(ehsx PRIVATE ehsx_app)
set_target_properties(ehsx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
