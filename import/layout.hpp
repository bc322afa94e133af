// Which profile an import's files have, and where its columns stand in them.
#pragma once

#include "import/profile.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {

// A file as one part of a profile sees it.
struct Binding {
  static constexpr auto absent = static_cast<std::size_t>(-1);
  static constexpr auto sheet_name = absent - 1;  // where @sheet stands
  static constexpr auto sheet_year = absent - 2;  // and @year

  Part part;  // without the rules and mappings whose optional columns are absent
  Sheet sheet;
  std::vector<std::size_t> cells;    // where each of the part's columns stands, or absent
  std::vector<std::string> missing;  // the absent ones that are not optional

  bool shares_file = false;  // with another part, as when there is a row for each child

  std::size_t found() const;
};

struct Layout {
  const Model* model;
  Profile profile;
  std::vector<Binding> bindings;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// Chooses the profile if the options do not, and gives each file to the parts that it fits.
Layout find_layout(const Model& model, std::vector<Input> inputs, const ImportOptions& options);
Layout layout_by(Profile profile, const Model& model, const std::vector<Input>& inputs,
                 const ImportOptions& options);

}  // namespace ehsx
