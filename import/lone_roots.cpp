#include "import/lone_roots.hpp"

#include "base/fail.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

// The statement takes all of a draft's values as its arguments, so `?1` is the first field.
std::string comparison_of(const Node& root, std::vector<const Field*> fields) {
  fields.push_back(&source_field());
  const auto is_same = [](const Field* field) {
    return fmt::format("{} IS NOT DISTINCT FROM ?{}", sql_name(field->name), field->index + 1);
  };
  // It also names the last argument, since SQLite refuses more arguments than a statement has.
  return fmt::format(
      "SELECT root_key, {}, CAST(?{} AS text) IS NULL FROM incident WHERE incident_id = ?{}",
      join(fields, " AND ", is_same), root.fields.size(), incident_id_field().index + 1);
}

}  // namespace

// New rows come in runs, and so do known ones. Whichever the last was is tried first.
LoneRoots::Result LoneRoots::take(Draft& root) {
  std::optional<Result> result = last_was_new_ ? add(root) : compare(root);
  if (!result) result = last_was_new_ ? compare(root) : add(root);
  last_was_new_ = result.value().kind == Result::Kind::Added;
  return *result;
}

std::optional<LoneRoots::Result> LoneRoots::add(Draft& root) {
  bulk_.before_insert();
  const auto root_key = store_of(transaction_).insert_root(*root.rule->node, root.values);
  return root_key ? std::optional(Result{Result::Kind::Added, *root_key}) : std::nullopt;
}

std::optional<LoneRoots::Result> LoneRoots::compare(const Draft& root) {
  if (std::exchange(fields_, root.fields) != root.fields)
    compare_ = comparison_of(*root.rule->node, *root.fields);
  Query found = store_of(transaction_).sql().query_borrowing(compare_, root.values);
  if (!found.next()) return std::nullopt;
  return Result{found.integer(1) != 0 ? Result::Kind::Same : Result::Kind::Differs,
                found.integer(0)};
}

}  // namespace ehsx
