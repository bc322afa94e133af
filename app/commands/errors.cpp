// The error stack.
#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/outcomes.hpp"
#include "app/views/warehouse.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

class OnStack : public Command {
 protected:
  Parameter incident() { return {"INCIDENT", &incident_id_, "", "Its incident_id"}; }
  Parameter personal() {
    return {"--personal", &personal_, "F", "Show the values of these personal fields"};
  }
  std::vector<std::string> named_personal() const { return names_in("--personal", personal_); }

  Json faults_json(const std::vector<Fault>& faults) const {
    return array_of(faults,
                    [&](const Fault& fault) { return fault_json(fault, named_personal()); });
  }

  const std::vector<std::string> fault_columns{
      "incident_id:INCIDENT", "request", "source", "node_key:ROW", "field", "value", "reason"};
  std::string incident_id_;
  std::vector<std::string> personal_;
};

class List : public OnStack {
  Description describe() override {
    return {"errors list",
            "Each fault of the held incidents",
            {incident(), personal()},
            {"ehsx errors list"}};
  }

  Exit run(const Context& context) override {
    return print_list(context,
                      faults_json(Warehouse(Workspace(context.folder)).faults(incident_id_)),
                      fault_columns, "nothing is held");
  }
};

class Show : public OnStack {
  Description describe() override {
    return {"errors show",
            "The rows of a held incident",
            {mandatory(incident()), personal()},
            {"ehsx errors show INC-1004"}};
  }

  Exit run(const Context& context) override {
    Warehouse warehouse((Workspace(context.folder)));
    Json json{{"faults", faults_json(warehouse.faults(incident_id_))}, {"rows", Json::object()}};
    for (const auto& [source, rows] : warehouse.held_rows(incident_id_))
      json["rows"][source] = rows_json(rows, named_personal());
    if (context.json) {
      print_json(json);
      return Exit::Done;
    }
    print_table(json["faults"], fault_columns);
    for (const auto& source : json["rows"].items()) {
      print(fmt::format("\n{}\n", source.key()));
      print_rows(source.value());
    }
    return Exit::Done;
  }
};

class Edit : public OnStack {
  Description describe() override {
    return {"errors edit",
            "Change held rows, for the warehouse alone; the edit is recorded",
            {mandatory(incident()),
             mandatory({"FIELD=VALUE", &values_, "", "With no value, NULL"}),
             {"--source", &edit_.source, "NAME",
              "In this DataSource; by default where the field has a fault"},
             at_least(std::numeric_limits<Key>::min(),
                      {"--row", &edit_.node_key, "KEY", "In the row with this node_key"})},
            {"ehsx errors edit INC-1004 location_id=ULM",
             "ehsx errors edit INC-1004 side=left --source DS03 --row 2"}};
  }

  Exit run(const Context& context) override {
    edit_.incident_id = incident_id_;
    edit_.user = login_name();
    for (const std::string& given : values_) {
      const std::size_t sign = given.find('=');
      if (sign == std::string::npos)
        fail(ErrorCode::Usage, "write {} as FIELD=VALUE", shown(given));
      edit_.values.emplace_back(trim(given.substr(0, sign)),
                                sign + 1 == given.size() ? Value() : given.substr(sign + 1));
    }
    const std::vector<Fault> left = Warehouse(Workspace(context.folder)).edit(edit_);
    mark_done();
    return print_list(context, faults_json(left), fault_columns,
                      "no fault is left; load it with: ehsx errors retry");
  }

  RecordEdit edit_;
  std::vector<std::string> values_;
};

class RetryHeld : public Command {
  Description describe() override {
    return {"errors retry",
            "Check held incidents again, and load those that pass as a request of their own",
            {{"INCIDENT", &incident_ids_, "", "By default all"}},
            {"ehsx errors retry"}};
  }

  Exit run(const Context& context) override {
    return tell_load(context, Warehouse(Workspace(context.folder)).retry(incident_ids_),
                     "nothing was loaded");
  }

  std::vector<std::string> incident_ids_;
};

class DropHeld : public Command {
  Description describe() override {
    return {"errors drop",
            "Take incidents off the stack without loading them",
            {mandatory({"INCIDENT", &incident_ids_, "", "Their incident_ids"})},
            {"ehsx errors drop INC-1004"}};
  }

  Exit run(const Context& context) override {
    Warehouse(Workspace(context.folder)).drop(incident_ids_, login_name());
    return print_outcome(context, {{"dropped", incident_ids_}},
                         fmt::format("dropped {}; a change at the source brings one back",
                                     counted(incident_ids_.size(), "incident")));
  }

  std::vector<std::string> incident_ids_;
};

class History : public OnStack {
  Description describe() override {
    return {"errors history",
            "Who edited or dropped what",
            {incident(), personal()},
            {"ehsx errors history"}};
  }

  Exit run(const Context& context) override {
    const auto convert = [&](const Intervention& each) {
      return intervention_json(each, named_personal());
    };
    return print_list(
        context,
        array_of(Warehouse(Workspace(context.folder)).interventions(incident_id_), convert),
        {"time", "user", "action", "incident_id:INCIDENT", "source", "node_key:ROW", "field", "old",
         "new"},
        "nothing was edited or dropped");
  }
};

const Registration<List, Show, Edit, RetryHeld, DropHeld, History> errors_commands;

}  // namespace
}  // namespace ehsx::app
