// From a file's text to typed values, by the conventions that the file itself shows.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/sheet.hpp"
#include "import/spellings.hpp"

namespace date {
class time_zone;
}

namespace ehsx {

// Whether 01/02/2024 begins with its day, and whether 1.234 has decimals, is settled by the first
// of these that says: the user's option, the other values in its column, the profile, the file's
// other columns. If none does, the value is refused.
class CellReader {
 public:
  static constexpr std::size_t no_cell = Binding::absent;

  CellReader(const Sheet& sheet, const Spelling& option, const Spelling& profile);

  // Makes `cell` count as proof for the others.
  void expect(std::size_t cell, Type type);

  // `text` stood in `cell`, or in no_cell if it was computed. An Error says what is wrong with it,
  // without the place or the text. An instant that a clock change makes unclear is NULL.
  Value read(std::string_view text, Type type, std::size_t cell);

 private:
  enum class Side { Unknown, First, Second };

  struct Evidence {
    bool expected = false;
    bool searched = false;
    bool relied_on = false;
    bool reported = false;
    std::array<bool, 2> proven{};

    Side side() const;
  };

  // Dates have one of these, and numbers another.
  struct Convention {
    Side option;
    Side profile;
    Side usual;  // with this separator between cells
    std::string_view question;
    std::vector<Evidence> cells;  // the last is for no_cell
  };

  template <class T>
  std::optional<T> choose(Convention& convention, std::size_t cell,
                          Readings<T> (*read)(std::string_view), std::string_view text);
  template <class T>
  void search(Convention& convention, std::size_t cell, Readings<T> (*read)(std::string_view));
  std::optional<Value> number_of(std::string_view text, Type type, std::size_t cell);
  Value instant_of(const DateTime& local) const;

  const Sheet& sheet_;
  Convention dates_;
  Convention numbers_;
  const date::time_zone* zone_ = nullptr;
};

}  // namespace ehsx
