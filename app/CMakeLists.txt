find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ehsx ${sources})
target_include_directories(ehsx PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ehsx PRIVATE ehsx::ehsx SQLite::SQLite3 CLI11::CLI11 spdlog::spdlog nlohmann_json::nlohmann_json)
target_compile_definitions(ehsx PRIVATE EHSX_VERSION="${PROJECT_VERSION}")
set_target_properties(ehsx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
