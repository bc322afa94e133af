# The program as a later release might be: its model has one more field and one more node.
set(model_file ${PROJECT_SOURCE_DIR}/data/model.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model_file})
file(READ ${model_file} model)
string(REPLACE [[{ name = "organisation" },]] [[{ name = "weather", since = 97 }, { name = "organisation" },]]
       model "${model}")
file(GENERATE OUTPUT next/model.toml CONTENT "${model}
[[node]]
name = 'witness'
parent = 'incident'
source = 'DS99'
since = 97
fields = [{ name = 'statement' }]")
add_executable(ehsx_next)
ehsx_embed(ehsx_next base/embedded.hpp ehsx::embedded_files ${PROJECT_SOURCE_DIR}/data
           model.toml=${CMAKE_CURRENT_BINARY_DIR}/next/model.toml)
target_link_libraries(ehsx_next PRIVATE ehsx_app)
set_target_properties(ehsx_next PROPERTIES OUTPUT_NAME ehsx RUNTIME_OUTPUT_DIRECTORY next)
