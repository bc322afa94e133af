// Each column is three zstd frames: its NULL flags, its values and its text. Offsets into the text
// and whole numbers are stored as the difference to the row before, which is mostly small.
#include "queue/unit_codec.hpp"

#include <zstd.h>

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

constexpr int level = 1;

template <class T>
std::span<T> items_of(char* bytes, std::size_t size) {
  return {reinterpret_cast<T*>(bytes), size / sizeof(T)};
}

// Calls `change` with the values of a column of `type`, if they are stored as differences.
template <class Change>
void with_differences(Type type, char* values, std::size_t size, Change change) {
  if (type == Type::Text) change(items_of<std::uint32_t>(values, size));
  if (type == Type::Integer) change(items_of<std::uint64_t>(values, size));
}

class Packer {
 public:
  std::string pack(const Package& package) {
    out_.truncate(0);
    for (const Column& column : package.columns()) {
      add_frame(column.valid().view());
      const std::string_view values = column.values().view();
      scratch_.truncate(0);
      char* const copy = scratch_.extend(values.size());
      std::ranges::copy(values, copy);
      with_differences(column.type(), copy, values.size(), [](auto items) {
        std::adjacent_difference(items.begin(), items.end(), items.begin());
      });
      add_frame(scratch_.view());
      add_frame(column.text().view());
    }
    return std::string(out_.view());
  }

 private:
  void add_frame(std::string_view bytes) {
    const std::size_t start = out_.size();
    const std::size_t room = ZSTD_compressBound(bytes.size());
    const std::size_t size = ZSTD_compressCCtx(context_.get(), out_.extend(room), room,
                                               bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) fail(ErrorCode::Io, "zstd: {}", ZSTD_getErrorName(size));
    out_.truncate(start + size);
  }

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  Buffer scratch_;
  Buffer out_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  bool read(Column& column, std::size_t rows) {
    const bool is_text = column.type() == Type::Text;
    const std::size_t size = (is_text ? rows + 1 : rows) * column.width();
    Buffer valid;
    Buffer values;
    Buffer text;
    if (read_frame(valid, rows) == nullptr || !are_flags(valid)) return false;
    char* const stored = read_frame(values, size);
    if (stored == nullptr || (column.type() == Type::Boolean && !are_flags(values))) return false;
    with_differences(column.type(), stored, size, [](auto items) {
      std::partial_sum(items.begin(), items.end(), items.begin());
    });
    const auto offsets = items_of<std::uint32_t>(stored, is_text ? size : 0);
    if (is_text && (offsets.front() != 0 || !std::ranges::is_sorted(offsets))) return false;
    if (read_frame(text, is_text ? offsets.back() : 0) == nullptr) return false;
    column = Column(column.type(), std::move(valid), std::move(values), std::move(text));
    return are_in_range(column);
  }

  bool at_end() const { return rest_.empty(); }

 private:
  static bool are_flags(const Buffer& buffer) {
    const std::string_view bytes = buffer.view();
    return (std::reduce(bytes.begin(), bytes.end(), 0, std::bit_or<>()) & ~1) == 0;
  }

  // format_value() relies on dates and amounts being in range.
  static bool are_in_range(const Column& column) {
    return with_type(column.type(), [&]<class T>(std::type_identity<T>) {
      if constexpr (std::is_same_v<T, Date> || std::is_same_v<T, Timestamp> ||
                    std::is_same_v<T, Decimal>) {
        T lowest{};
        T highest{};
        for (std::size_t row = 0; row < column.size(); ++row) {
          lowest = std::min(lowest, column.get<T>(row));
          highest = std::max(highest, column.get<T>(row));
        }
        return is_in_range(lowest) && is_in_range(highest);
      }
      return true;
    });
  }

  // Returns where its bytes are, or null unless the next frame has exactly `capacity` of them.
  char* read_frame(Buffer& into, std::size_t capacity) {
    const std::size_t frame_size = ZSTD_findFrameCompressedSize(rest_.data(), rest_.size());
    if (ZSTD_isError(frame_size) != 0 ||
        ZSTD_getFrameContentSize(rest_.data(), frame_size) != capacity) {
      return nullptr;
    }
    char* const bytes = into.extend(capacity);
    const std::size_t made =
        ZSTD_decompressDCtx(context_.get(), bytes, capacity, rest_.data(), frame_size);
    rest_.remove_prefix(frame_size);
    return made == capacity ? bytes : nullptr;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string_view rest_;
};

}  // namespace

std::size_t raw_size(const Package& package) {
  std::size_t size = 0;
  for (const Column& column : package.columns()) {
    size += column.valid().size() + column.values().size() + column.text().size();
  }
  return size;
}

std::string pack(const Package& package) { return Packer().pack(package); }

std::optional<Package> unpack(std::string_view bytes, std::shared_ptr<const Structure> structure,
                              std::size_t rows) {
  Package package(std::move(structure));
  Unpacker unpacker(bytes);
  for (Column& column : package.columns()) {
    if (!unpacker.read(column, rows)) return std::nullopt;
  }
  // Package::is_deletion() counts on one letter a row.
  const bool has_modes = package.columns()[Package::record_mode].text().size() == rows;
  return unpacker.at_end() && has_modes ? std::optional(std::move(package)) : std::nullopt;
}

}  // namespace ehsx
