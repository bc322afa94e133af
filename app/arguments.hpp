// Parameters that several commands have.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/command.hpp"
#include "ehsx/queue.hpp"
#include "ehsx/reports.hpp"

namespace ehsx::app {

// What to extract, for whom and how.
class OrderArguments {
 public:
  // The first of `modes` is the default.
  std::vector<Parameter> parameters(const std::vector<UpdateMode>& modes);
  // And --max-size and --threads.
  std::vector<Parameter> parameters_with_sizes(const std::vector<UpdateMode>& modes);
  Order order(const Workspace& workspace) const;
  UpdateMode mode() const { return update_mode_named(mode_); }

 private:
  std::vector<std::string> sources_;
  std::string mode_;
  std::string subscriber_ = "default";
  std::vector<std::string> selection_;
  std::vector<std::string> fields_;
  std::string role_;
  std::optional<std::int64_t> max_size_;
  std::optional<std::int64_t> threads_;
};

// What the checker is to try.
struct Trial {
  DataSource source;
  CheckOptions options;
  std::string subscriber;
  std::optional<std::size_t> package;  // whose rows are wanted
};

class CheckArguments {
 public:
  std::vector<Parameter> parameters();
  Trial trial(const Workspace& workspace) const;

 private:
  OrderArguments order_;
  CheckOptions options_;
  std::optional<std::int64_t> records_;
  std::optional<std::int64_t> calls_;
  std::optional<std::int64_t> package_;
};

class ReportArguments {
 public:
  std::vector<Parameter> parameters();
  // An Error if one was given that the report would not heed.
  ReportOptions options(const std::string& report) const;

 private:
  ReportOptions options_;
  std::string year_;
  std::string from_;
  std::string to_;
  std::string by_;
  std::string group_;
  std::string workers_;
  std::string date_;
  std::optional<std::int64_t> depth_;
  std::string as_of_;
};

// Nothing if `text` is empty.
std::optional<Date> date_given(std::string_view option, const std::string& text);

// Rather than a file.
bool names_a_database(const std::string& argument);

// If `url` has one, says that it is not kept.
void warn_of_password(const std::string& url);

// The names between commas, of an option that may be repeated.
std::vector<std::string> names_in(std::string_view option, const std::vector<std::string>& given);

// A date stands for its start or, as an end, for the whole of it. Nothing if `text` is empty.
std::optional<Timestamp> time_of(std::string_view option, const std::string& text, bool is_end);

inline std::vector<Parameter> operator+(std::vector<Parameter> some,
                                        const std::vector<Parameter>& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

}  // namespace ehsx::app
