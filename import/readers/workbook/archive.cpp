#include "import/readers/workbook/archive.hpp"

#include <expat.h>
#include <zip.h>

#include <charconv>
#include <cstring>

#include "base/fail.hpp"
#include "base/library.hpp"

#define ZIP(name) EHSX_LOADED(libzip, name)
#define EXPAT(name) EHSX_LOADED(libexpat, name)

namespace ehsx {
namespace {

constexpr Library libzip{"libzip.so.4", "libzip4", "reading a workbook"};
constexpr Library libexpat{"libexpat.so.1", "libexpat1", "reading a workbook"};

constexpr int xml_block_size = 256 << 10;
constexpr std::size_t max_xml_depth = 100;
constexpr std::size_t max_bytes_between_tags = 32 << 20;
// Real sheets unpack to at most about 50 times their size.
constexpr std::size_t max_packing_ratio = 500;
constexpr std::size_t size_that_may_have_any_ratio = 32 << 20;

std::string_view without_prefix(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

// Exceptions must not cross Expat's frames.
struct XmlParse {
  const Archive& archive;
  XmlVisitor& visitor;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{EXPAT(XML_ParserCreate)(nullptr),
                                                                 EXPAT(XML_ParserFree)};
  std::size_t depth = 0;
  std::size_t bytes_since_a_tag = 0;
  std::exception_ptr failure;

  template <class Step>
  static void step(void* self, Step take) {
    auto& parse = *static_cast<XmlParse*>(self);
    try {
      if (!parse.failure) take(parse);
    } catch (...) {
      parse.failure = std::current_exception();
      EXPAT(XML_StopParser)(parse.parser.get(), XML_FALSE);
    }
  }

  static void begin(void* self, const char* name, const char** attributes) {
    step(self, [&](XmlParse& parse) {
      if (++parse.depth > max_xml_depth)
        parse.archive.fail_as_damaged("its XML is nested too deeply");
      parse.bytes_since_a_tag = 0;
      parse.visitor.begin({without_prefix(name), attributes});
    });
  }
  static void end(void* self, const char* name) {
    step(self, [&](XmlParse& parse) {
      --parse.depth;
      parse.visitor.end(without_prefix(name));
    });
  }
  static void text(void* self, const char* start, int size) {
    step(self,
         [&](XmlParse& parse) { parse.visitor.text({start, static_cast<std::size_t>(size)}); });
  }
  static void entity(void* self, const char* /*name*/, int /*is_parameter*/, const char* /*value*/,
                     int /*size*/, const char* /*base*/, const char* /*system*/, const char* /*id*/,
                     const char* /*notation*/) {
    step(self,
         [](XmlParse& parse) { parse.archive.fail_as_damaged("its XML declares an entity"); });
  }
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** each = attributes; *each != nullptr; each += 2) {
    if (without_prefix(*each) == attribute) return each[1];
  }
  return {};
}

bool XmlElement::has(std::string_view attribute, std::string_view value) const {
  for (const char** each = attributes; *each != nullptr; each += 2) {
    if (without_prefix(*each) == attribute && each[1] == value) return true;
  }
  return false;
}

std::size_t XmlElement::number(std::string_view attribute, std::size_t otherwise) const {
  const std::string_view digits = (*this)[attribute];
  std::uint32_t found = 0;
  return std::from_chars(digits.begin(), digits.end(), found).ec == std::errc() ? found : otherwise;
}

Archive::Archive(std::filesystem::path file)
    : file_(std::move(file)),
      zip_(ZIP(zip_open)(file_.c_str(), ZIP_RDONLY, nullptr), ZIP(zip_discard)) {
  if (!zip_) fail_as_damaged("it is no whole ZIP archive");
}

void Archive::fail_as_damaged(std::string_view cause) const {
  fail(ErrorCode::BadInput, "{} is not a workbook that can be read: {}. Save it again as .xlsx",
       file_.string(), cause);
}

bool Archive::has(const std::string& part) const {
  return ZIP(zip_name_locate)(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Archive::read(const std::string& part, std::size_t max_bytes, XmlVisitor& visitor) const {
  zip_stat_t sizes{};
  if (ZIP(zip_stat)(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &sizes) != 0)
    fail_as_damaged("it lacks " + shown(part));
  max_bytes = std::min(
      max_bytes, std::max(size_that_may_have_any_ratio, file_size(file_) * max_packing_ratio));
  if (sizes.size > max_bytes) {
    fail(ErrorCode::LimitReached, "{}: {} unpacks to {} MiB, and the limit is {} MiB",
         file_.string(), shown(part), grouped(sizes.size >> 20), grouped(max_bytes >> 20));
  }
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
      ZIP(zip_fopen_index)(zip_.get(), sizes.index, 0), ZIP(zip_fclose));
  if (!stream) fail_as_damaged(ZIP(zip_strerror)(zip_.get()));

  XmlParse parse{*this, visitor};
  XML_Parser parser = parse.parser.get();
  EXPAT(XML_SetUserData)(parser, &parse);
  EXPAT(XML_SetElementHandler)(parser, XmlParse::begin, XmlParse::end);
  EXPAT(XML_SetCharacterDataHandler)(parser, XmlParse::text);
  EXPAT(XML_SetEntityDeclHandler)(parser, XmlParse::entity);
  for (std::size_t total = 0, size = 1; size > 0;) {
    throw_if_interrupted();
    void* const block = EXPAT(XML_GetBuffer)(parser, xml_block_size);
    if (block == nullptr) throw std::bad_alloc();
    const zip_int64_t count = ZIP(zip_fread)(stream.get(), block, xml_block_size);
    if (count < 0) fail_as_damaged(ZIP(zip_file_strerror)(stream.get()));
    size = static_cast<std::size_t>(count);
    total += size;
    parse.bytes_since_a_tag += size;
    if (total > sizes.size) fail_as_damaged(shown(part) + " is longer than the archive says");
    if (parse.bytes_since_a_tag > max_bytes_between_tags)
      fail_as_damaged("a text in it is over 32 MiB");
    if (EXPAT(XML_ParseBuffer)(parser, static_cast<int>(size), size == 0 ? 1 : 0) == XML_STATUS_OK)
      continue;
    if (parse.failure) std::rethrow_exception(parse.failure);
    fail_as_damaged(fmt::format("{}: {}", shown(part),
                                EXPAT(XML_ErrorString)(EXPAT(XML_GetErrorCode)(parser))));
  }
}

}  // namespace ehsx
