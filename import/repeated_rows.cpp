#include "import/repeated_rows.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

using Drafts = std::vector<Draft>;
// The children that each row of the file gives one parent.
using Lines = std::vector<Drafts>;

std::uint64_t digest_with(const Draft& draft, std::uint64_t digest) {
  digest = hash_of(draft.rule->node->name, digest);
  for (const Value& value : draft.values)
    digest = hash_of(to_string(value), digest + value.index());
  for (const Draft& child : draft.children) digest = digest_with(child, digest);
  return digest;
}

template <class Test>
std::uint64_t digest_where(const Drafts& drafts, Test counts) {
  std::uint64_t digest = 0;
  for (const Draft& draft : drafts) {
    if (counts(draft)) digest = digest_with(draft, digest);
  }
  return digest;
}

bool is_person(const Draft& draft) { return draft.rule->node->name == "person"; }

// What tells which row a draft is: its key, or a person's name. Empty if nothing does.
std::vector<Value> identity_of(const Draft& draft) {
  if (!is_null(draft.values[node_key_index])) return {draft.values[node_key_index]};
  std::vector identity(std::from_range,
                       std::views::transform(draft.rule->key, [&](const Field* field) {
                         return draft.values[field->index];
                       }));

  if (identity.empty() && is_person(draft))
    identity.push_back(draft.values[draft.rule->node->field("name").index]);
  return std::ranges::all_of(identity, is_null) ? std::vector<Value>() : identity;
}

// An empty cell agrees with anything, since exports often fill only the first of the rows.
const Field* first_difference(const Draft& one, const Draft& other) {
  for (const Field& field : one.rule->node->fields) {
    const Value& a = one.values[field.index];
    const Value& b = other.values[field.index];
    if (a != b && !is_null(a) && !is_null(b)) return &field;
  }
  return nullptr;
}

// A draft, and the rows of the file that repeat it.
struct Repeated {
  Draft draft;
  Lines lines;

  explicit Repeated(Draft first) : draft(std::move(first)) {
    lines.push_back(std::exchange(draft.children, {}));
  }

  void take(Draft again) {
    for (std::size_t i = 0; i < draft.values.size(); ++i) {
      if (is_null(draft.values[i])) draft.values[i] = std::move(again.values[i]);
    }
    lines.push_back(std::move(again.children));
  }
};

class RowMerger {
 public:
  explicit RowMerger(Mapped& mapped) : mapped_(mapped) {}

  void run() {
    std::optional<Repeated> root;
    Drafts with_identity;
    Drafts others;
    for (Draft& draft : std::exchange(mapped_.rows, {})) {
      if (!draft.rule->node->is_root()) {
        (may_repeat(draft) ? with_identity : others).push_back(std::move(draft));
      } else if (!root) {
        root.emplace(std::move(draft));
      } else if (const Field* field = first_difference(root->draft, draft)) {
        mapped_.problems.push_back(
            draft.problem(mapped_.incident_id,
                          fmt::format("has another {} in line {}", field->name, root->draft.line)));
      } else {
        root->take(std::move(draft));
      }
    }
    if (root) mapped_.rows.push_back(merged(*std::move(root), false));
    add_identified(std::move(with_identity), mapped_.rows);
    std::ranges::move(others, std::back_inserter(mapped_.rows));
  }

 private:
  // In a file of children each row is one, unless it has children of its own or shares the file.
  static bool may_repeat(const Draft& draft) {
    return !identity_of(draft).empty() && (draft.shares_row || !draft.rule->children.empty());
  }

  Draft merged(Repeated parent, bool is_identified) {
    Lines& lines = parent.lines;
    std::set<std::uint64_t> distinct;
    const auto is_known = [](const Draft& each) {
      return is_person(each) && !identity_of(each).empty();
    };
    // Rows of one person that differ only in columns that nothing maps are one.
    std::erase_if(lines, [&](const Drafts& line) {
      return !distinct.insert(digest_where(line, [](const Draft&) { return true; })).second &&
             (is_identified || std::ranges::any_of(line, is_known));
    });
    if (lines.size() == 1) {
      parent.draft.children = std::move(lines[0]);
    } else {
      for (const Rule& rule : parent.draft.rule->children)
        add_children(rule, lines, distinct.size() == 1, parent.draft.children);
    }
    return std::move(parent.draft);
  }

