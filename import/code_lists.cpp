#include "import/code_lists.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/words.hpp"

namespace ehsx {

CodeLists::CodeLists(Connection& store) {
  for (Query row = store.query("SELECT DISTINCT list, code FROM code_text"); row.next();) {
    codes_.emplace(std::pair(std::string(row.text(0)), loose_name(row.text(1))), row.text(1));
  }
}

std::optional<std::string> CodeLists::find(const std::string& list, const std::string& text) const {
  const auto [first, last] = codes_.equal_range({list, loose_name(text)});
  if (first == last) {
    const std::string meant = code_meant_by(list, text);
    return codes_.contains({list, loose_name(meant)}) && !meant.empty() ? find(list, meant)
                                                                        : std::nullopt;
  }
  const bool is_exact =
      std::any_of(first, last, [&](const auto& each) { return each.second == text; });
  return is_exact ? text : first->second;
}

std::vector<std::string> CodeLists::of(const std::string& list) const {
  std::vector<std::string> found;
  for (const auto& [key, code] : codes_) {
    if (key.first == list) found.push_back(code);
  }
  return found;
}

}  // namespace ehsx
