# Writes OUTPUT, a C++ file in which FUNCTION, as HEADER declares it, gives each of FILES by its path
# below ROOT. A file from elsewhere is written NAME=PATH.
cmake_minimum_required(VERSION 4.4)
set(entries "")
list(REMOVE_ITEM FILES "")
foreach(file IN LISTS FILES)
  if(file MATCHES "^([a-z.]+)=(.*)$")
    set(name "${CMAKE_MATCH_1}")
    set(file "${CMAKE_MATCH_2}")
  else()
    file(RELATIVE_PATH name "${ROOT}" "${file}")
  endif()
  file(READ "${file}" content)
  string(APPEND entries "      {\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

const std::map<std::string_view, std::string_view>& ${FUNCTION}() {
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
")
