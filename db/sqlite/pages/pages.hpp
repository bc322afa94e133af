// The pages of a SQLite database, as one read transaction sees them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "db/sqlite/connection.hpp"

namespace ehsx {

using PageNumber = std::uint32_t;  // from 1

// One thread at a time.
class Pages {
 public:
  struct Shape {
    std::string file;  // for messages
    std::size_t page_size = 0;
    std::size_t usable_size = 0;  // without the bytes that are reserved at each page's end
    PageNumber count = 0;
  };

  explicit Pages(Shape shape) : shape_(std::move(shape)) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  virtual ~Pages() = default;

  const Shape& shape() const { return shape_; }
  // Copies them to `out`, end to end. The caller has checked that the database has them.
  virtual void read(std::span<const PageNumber> numbers, char* out) = 0;

 private:
  Shape shape_;
};

bool has_open_wal(SqliteConnection& database);

// Which commit is the newest. SQLite keeps this in the header of the WAL's index.
struct WalMark {
  // Nothing if that cannot be told, as when `database` is read without locks.
  static std::optional<WalMark> of(SqliteConnection& database);

  bool operator==(const WalMark&) const = default;

  bool has_wal = false;
  std::array<std::uint32_t, 12> header{};
};

// Pages for each of `connections`, which must outlive them and stay in their transactions. All
// began to read after `before` was taken. The result is empty if a commit has come since, since it
// is then unknown what they see.
std::vector<std::unique_ptr<Pages>> pages_of(std::span<SqliteConnection* const> connections,
                                             const WalMark& before);

}  // namespace ehsx
