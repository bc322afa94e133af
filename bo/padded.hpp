// Copying short texts in one fixed step, which a Buffer's slack allows.
#pragma once

#include "ehsx/package.hpp"

namespace ehsx {

// Copies `text` from one Buffer into another, and returns the end of the copy.
inline char* copy_padded(char* out, std::string_view text) {
  if (text.size() <= Buffer::slack) {
    std::memcpy(out, text.data(), Buffer::slack);
  } else {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

}  // namespace ehsx
