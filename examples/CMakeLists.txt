add_executable(ehsx_example embed.cpp)
target_link_libraries(ehsx_example PRIVATE ehsx::ehsx)
