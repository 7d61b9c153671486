#include "report/report.hpp"

#include <fmt/ranges.h>

#include "findings/notation.hpp"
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

/// A finding for whose sake these entries were left out of the search for `fault`.
const Finding* simpler_finding(const Sought& fault, const Entries& entry_set,
                               const Result& result) {
  const bool is_race = fault.kind == FindingKind::not_atomic ||
                       fault.kind == FindingKind::deadlock ||
                       (fault.engine && !descriptor_of(*fault.engine).traits.runs_alone);
  const auto is_part = [&](const Entries& failed) {
    return std::ranges::all_of(failed,
                               [&](const Entry& each) { return has_like(entry_set, each); });
  };
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& each) {
    const bool is_alone = each.witness.threads.size() <= 1;
    return each.id != fault.id && each.kind != FindingKind::requirement &&
           each.kind != FindingKind::weak_order && each.kind != FindingKind::data_race &&
           (is_race || is_alone) && std::ranges::any_of(each.shown_by, is_part);
  });
  return found == result.findings.end() ? nullptr : &*found;
}

std::optional<std::string> why_left_out(const Sought& fault, const Entries& entry_set,
                                        const Result& result) {
  const auto name = [](const Entry& entry) { return entry.operation + " on " + entry.type; };
  for (const Entry& entry : entry_set) {
    if (!has_like(result.entries, entry)) {
      return name(entry) + " was not run";
    }
    const auto is_untested = [&](const Claim& claim) {
      return claim.entry.is_like(entry) &&
             claim.entry.order == (fault.order ? fault.order : entry.order) &&
             claim.state != ClaimState::held;
    };
    if (fault.kind == FindingKind::weak_order && std::ranges::any_of(result.orders, is_untested)) {
      return "the order of " + name(entry) + " was not covered";
    }
    if (result.gap(fault.engine, entry) != nullptr) {
      return name(entry) + " was not covered";
    }
  }
  const Finding* simpler = simpler_finding(fault, entry_set, result);
  if (simpler == nullptr) {
    return std::nullopt;
  }
  return simpler->witness.threads.size() > 1 || simpler->shown_by.front().empty()
             ? "it was left out for " + simpler->id
             : name(simpler->shown_by.front().front()) + " fails on one thread, and was left out";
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
    const std::string on = list_names(types);
    parts.push_back(on == "void" ? operation.name : fmt::format("{} ({})", operation.name, on));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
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
      const std::string on = list_names(types);
      text += fmt::format("  {}:{}: {}{}\n", one_line(place.first), place.second, operation.name,
                          on == "void" ? "" : " on " + on);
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

std::optional<std::string> why_untested(const Sought& fault, const Result& result) {
  if (result.verdict == Verdict::unavailable || result.verdict == Verdict::error) {
    return result.verdict == Verdict::error ? "the run ended in an error"
                                            : "the backend was unavailable";
  }
  if (!result.replays.empty()) {
    return std::ranges::count(result.replays, fault.id, &Replay::id) > 0
               ? std::optional<std::string>()
               : "its witness was not replayed";
  }
  if (!fault.cases.empty() && std::ranges::none_of(result.cases, [&](const CaseVerdict& each) {
        return fault.cases.contains(each.case_);
      })) {
    return fmt::format("case {} was not run", list_names(fault.cases, " or "));
  }
  if (fault.kind == FindingKind::requirement &&
      std::ranges::none_of(result.required, [&](Requirement each) {
        return each.policy == fault.policy.value_or(each.policy);
      })) {
    return "the run had no such --require";
  }
  std::optional<std::string> reason;
  for (const Entries& entry_set : fault.entry_sets) {
    reason = why_left_out(fault, entry_set, result);
    if (!reason) {
      break;
    }
  }
  if (!reason && fault.engine && !result.uses(*fault.engine)) {
    return fmt::format("the {} engine, which found it, was not run", name_of(*fault.engine));
  }
  if (!reason && result.memory_model() < fault.memory_model) {
    return fmt::format("it takes a stale read of the memory model {}", name_of(fault.memory_model));
  }
  return reason;
}

}  // namespace doc
}  // namespace atomverify
