// From a file's text to typed values, by the conventions that the file itself shows.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string_view>

#include "base/message.hpp"
#include "import/layout.hpp"
#include "import/spellings.hpp"

namespace date {
class time_zone;
}

namespace ehsx {

// An unknown word or time zone is an Error.
void check_spelling(const Spelling& spelling);

// A value that can be read only one way is read that way. Whether 01/02/2024 begins with its day,
// and whether 1.234 has decimals, is settled by the values that can be read only one way, together
// with the profile, as docs/importing.md sets out. If they do not settle it, the value is refused.
class CellReader {
 public:
  static constexpr std::size_t no_cell = Binding::absent;

  CellReader(const Sheet& sheet, const Spelling& option, const Spelling& profile);

  // Makes `cell` count as proof for the others.
  void expect(std::size_t cell, Type type);

  // `text` stood in `cell`, or in no_cell if it was computed. An Error says what is wrong with it,
  // without the place or the text. An instant that a clock change makes unclear is NULL.
  Value read(std::string_view text, Type type, std::size_t cell);
  // The same for a value that has a type already, since it is from a typed cell or from SQL.
  Value convert(const Value& value, Type type) const;

 private:
  enum class Side { Unknown, First, Second };

  // How many values can be read only the first way, and only the second.
  using Proofs = std::array<std::size_t, 2>;

  // Dates have one of these, and numbers another.
  struct Convention {
    Side option;
    Side profile;
    Message question;
    std::map<std::size_t, Proofs> cells;  // those that hold such values
    bool counted = false;

    Side settle(std::size_t cell, Side stated, Side usual) const;
  };

  template <class T>
  std::optional<T> choose(Convention& convention, std::size_t cell,
                          Readings<T> (*read)(std::string_view), std::string_view text, Side stated,
                          Side usual);
  std::optional<DateTime> date_of(std::string_view text, std::size_t cell);
  std::optional<Value> number_of(std::string_view text, Type type, std::size_t cell);
  Date day_of(const DateTime& given) const;
  Value instant_of(const DateTime& local) const;

  const Sheet& sheet_;
  Convention dates_;
  Convention numbers_;
  const date::time_zone* zone_ = nullptr;
};

}  // namespace ehsx
