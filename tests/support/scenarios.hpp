// Short ways to write entries, scenarios and outcomes.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "model/contract.hpp"

namespace atomverify::testing {

using enum Operation;
using enum ValueType;

inline Entry entry(Operation operation, ValueType type, Form form = Form::old_value) {
  return {operation,     type,
          form,          std::string(name_of(type)),
          "adapter.cpp", static_cast<int>(operation) + 1};
}

/// Every operation on every type, in every form that an adapter can give it.
inline Entries every_entry() {
  Entries entries;
  for (const ValueType type : all_of<ValueType>()) {
    for (const Operation operation : all_of<Operation>()) {
      for (const Form form : all_of<Form>()) {
        const bool possible = (is_cas(operation) || !reveals_swap(form)) &&
                              (operation != load || form == Form::old_value);
        if (possible && has_meaning(operation, type)) {
          entries.push_back(entry(operation, type, form));
        }
      }
    }
  }
  return entries;
}

inline EntrySet every_index_of(const Entries& entries) {
  EntrySet all(entries.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

struct ScriptedCall {
  int thread;
  Operation operation;
  ValueType type;
  Operands operands = {};
  Form form = Form::old_value;
  int offset = 0;
};

/// A scenario, with an entry for each different call.
struct Script {
  Script(Bits initial, const std::vector<ScriptedCall>& calls) : scenario{initial, {}} {
    for (const ScriptedCall& call : calls) {
      const auto known = std::ranges::find_if(entries, [&](const Entry& each) {
        return each.operation == call.operation && each.type == call.type && each.form == call.form;
      });
      const auto index = static_cast<EntryIndex>(known - entries.begin());
      if (known == entries.end()) {
        entries.push_back(entry(call.operation, call.type, call.form));
      }
      scenario.steps.push_back(step_of(entries, index, call.thread, call.offset));
      scenario.steps.back().operands = call.operands;
    }
  }

  Entries entries;
  Scenario scenario;
};

}  // namespace atomverify::testing