  void add_children(const Rule& rule, const Lines& lines, bool are_all_alike, Drafts& children) {
    Drafts with_identity;
    for (const Drafts& line : lines) {
      std::ranges::copy_if(line, std::back_inserter(with_identity), [&](const Draft& each) {
        return each.rule == &rule && !identity_of(each).empty();
      });
    }
    add_identified(std::move(with_identity), children);
    add_anonymous(rule, lines, are_all_alike, children);
  }

  void add_identified(Drafts drafts, Drafts& result) {
    std::vector<Repeated> rows;
    std::map<std::pair<const Rule*, std::vector<Value>>, std::size_t> latest;
    for (Draft& draft : drafts) {
      const auto [entry, is_new] = latest.try_emplace({draft.rule, identity_of(draft)});
      Repeated* const earlier = is_new ? nullptr : &rows[entry->second];
      const Field* const field = is_new ? nullptr : first_difference(earlier->draft, draft);
      if (!is_new && field == nullptr && earlier->draft.line != draft.line) {
        earlier->take(std::move(draft));
        continue;
      }
      if (field != nullptr && is_person(draft) && !field->personal) {
        warn(draft, fmt::format("has this person with another {} in line {}, so they count as two",
                                field->name, earlier->draft.line));
      }
      entry->second = rows.size();
      rows.emplace_back(std::move(draft));
    }
    for (Repeated& row : rows) result.push_back(merged(std::move(row), true));
  }

  // Take "hand, 5 days" and "knee, 5 days". The absence is there twice only because the body parts
  // differ, so it is one. In general, the rows are grouped by all else that they say, and a draft
  // counts as often as any one group has it.
  void add_anonymous(const Rule& rule, const Lines& lines, bool are_all_alike, Drafts& result) {
    const auto is_own = [&](const Draft& each) {
      return each.rule == &rule && identity_of(each).empty();
    };
    const auto is_other = [&](const Draft& each) { return each.rule != &rule; };
    std::vector<const Drafts*> with_any;
    std::set<std::uint64_t> lists;
    std::map<std::uint64_t, std::multiset<std::uint64_t>> groups;
    for (const Drafts& line : lines) {
      if (std::ranges::none_of(line, is_own)) continue;
      with_any.push_back(&line);
      lists.insert(digest_where(line, is_own));
      auto& group = groups[digest_where(line, is_other)];
      for (const Draft& each : line | std::views::filter(is_own))
        group.insert(digest_with(each, 0));
    }
    if (with_any.empty()) return;
    // Where the rows differ in nothing that is mapped, each stands for a person if it has one.
    const bool is_repeated =
        are_all_alike ? rule.node->name != "person" && std::ranges::any_of(*with_any[0], is_person)
                      : groups.size() > 1;
    const std::size_t taken = is_repeated && lists.size() == 1 ? 1 : with_any.size();
    std::map<std::uint64_t, std::size_t> wanted;
    for (const auto& [context, group] : groups) {
      for (auto each = group.begin(); each != group.end(); each = group.upper_bound(*each))
        wanted[*each] = std::max(wanted[*each], group.count(*each));
    }
    // Of 100 for Ann, 100 for Bob and 50 for Cy, each is that person's own.
    const bool has_amount = std::ranges::contains(
        rule.mappings, Type::Decimal, [](const Mapping& each) { return each.field->type; });
    const bool takes_all =
        has_amount &&
        std::ranges::any_of(
            groups, [&](const auto& group) { return group.second != groups.begin()->second; }) &&
        lists.size() > 1;
    for (const Drafts* line : std::span(with_any).first(taken)) {
      for (const Draft& each : *line | std::views::filter(is_own)) {
        std::size_t& left = wanted[digest_with(each, 0)];
        if (left == 0 && !takes_all) continue;
        left -= std::min<std::size_t>(left, 1);
        result.push_back(each);
      }
    }
    if (has_amount && is_repeated && !takes_all)
      warn(result.back(),
           fmt::format("has this {} in several rows; it counts once", rule.node->name));
  }

  void warn(const Draft& draft, const Message& cause) {
    mapped_.warnings.push_back(draft.problem(mapped_.incident_id, cause).message());
  }

  Mapped& mapped_;
};

}  // namespace

void merge_repeated_rows(Mapped& mapped) {
  if (mapped.rows.size() > 1) RowMerger(mapped).run();
}

}  // namespace ehsx
