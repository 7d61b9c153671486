#include "campaign/result.hpp"

namespace atomverify {
namespace {

/// The reason of the expectation that covers the whole finding.
std::optional<std::string> excuse_for(const Finding& finding, const Result& result,
                                      const Request& request) {
  const auto expected = std::ranges::find(request.expectations, finding.id, &doc::Expectation::id);
  if (expected == request.expectations.end() || !expected->admits(result.backend)) {
    return std::nullopt;
  }
  for (const EntrySet& entry_set : finding.entry_sets) {
    for (const Label& type : labels_of(result.description.entries, entry_set, type_label)) {
      if (!expected->admits_type(type.name)) {
        return std::nullopt;
      }
    }
  }
  return expected->reason;
}

void take_in_sighting(Result& result) {
  FaultIndex known(result.description.entries);
  for (const Witness& witness : result.witnesses) {
    known.add(entries_in(witness.scenario));
  }
  if (result.sighting && !known.settles(entries_in(result.sighting->scenario))) {
    result.witnesses.push_back(*result.sighting);
  }
}

Verdict verdict_on(const Result& result, Case contract) {
  if (std::ranges::any_of(result.findings, [&](const Finding& each) {
        return !each.expected && implies(contract, each.weakest);
      })) {
    return Verdict::violation;
  }
  if (result.error) {
    return Verdict::error;
  }
  return result.was_cut_short() || !result.engines_short_of(contract).empty() ||
                 !result.unpaired_claims().empty()
             ? Verdict::inconclusive
             : Verdict::pass;
}

}  // namespace

bool Result::was_cut_short() const {
  return interrupted || !timeouts.empty() || out_of_time ||
         std::ranges::any_of(not_covered, [](const NotCovered& gap) { return !gap.engine; });
}

EntrySet Result::unpaired_claims() const {
  std::set<EntryIndex> unpaired;
  for (const ClaimEvidence& each : claims) {
    if (!each.unpaired.empty() &&
        each.unpaired == required_of(description.entries.at(each.entry))) {
      unpaired.insert(each.entry);
    }
  }
  return {unpaired.begin(), unpaired.end()};
}

std::vector<Engine> Result::engines_short_of(Case contract) const {
  std::vector<Engine> lacking = engines;
  std::erase_if(lacking, [&](Engine engine) {
    const EngineDescriptor& descriptor = descriptor_of(engine);
    const bool can_race = description.platform.parallel || !descriptor.traits.needs_parallelism;
    return (engine != leader_of(engines) && !descriptor.traits.always_binds) ||
           (can_race && descriptor.suffices(*this, contract));
  });
  return lacking;
}

void conclude(Result& result, const Request& request) {
  if (result.unavailable) {
    result.verdict = Verdict::unavailable;
    return;
  }
  take_in_sighting(result);
  result.findings =
      group_into_findings(result.description.entries, result.witnesses, request.tolerance);
  for (Finding& finding : result.findings) {
    finding.expected = excuse_for(finding, result, request);
  }
  Verdict verdict = result.error             ? Verdict::error
                    : result.was_cut_short() ? Verdict::inconclusive
                                             : Verdict::pass;
  for (const Case contract : request.cases) {
    result.cases.push_back({contract, verdict_on(result, contract)});
    verdict = worse(verdict, result.cases.back().verdict);
  }
  for (const ReplayVerdict& replay : result.replays) {
    verdict = worse(verdict, replay.verdict);
  }
  const bool has_no_case_to_break = request.cases.empty() && !result.findings.empty();
  result.verdict = has_no_case_to_break ? Verdict::violation : verdict;
}

}  // namespace atomverify
