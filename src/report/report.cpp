#include "report/report.hpp"

#include <fmt/ranges.h>

#include "findings/wording.hpp"
#include "report/causes.hpp"

namespace atomverify {

Verdict worse(Verdict left, Verdict right) {
  for (const Verdict verdict :
       {Verdict::violation, Verdict::error, Verdict::unavailable, Verdict::inconclusive}) {
    if (left == verdict || right == verdict) {
      return verdict;
    }
  }
  return Verdict::pass;
}

namespace doc {
namespace {

template <Named Enum>
Label label_of(const std::string& name) {
  const auto built_in = named<Enum>(name);
  return {built_in ? static_cast<std::size_t>(*built_in) : Naming<Enum>::names.size(), name};
}

/// Nothing for a fence, which has no type.
std::string types_text(const std::set<Label>& types, std::string_view before,
                       std::string_view after = "") {
  const std::string names = list_names(types);
  return names == "void" ? "" : fmt::format("{}{}{}", before, names, after);
}

std::map<std::set<Label>, std::set<Label>> operations_by_types(const Entries& entries) {
  std::map<std::set<Label>, std::set<Label>> operations;
  for (const auto& [operation, types] : types_by_operation(entries)) {
    operations[types].insert(operation);
  }
  return operations;
}

}  // namespace

bool has_like(const Entries& entries, const Entry& entry) {
  return std::ranges::any_of(entries, [&](const Entry& each) { return each.is_like(entry); });
}

std::map<Label, std::set<Label>> types_by_operation(const Entries& entries) {
  std::map<Label, std::set<Label>> types;
  for (const Entry& entry : entries) {
    types[label_of<Operation>(entry.operation)].insert(label_of<ValueType>(entry.type));
  }
  return types;
}

std::string entries_text(const Entries& entries) {
  Texts parts;
  for (const auto& [operation, types] : types_by_operation(entries)) {
    parts.push_back(operation.name + types_text(types, " (", ")"));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string grouped_entries_text(const Entries& entries) {
  std::set<std::string> parts;
  for (const auto& [types, operations] : operations_by_types(entries)) {
    parts.insert(list_names(operations) + types_text(types, " on "));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

Texts operations_with_types(const Entries& entries) {
  Texts parts;
  for (const auto& [types, operations] : operations_by_types(entries)) {
    parts.push_back(list_names(operations) + types_text(types, " (", ")"));
  }
  return parts;
}

std::string places_text(const std::vector<Entries>& entry_sets) {
  std::map<std::pair<std::string, int>, Entries> places;
  for (const Entries& entry_set : entry_sets) {
    for (const Entry& entry : entry_set) {
      places[{entry.file, entry.line}].push_back(entry);
    }
  }
  std::string text;
  for (const auto& [place, entries] : places) {
    for (const auto& [operation, types] : types_by_operation(entries)) {
      text += fmt::format("  {}:{}: {}{}\n", one_line(place.first), place.second, operation.name,
                          types_text(types, " on "));
    }
  }
  return text;
}

std::string Result::title() const {
  return fmt::format("{} on {}", one_line(subject), name_of(backend));
}

const NotCovered* Result::gap(std::optional<Engine> engine, const Entry& entry) const {
  const auto found = std::ranges::find_if(not_covered, [&](const NotCovered& each) {
    return !each.of_order && (!each.engine.one || each.engine.one == engine) &&
           (each.entries.empty() || has_like(each.entries, entry));
  });
  return found == not_covered.end() ? nullptr : &*found;
}

EvidenceRows Result::count_rows() const {
  const auto with_cells = std::ranges::count_if(
      entries, [](const Entry& each) { return each.user_operation || each.operation != "fence"; });
  Counts counts{evidence,
                {},
                static_cast<std::size_t>(with_cells),
                all_races().size(),
                verdict == Verdict::violation};
  for (const CaseVerdict& each : cases) {
    if (each.pairs) {
      counts.pairs[each.case_] = *each.pairs;
    }
  }
  EvidenceRows rows;
  for (const Engine engine : in_turn(all_of<Engine>())) {
    if (has_evidence(evidence, engine)) {
      std::ranges::move(descriptor_of(engine).rows(counts), std::back_inserter(rows));
    }
  }
  std::ranges::move(order_rows(), std::back_inserter(rows));
  return rows;
}

void Result::sum_up() {
  const auto leader = leader_of(engines);
  meaning = leader && verdict == Verdict::pass
                ? descriptor_of(*leader).meaning_of_pass(!findings.empty(), backend)
                : "";
  causes = causes_of(*this);
}

}  // namespace doc
}  // namespace atomverify
