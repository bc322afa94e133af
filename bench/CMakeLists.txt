find_package(benchmark REQUIRED)

add_executable(ehsx_bench read.cpp capture.cpp stores.cpp)
ehsx_expose(ehsx_bench bench)
target_link_libraries(ehsx_bench PRIVATE ehsx_queue benchmark::benchmark_main)
# Debian's SQLiteCpp uses <cstdint> without including it.
target_compile_options(ehsx_bench PRIVATE "SHELL:-include cstdint")
