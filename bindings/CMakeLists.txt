# The whole library as one file, with its C interface. That is what is installed.
add_library(ehsx_shared SHARED c.cpp)
list(TRANSFORM EHSX_LAYERS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
target_sources(ehsx_shared PRIVATE ${objects})
target_link_libraries(ehsx_shared PRIVATE ehsx_base "$<LINK_ONLY:${EHSX_LAYERS}>")
target_compile_features(ehsx_shared PUBLIC cxx_std_23)
target_link_options(ehsx_shared PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic-functions)
set_target_properties(ehsx_shared PROPERTIES
  OUTPUT_NAME ehsx EXPORT_NAME ehsx SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(ehsx.py ${EHSX_MODULE_DIR}/ehsx.py COPYONLY)
