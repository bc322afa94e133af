#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "ehsx/arrow.hpp"

namespace ehsx {
namespace {

// What an ArrowSchema or ArrowArray points to. A consumer may move a child out and release it
// later, so each has a holder of its own.
template <class Struct, class Data>
struct Holder {
  Data data;
  std::vector<Struct> children;
  std::vector<Struct*> pointers;

  ~Holder() {
    for (Struct& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static Struct own(std::unique_ptr<Holder> holder, Struct made) {
    for (Struct& child : holder->children) holder->pointers.push_back(&child);
    made.n_children = std::ssize(holder->children);
    made.children = holder->pointers.data();
    made.release = [](Struct* self) {
      delete static_cast<Holder*>(self->private_data);
      self->release = nullptr;
    };
    made.private_data = holder.release();
    return made;
  }
};

using SchemaHolder = Holder<ArrowSchema, std::string>;

struct Buffers {
  std::shared_ptr<const Package> package;
  Buffer valid_bits;
  Buffer value_bits;
  std::array<const void*, 3> starts{};
};
using ArrayHolder = Holder<ArrowArray, Buffers>;

const char* format_of(Type type) {
  constexpr std::array formats{"u", "l", "g", "d:34,4", "b", "tdD", "tsu:UTC"};
  static_assert(Decimal::whole_digits + Decimal::scale == 34 && Decimal::scale == 4);
  return formats.at(static_cast<std::size_t>(type));
}

// From bytes that are 0 or 1. The multiplication gathers eight of them into the top byte.
const void* pack_bits(const Buffer& flags, Buffer& bits) {
  const std::size_t whole = flags.size() / 8;
  char* const out = bits.extend(whole + 1);
  for (std::size_t i = 0; i < whole; ++i) {
    out[i] = static_cast<char>(flags.at<std::uint64_t>(i) * 0x0102040810204080U >> 56);
  }
  unsigned rest = 0;
  for (std::size_t i = flags.size(); i-- > whole * 8;) rest = rest << 1 | flags.at<std::uint8_t>(i);
  out[whole] = static_cast<char>(rest);
  return out;
}

ArrowArray array_of(const std::shared_ptr<const Package>& package, const Column& column) {
  auto holder = std::make_unique<ArrayHolder>();
  Buffers& buffers = holder->data;
  buffers.package = package;
  const std::int64_t nulls = std::ranges::count(column.valid().view(), '\0');
  buffers.starts = {nulls == 0 ? nullptr : pack_bits(column.valid(), buffers.valid_bits),
                    column.type() == Type::Boolean ? pack_bits(column.values(), buffers.value_bits)
                                                   : column.values().data(),
                    column.text().data()};
  return ArrayHolder::own(std::move(holder), {.length = static_cast<std::int64_t>(column.size()),
                                              .null_count = nulls,
                                              .n_buffers = column.type() == Type::Text ? 3 : 2,
                                              .buffers = buffers.starts.data()});
}

struct Stream {
  std::function<std::optional<Package>()> next;
  Structure structure;
  std::string error;

  static Stream& of(ArrowArrayStream* self) { return *static_cast<Stream*>(self->private_data); }

  template <class Call>
  int guarded(Call call) noexcept {
    try {
      call();
      return 0;
    } catch (const std::exception& cause) {
      error = cause.what();
      return EIO;
    }
  }
};

}  // namespace

ArrowSchema arrow_schema(const Structure& structure) {
  auto all = std::make_unique<SchemaHolder>();
  for (const Field& field : structure) {
    auto holder = std::make_unique<SchemaHolder>();
    const char* const name = (holder->data = field.name).c_str();
    const bool nullable = !field.required;
    all->children.push_back(
        SchemaHolder::own(std::move(holder), {.format = format_of(field.type),
                                              .name = name,
                                              .flags = nullable ? ARROW_FLAG_NULLABLE : 0}));
  }
  return SchemaHolder::own(std::move(all), {.format = "+s", .name = ""});
}

ArrowArray arrow_array(Package package) {
  const auto shared = std::make_shared<const Package>(std::move(package));
  auto all = std::make_unique<ArrayHolder>();
  for (const Column& column : shared->columns()) all->children.push_back(array_of(shared, column));
  const void** const no_nulls = all->data.starts.data();
  return ArrayHolder::own(
      std::move(all),
      {.length = static_cast<std::int64_t>(shared->size()), .n_buffers = 1, .buffers = no_nulls});
}

ArrowArrayStream arrow_stream(std::shared_ptr<IncidentExtractor> extractor, DataSource source) {
  Structure structure = extractor->structure(source);
  return arrow_stream(std::move(structure), [own = std::move(extractor), of = std::move(source)] {
    return own->extract(of);
  });
}

ArrowArrayStream arrow_stream(Structure structure, std::function<std::optional<Package>()> next) {
  return {.get_schema =
              [](ArrowArrayStream* self, ArrowSchema* out) {
                Stream& stream = Stream::of(self);
                return stream.guarded([&] { *out = arrow_schema(stream.structure); });
              },
          .get_next =
              [](ArrowArrayStream* self, ArrowArray* out) {
                Stream& stream = Stream::of(self);
                return stream.guarded([&] {
                  auto package = stream.next();
                  *out = package ? arrow_array(*std::move(package)) : ArrowArray{};
                });
              },
          .get_last_error = [](ArrowArrayStream* self) { return Stream::of(self).error.c_str(); },
          .release =
              [](ArrowArrayStream* self) {
                delete &Stream::of(self);
                self->release = nullptr;
              },
          .private_data = new Stream{std::move(next), std::move(structure)}};
}

}  // namespace ehsx
