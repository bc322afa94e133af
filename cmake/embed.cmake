# Writes OUTPUT, a C++ file that holds each of FILES, named by its path below ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name "${ROOT}" "${file}")
  file(READ "${file}" content)
  string(APPEND entries "      {\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"bo/embedded.hpp\"

const std::map<std::string_view, std::string_view>& ehsx::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
${entries}  };
  return files;
}
")
