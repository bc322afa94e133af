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

# The Python package, with the library once more. native/confined.hpp says why it needs its own SQLite.
find_library(SQLITE_ARCHIVE libsqlite3.a REQUIRED)
set(EHSX_PYTHON_DIR ${EHSX_MODULE_DIR}/ehsx)
file(GLOB sources CONFIGURE_DEPENDS python/native/*.cpp)
add_library(ehsx_python MODULE ${sources})
ehsx_expose(ehsx_python bindings)
target_link_libraries(ehsx_python PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${SQLITE_ARCHIVE}>" ehsx_base
                                          "$<LINK_ONLY:${EHSX_LAYERS}>")
target_link_options(ehsx_python PRIVATE LINKER:--exclude-libs,ALL,--as-needed)
target_compile_options(ehsx_python PRIVATE -fvisibility=hidden $<$<CONFIG:Release>:-O1>)
set_target_properties(ehsx_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${EHSX_PYTHON_DIR})
add_dependencies(ehsx_shared ehsx_python)

file(MAKE_DIRECTORY ${EHSX_PYTHON_DIR})
file(GLOB modules CONFIGURE_DEPENDS python/ehsx/*)
foreach(file ${modules} ${PROJECT_BINARY_DIR}/ehsx)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${EHSX_PYTHON_DIR}/${name} SYMBOLIC)
endforeach()
