#include "report/untested.hpp"

#include <fmt/format.h>

#include "findings/wording.hpp"

namespace atomverify::doc {
namespace {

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
  const auto name = [](const Entry& entry) { return grouped_entries_text({entry}); };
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

}  // namespace atomverify::doc
