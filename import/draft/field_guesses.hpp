// Which column holds which field, by the columns' names and by their values.
#pragma once

#include <map>

#include "ehsx/model.hpp"
#include "import/draft/sample.hpp"

namespace ehsx {

// A field, or what a profile has besides them: class, days_away and the like.
struct DraftTarget {
  std::string node;
  std::string name;
  Type type = Type::Text;
  std::string list;  // of codes, or "class"
  const Field* field = nullptr;

  std::string path() const { return node + '.' + name; }
};

struct FieldGuess {
  DraftTarget target;
  const SampledColumn* column;
  std::vector<const SampledColumn*> rivals;  // other columns that are named alike
};

// How well the column's name fits the words at a path of data/words.toml, or `more`. It is above
// 100 for a whole name, and 0 for none.
int name_score(const SampledColumn& column, const std::string& path,
               const std::vector<std::string>& more = {});
// Null if no name fits at all.
const SampledColumn* best_named(const SampledColumns& columns, const std::string& path);

// In the order of the model. A row of `table` is one of `nodes[0]`, and may have columns of the
// other nodes. The columns that are `taken` are left out.
std::vector<FieldGuess> guess_fields(const Sample& sample, const std::string& table,
                                     const std::vector<const Node*>& nodes,
                                     const std::set<const SampledColumn*>& taken);

// Its values that say no more than "recordable".
std::vector<std::string> words_for_recordable(const SampledColumn& classes);

// Whether `column` has only a few words, and each of its filled rows says if it is recordable.
bool is_settled_by_recordable(const SampledColumn& column, const std::vector<FieldGuess>& guesses);

// The column for "person.name" or another path; null if there is none.
const SampledColumn* column_for(const std::vector<FieldGuess>& guesses, std::string_view path);

}  // namespace ehsx
