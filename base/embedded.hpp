// The files of data/, compiled into the library by cmake/embed.cmake.
#pragma once

#include <map>
#include <string_view>

namespace ehsx {

// From a path below data/, such as "profiles/cer.toml", to the file's content.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace ehsx
