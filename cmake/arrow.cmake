# Builds the module for the formats arrow and parquet, if Apache Arrow is found. Only Arrow is
# looked for in EHSX_ARROW_PREFIX; the rest stays the system's.
set(EHSX_ARROW_PREFIX "" CACHE PATH "A conda environment or other prefix that has Apache Arrow")
option(EHSX_ARROW "Use Apache Arrow if it is found" ON)

if(EHSX_ARROW)
  find_path(ARROW_INCLUDE_DIR parquet/arrow/writer.h HINTS ${EHSX_ARROW_PREFIX}/include)
  find_library(ARROW_LIBRARY arrow HINTS ${EHSX_ARROW_PREFIX}/lib)
  find_library(PARQUET_LIBRARY parquet HINTS ${EHSX_ARROW_PREFIX}/lib)
endif()
if(NOT (EHSX_ARROW AND ARROW_INCLUDE_DIR AND ARROW_LIBRARY AND PARQUET_LIBRARY))
  message(STATUS "Building without Apache Arrow: the formats arrow and parquet are off")
  return()
endif()

add_library(ehsx_arrow MODULE formats/arrow_module/module.cpp)
target_include_directories(ehsx_arrow PRIVATE include ${EHSX_FOLDERS}/formats)
target_include_directories(ehsx_arrow SYSTEM PRIVATE ${ARROW_INCLUDE_DIR})
target_link_libraries(ehsx_arrow PRIVATE ${ARROW_LIBRARY} ${PARQUET_LIBRARY})
set_target_properties(ehsx_arrow PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${EHSX_MODULE_DIR})
add_dependencies(ehsx_formats ehsx_arrow)

# Conda's Arrow needs conda's newer C++ runtime and OpenSSL, and a process can have only one of
# each. So they stand beside the module, where programs look first, also for their libraries' needs.
cmake_path(GET ARROW_LIBRARY PARENT_PATH arrow_libraries)
if(EXISTS ${arrow_libraries}/../conda-meta)
  set(EHSX_CONDA_LIBRARIES ${arrow_libraries})
  set(EHSX_CONDA_RUNTIME libstdc++.so.6 libgcc_s.so.1 libcrypto.so.3 libssl.so.3)
  file(MAKE_DIRECTORY ${EHSX_MODULE_DIR})
  foreach(name ${EHSX_CONDA_RUNTIME})
    file(CREATE_LINK ${arrow_libraries}/${name} ${EHSX_MODULE_DIR}/${name} SYMBOLIC)
  endforeach()
endif()
