// The parts of a JSON report, shared by the files that write it.
#pragma once

#include <nlohmann/json.hpp>

#include "campaign/result.hpp"

namespace atomverify {

using OrderedJson = nlohmann::ordered_json;

template <class Range, class Convert>
OrderedJson array_of(const Range& range, Convert convert) {
  OrderedJson array = OrderedJson::array();
  for (const auto& item : range) {
    array.push_back(convert(item));
  }
  return array;
}

OrderedJson entry_json(const Entries& entries, EntryIndex index);
OrderedJson entries_json(const Entries& entries, const EntrySet& entry_set);
OrderedJson finding_json(const Request& request, const Result& result, const Finding& finding);
OrderedJson race_json(const Entries& entries, const DataRace& race);

OrderedJson matrix_json(const Result& result);
OrderedJson probe_json(const Result& result);
OrderedJson bench_json(const Result& result);

}  // namespace atomverify
