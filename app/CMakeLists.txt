find_package(CLI11 REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# Apart, since Beast and Asio compile slowly, and the tests try it with small limits.
add_library(ehsx_http STATIC web/http.cpp)
ehsx_expose(ehsx_http app)
target_link_libraries(ehsx_http PUBLIC ehsx_base)
# GCC warns that ThreadSanitizer does not follow Asio's fences.
target_compile_options(ehsx_http PRIVATE $<$<CONFIG:Release>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /web/http.cpp)
add_library(ehsx_app OBJECT ${sources})
ehsx_embed(ehsx_app app/web/server.hpp ehsx::app::page_files web/page chart.js=${CHART_JS})
# It sees what any user of the library sees, and the plumbing of base/.
target_link_libraries(ehsx_app PUBLIC ehsx::ehsx ehsx_base ehsx_http CLI11::CLI11)
target_compile_definitions(ehsx_app PRIVATE EHSX_VERSION="${PROJECT_VERSION}")
# The time goes into the library, so optimising further would only slow the build.
target_compile_options(ehsx_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(ehsx_app PRIVATE ${common_headers} <nlohmann/json.hpp>)

add_executable(ehsx)
target_link_libraries(ehsx PRIVATE ehsx_app)
set_target_properties(ehsx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
