// The XML files in a workbook, which is a ZIP archive. libzip and Expat read them as a stream.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace ehsx {

// Names have no prefix, since programs differ in which they choose for a namespace.
struct XmlElement {
  std::string_view name;
  const char** attributes;

  // Empty if it has none of that name.
  std::string_view operator[](std::string_view attribute) const;
  std::size_t number(std::string_view attribute, std::size_t otherwise) const;
  // Whether any attribute of that name has that value.
  bool has(std::string_view attribute, std::string_view value) const;
};

class XmlVisitor {
 public:
  virtual ~XmlVisitor() = default;
  virtual void begin(const XmlElement& element) = 0;
  virtual void end(std::string_view /*name*/) {}
  // An element's text may come in several parts.
  virtual void text(std::string_view /*part*/) {}
};

class Archive {
 public:
  explicit Archive(std::filesystem::path file);

  const std::filesystem::path& file() const { return file_; }
  bool has(const std::string& part) const;
  // A part that unpacks to more than `max_bytes` is refused before it is read.
  void read(const std::string& part, std::size_t max_bytes, XmlVisitor& visitor) const;
  [[noreturn]] void fail_as_damaged(std::string_view cause) const;

 private:
  std::filesystem::path file_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace ehsx
