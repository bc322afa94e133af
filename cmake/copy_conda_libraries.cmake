# At install time: copies what `module`, the Arrow module, needs from its conda environment.
set(own "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@own_dir@")
file(REAL_PATH "@EHSX_CONDA_LIBRARIES@" conda)
file(GET_RUNTIME_DEPENDENCIES MODULES "${module}"
     RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name ${twice_FILENAMES})
  list(APPEND needed ${twice_${name}})
endforeach()
foreach(library ${needed})
  file(REAL_PATH "${library}" real)
  cmake_path(IS_PREFIX conda "${real}" is_from_conda)
  if(is_from_conda)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/@own_dir@/conda" FOLLOW_SYMLINK_CHAIN
         USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
  endif()
endforeach()
foreach(name @EHSX_CONDA_RUNTIME@)
  file(CREATE_LINK conda/${name} "${own}/${name}" SYMBOLIC)
endforeach()
