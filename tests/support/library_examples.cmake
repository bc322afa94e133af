# Each block of C++ in the library's page becomes a file for docs_test.cpp to include.
set(page_file ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_file})
file(READ ${page_file} page)
foreach(number RANGE 1 3)
  string(REGEX MATCH "```cpp\n([^`]*)```(.*)" found "${page}")
  set(page "${CMAKE_MATCH_2}")
  file(CONFIGURE OUTPUT manual/example_${number}.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
endforeach()
