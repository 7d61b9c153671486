#include "campaign/expected.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>

namespace atomverify {
namespace {

using Names = std::vector<std::string>;

/// An empty list admits every name.
bool admits(const Names& list, std::string_view name) {
  return list.empty() || std::ranges::any_of(list, [&](const std::string& each) {
           return boost::iequals(each, name);
         });
}

bool admits_all(const Names& list, const Names& names) {
  return list.empty() ||
         (!names.empty() &&
          std::ranges::all_of(names, [&](const std::string& name) { return admits(list, name); }));
}

Names split_at(const std::string& text, char separator) {
  Names parts;
  return boost::split(parts, text, [&](char letter) { return letter == separator; });
}

bool was_looked_for(const Expectation& expected, const Request& request, const Result& result) {
  const Names parts = split_at(expected.id, ':');
  const Names operations = split_at(parts.at(1), '+');
  const Case needed = join(operations.size() > 1 ? Case::operations_mixed : Case::nothing_mixed,
                           parts.back() == "mixed-types" ? Case::types_mixed : Case::nothing_mixed);
  bool engine_ran = result.uses(Engine::sequential) &&
                    (result.uses(Engine::stress) || parts[0] == name_of(FindingKind::wrong_result));
  if (parts[0] == name_of(FindingKind::not_atomic)) {
    engine_ran = result.stress || result.explore;
  } else if (parts[0] == name_of(FindingKind::deadlock)) {
    engine_ran = result.explore.has_value();
  } else if (parts[0] == name_of(FindingKind::data_race)) {
    engine_ran = request.fail_on_race;
  } else if (parts[0] == name_of(FindingKind::requirement)) {
    engine_ran = !request.requirements.empty();
  }
  return engine_ran && admits(expected.backends, name_of(result.backend)) &&
         implies(strongest(request.cases), needed) && admits_all(request.operations, operations) &&
         admits_all(request.types, expected.types);
}

}  // namespace

void mark_expected(const Request& request, Result& result) {
  const Entries& entries = result.description.entries;
  for (Finding& finding : result.findings) {
    for (const Expectation& expected : request.expectations) {
      const auto is_covered = [&](const EntrySet& entry_set) {
        return std::ranges::all_of(entry_set, [&](EntryIndex each) {
          return admits(expected.types, type_label(entries[each]).name);
        });
      };
      if (expected.id == finding.id && admits(expected.backends, name_of(result.backend)) &&
          std::ranges::all_of(finding.entry_sets, is_covered)) {
        finding.expected = expected.reason;
      }
    }
  }
}

std::vector<Expectation> gone_expectations(const Request& request, const Result& result) {
  std::vector<Expectation> gone;
  if (!result.error && result.reasons.empty()) {
    std::ranges::copy_if(request.expectations, std::back_inserter(gone),
                         [&](const Expectation& expected) {
                           return std::ranges::find(result.findings, expected.id, &Finding::id) ==
                                      result.findings.end() &&
                                  was_looked_for(expected, request, result);
                         });
  }
  return gone;
}

}  // namespace atomverify
