# What `cmake --install` and `cpack` give. The component "arrow" is the Arrow module.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ehsx)
set(own_dir ${CMAKE_INSTALL_LIBDIR}/ehsx)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ehsx)
file(RELATIVE_PATH own_dir_from_bin /${CMAKE_INSTALL_BINDIR} /${own_dir})
set_target_properties(ehsx PROPERTIES INSTALL_RPATH $ORIGIN/${own_dir_from_bin})
set_target_properties(ehsx_shared PROPERTIES INSTALL_RPATH $ORIGIN/ehsx)
set_target_properties(ehsx_python PROPERTIES INSTALL_RPATH $ORIGIN/..)

install(TARGETS ehsx)
install(TARGETS ehsx_shared EXPORT ehsx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ehsx TYPE INCLUDE)
install(EXPORT ehsx NAMESPACE ehsx:: FILE ehsxConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ehsxConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ehsxConfigVersion.cmake DESTINATION ${package_dir})
# The Python package stands in `folder`, and finds the program beside itself.
function(ehsx_install_python folder)
  install(DIRECTORY bindings/python/ehsx/ DESTINATION ${folder} ${ARGN} PATTERN __pycache__ EXCLUDE)
  install(TARGETS ehsx_python DESTINATION ${folder} ${ARGN})
endfunction()
ehsx_install_python(${own_dir}/ehsx)
file(RELATIVE_PATH program_from_python /${own_dir}/ehsx /${CMAKE_INSTALL_BINDIR}/ehsx)
file(CREATE_LINK ${program_from_python} ${PROJECT_BINARY_DIR}/lib/program-link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/lib/program-link RENAME ehsx DESTINATION ${own_dir}/ehsx)
ehsx_install_python(ehsx COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS ehsx DESTINATION ehsx COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
# With all that the manual links to.
install(DIRECTORY docs data examples TYPE DOC)
install(FILES tests/install/CMakeLists.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/install)

set(completion ${PROJECT_BINARY_DIR}/completion.bash)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:ehsx>\" completion bash
                              OUTPUT_FILE \"${completion}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${completion} RENAME ehsx DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_COMPONENTS_ALL ehsx)
if(EHSX_CONDA_LIBRARIES)
  # An Arrow from conda is installed with all that it needs from there. It stays out of the Debian
  # package, since Debian's updates would not reach those copies.
  set_target_properties(ehsx_arrow PROPERTIES INSTALL_RPATH $ORIGIN/conda)
  install(TARGETS ehsx_arrow DESTINATION ${own_dir} COMPONENT arrow)
  configure_file(cmake/copy_conda_libraries.cmake copy_conda_libraries.cmake @ONLY)
  install(CODE "set(module \"$<TARGET_FILE:ehsx_arrow>\")" COMPONENT arrow)
  install(SCRIPT ${PROJECT_BINARY_DIR}/copy_conda_libraries.cmake COMPONENT arrow)
  target_link_options(ehsx_shared INTERFACE
                      "$<INSTALL_INTERFACE:LINKER:--disable-new-dtags,-rpath,$<INSTALL_PREFIX>/${own_dir}>")
elseif(TARGET ehsx_arrow)
  install(TARGETS ehsx_arrow DESTINATION ${own_dir})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "The ehsx project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or read at run time, and so is not found by looking at the files.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libexpat1, libodbc2, libpq5, libxlsxwriter4, libzip4, tzdata")
set(CPACK_PACKAGE_DESCRIPTION "Whole incidents and only what changed, from SQLite or PostgreSQL.")
include(CPack)
