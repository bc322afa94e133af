find_package(benchmark REQUIRED)

add_executable(ehsx_bench read.cpp capture.cpp stores.cpp)
target_include_directories(ehsx_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ehsx_bench PRIVATE ehsx::ehsx benchmark::benchmark_main fmt::fmt SQLiteCpp)
