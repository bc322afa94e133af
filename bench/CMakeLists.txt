find_package(benchmark REQUIRED)

add_executable(ehsx_bench read.cpp capture.cpp stores.cpp)
ehsx_expose(ehsx_bench bench)
target_link_libraries(ehsx_bench PRIVATE ehsx_queue benchmark::benchmark_main)
