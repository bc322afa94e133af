#include "import/problems.hpp"

#include <csv.h>
#include <fcntl.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_problems = 100'000;
constexpr std::size_t max_shown = 20;
constexpr std::string_view header = "\ufefffile,line,column,value,problem,incident_id\r\n";

// The file is for a spreadsheet, which would run a cell that begins like a formula.
std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(cell.data(), cell.size(), text.data(), text.size());
  return cell;
}

// The first of the problems that differ only in their place, and how many others there are.
struct RepeatedProblem {
  const Problem* first;
  std::size_t others = 0;
};

std::vector<RepeatedProblem> once_for_each_value(const std::vector<Problem>& problems) {
  std::vector<RepeatedProblem> distinct;
  std::map<std::array<std::string_view, 3>, std::size_t> indexes;
  for (const Problem& each : problems) {
    const std::size_t index =
        each.value
            ? indexes.try_emplace({each.column, *each.value, each.cause.text}, distinct.size())
                  .first->second
            : distinct.size();
    if (index == distinct.size()) {
      distinct.push_back({&each});
    } else {
      ++distinct[index].others;
    }
  }
  return distinct;
}

}  // namespace

std::string Problem::message() const {
  if (column.empty()) return fmt::format("{}: {}", sheet->file_and_line(line), cause);
  return fmt::format("{}, {}: {} {}", sheet->file_and_line(line), column,
                     value ? shown(*value) : "the value", cause);
}

void Problems::add(Problem problem) {
  // A row with a column for each month would have its fault twelve times.
  const auto place_and_cause = [](const Problem& each) {
    return std::tie(each.sheet, each.line, each.column, each.value, each.cause.text);
  };
  if (!all_.empty() && place_and_cause(all_.back()) == place_and_cause(problem)) return;
  all_.push_back(std::move(problem));
  if (all_.size() > max_problems) refuse("That is too many to go on; is it the right profile?");
}

std::size_t Problems::rows() const {
  std::set<std::pair<std::string, std::size_t>> places;
  for (const Problem& problem : all_) places.emplace(problem.sheet->path, problem.line);
  return places.size();
}

std::set<std::string> Problems::incident_ids() const {
  return {std::from_range, std::views::transform(all_, &Problem::incident_id)};
}

bool Problems::has_nameless_row(const Sheet& sheet) const {
  return std::ranges::any_of(all_, [&](const Problem& each) {
    return each.sheet == &sheet && (each.incident_id.empty() || each.id_in_doubt);
  });
}

void Problems::require_replaceable(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return;
  std::string start(header.size(), '\0');
  if (File(file, O_RDONLY).read(start) == 0 || start == header) return;
  fail(ErrorCode::Usage, "the rejects would overwrite {}; name another file", file.string());
}

void Problems::sort() {
  std::ranges::stable_sort(
      all_, {}, [](const Problem& each) { return std::tie(each.sheet->path, each.line); });
}

void Problems::refuse(const Message& remedy) {
  sort();
  Message list;
  const std::vector<RepeatedProblem> distinct = once_for_each_value(all_);
  for (const auto& [problem, others] : distinct | std::views::take(max_shown)) {
    list += "  " + problem->message() +
            (others == 0 ? "" : fmt::format(" (also in {})", counted(others, "other row"))) + '\n';
    list.add_remedies_of(problem->cause);
  }
  if (distinct.size() > max_shown)
    list += fmt::format("  and {} more\n", distinct.size() - max_shown);
  for (const std::string_view advice :
       std::set(std::from_range, std::views::transform(all_, &Problem::advice))) {
    if (!advice.empty()) list += fmt::format("{}\n", advice);
  }
  fail(ErrorCode::BadInput, "nothing was imported, because of {}:\n{}{}",
       counted(rows(), "bad row"), list, remedy);
}

void Problems::write(const std::filesystem::path& file) {
  sort();
  std::string text = std::string(header);
  for (const Problem& each : all_) {
    const std::array cells{each.sheet->path.string(), std::to_string(each.line), each.column,
                           each.value.value_or(""),   each.cause.text,           each.incident_id};
    text += join(cells, ",", csv_cell) + "\r\n";
  }
  replace_file(file, [&](const File& out) { out.write(text); });
}

}  // namespace ehsx
