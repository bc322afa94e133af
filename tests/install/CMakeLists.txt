# A project outside this one, which builds the example with the installed package or from git.
cmake_minimum_required(VERSION 4.4)
project(outside LANGUAGES CXX)

if(EHSX_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ehsx GIT_REPOSITORY ${EHSX_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(ehsx)
else()
  find_package(ehsx 0.1 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE ehsx::ehsx)
