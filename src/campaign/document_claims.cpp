// Weighs what the engines told of each claimed order, and words what is missing.

#include <fmt/ranges.h>

#include "campaign/document.hpp"
#include "findings/wording.hpp"

namespace atomverify {
namespace {

/// What all engines told of one entry.
struct Told {
  Guarantees held, unpaired;
  std::vector<Engine> engines;
  std::vector<std::string> obstacles;
  std::uint64_t tests = 0;
  bool anything = false;
};

Told told_of(const Result& result, EntryIndex entry) {
  const Guarantees required = required_of(result.description.entries.at(entry));
  Told told;
  for (const ClaimEvidence& each : result.claims) {
    if (each.entry != entry) {
      continue;
    }
    told.anything = true;
    told.held.insert(each.held.begin(), each.held.end());
    told.unpaired.insert(each.unpaired.begin(), each.unpaired.end());
    told.tests += each.tests;
    if (std::ranges::find_first_of(each.held, required) != each.held.end() &&
        std::ranges::count(told.engines, each.engine) == 0) {
      told.engines.push_back(each.engine);
    }
    if (!each.obstacle.empty() && std::ranges::count(told.obstacles, each.obstacle) == 0) {
      told.obstacles.push_back(each.obstacle);
    }
  }
  return told;
}

/// What the adapter would have to list as well.
std::string partners_for(const Entry& entry, const Guarantees& unpaired) {
  const std::string_view of_type = entry.is_fence() ? "" : " of its type";
  std::vector<std::string> wanted;
  if (unpaired.contains(Guarantee::release)) {
    wanted.push_back(fmt::format("an acquire load{}", of_type));
  }
  if (unpaired.contains(Guarantee::acquire)) {
    wanted.push_back(fmt::format("a release store{}", of_type));
  }
  if (unpaired.contains(Guarantee::seq_cst)) {
    wanted = {fmt::format("a seq_cst {}{}", entry.operation == Operation::load ? "store" : "load",
                          of_type)};
  }
  return in_words(wanted);
}

std::string why_not_held(const Result& result, const Entry& entry, const Told& told) {
  if (!told.anything) {
    const bool can_test = std::ranges::any_of(result.engines, [](Engine each) {
      return each == Engine::explore || each == Engine::stress;
    });
    return can_test ? "no engine got to its tests" : "that takes explore or stress, on two threads";
  }
  std::vector<std::string> reasons = told.obstacles;
  Guarantees accounted_for = told.held;
  accounted_for.insert(told.unpaired.begin(), told.unpaired.end());
  if (std::ranges::includes(accounted_for, required_of(entry))) {
    reasons.clear();
  }
  if (!told.unpaired.empty()) {
    reasons.push_back("the adapter has nothing to pair it with, such as " +
                      partners_for(entry, told.unpaired));
  }
  return fmt::format("{}", fmt::join(reasons, "; "));
}

bool is_blamed(const Result& result, EntryIndex entry) {
  return std::ranges::any_of(result.witnesses, [&](const Witness& each) {
    return each.kind == FindingKind::weak_order && std::ranges::count(blamed_in(each), entry) > 0;
  });
}

/// Gives the claim its state, and returns what was not covered of it.
std::string weigh_claim(const Result& result, EntryIndex index, const Told& told,
                        doc::Claim& claim) {
  const Entry& entry = result.description.entries.at(index);
  const Guarantees required = required_of(entry);
  claim.engines = told.engines;
  if (is_blamed(result, index)) {
    claim.state = ClaimState::broken;
    claim.engines.clear();
    return "";
  }
  claim.state = std::ranges::includes(told.held, required) ? ClaimState::held
                : told.engines.empty()                     ? ClaimState::not_covered
                                                           : ClaimState::partly_held;
  if (claim.state != ClaimState::not_covered) {
    claim.keeps = order_from(entry, told.held);
  }
  return claim.state == ClaimState::held ? "" : why_not_held(result, entry, told);
}

/// The same for a probe.
std::string weigh_answer(const Result& result, const Entry& entry, const Told& told,
                         doc::Claim& claim) {
  claim.state = ClaimState::not_covered;
  if (!told.anything) {
    return result.backend->explorable ? "it could not be explored"
                                      : "orders take a backend that can be explored, such as ptx";
  }
  if (!told.obstacles.empty()) {
    return told.obstacles.front();
  }
  const MemoryOrder kept = order_from(entry, told.held);
  claim.state = ClaimState::probed;
  claim.keeps = kept;
  claim.relaxed_if_unchanged = guarantees_of(entry, kept).contains(Guarantee::acquire_unchanged) &&
                               !told.held.contains(Guarantee::acquire_unchanged) &&
                               !told.unpaired.contains(Guarantee::acquire_unchanged);
  Guarantees untold = told.unpaired;
  untold.erase(Guarantee::acquire_unchanged);
  untold.erase(Guarantee::relay);
  return untold.empty() ? "" : "no outcome of its calls would tell " + list_names(untold, " or ");
}

}  // namespace

void add_claims(const Request& request, const Result& result, doc::Result& described) {
  const Entries& entries = result.description.entries;
  const bool is_probe = request.action == Action::probe;
  std::map<std::string, doc::Entries> gaps;
  for (const EntryIndex index : result.selected) {
    if (!is_probe && (entries[index].order == MemoryOrder::relaxed ||
                      !request.shard.value_or(Shard{}).owns({index, index}))) {
      continue;
    }
    const Told told = told_of(result, index);
    doc::Claim& claim = described.orders.emplace_back(
        doc::Claim{.entry = describe_entry(entries, index), .tests = told.tests});
    if (const std::string why = is_probe ? weigh_answer(result, entries[index], told, claim)
                                         : weigh_claim(result, index, told, claim);
        !why.empty()) {
      gaps[why].push_back(claim.entry);
    }
  }
  for (const auto& [why, members] : gaps) {
    described.not_covered.push_back({{}, members, why, true});
  }
}

doc::Texts unpaired_claims_text(const Result& result) {
  const Entries& entries = result.description.entries;
  std::map<std::string, EntrySet> by_remedy;
  for (const EntryIndex index : result.unpaired_claims()) {
    by_remedy[partners_for(entries[index], required_of(entries[index]))].push_back(index);
  }
  return each_of(by_remedy, [&](const auto& each) {
    return fmt::format("Nothing can test the claim of {}. List {}, or drop the claim.",
                       doc::claims_text(describe_entries(entries, each.second)), each.first);
  });
}

}  // namespace atomverify
