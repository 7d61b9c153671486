#include "explore/survey.hpp"

#include <map>

#include "explore/explorer.hpp"

namespace atomverify {
namespace {

/// What the subject's own memory held when it was last seen.
class Recollection {
 public:
  /// Whether each access of the last run found what the one before had left.
  bool follows(const Execution& execution) {
    bool consistent = true;
    for (const Visit& visit : execution.trace()) {
      const Access& access = visit.access;
      if (execution.block().mask_of(access) != 0 || execution.is_on_a_stack(access.address) ||
          access.action == AccessKind::spin) {
        continue;
      }
      const auto known = values_.find({access.address, access.size});
      consistent = consistent && (known == values_.end() || known->second == visit.before);
      std::erase_if(values_, [&](const auto& each) {
        return access.overlaps(each.first.first, each.first.second);
      });
      values_[{access.address, access.size}] = visit.after;
    }
    return consistent;
  }

 private:
  std::map<std::pair<const void*, std::uint32_t>, Bits> values_;
};

bool touches_block(const Execution& execution) {
  return std::ranges::any_of(execution.trace(), [&](const Visit& visit) {
    return execution.block().mask_of(visit.access) != 0;
  });
}

}  // namespace

std::optional<NotCovered> survey(Execution& execution, std::span<const Scenario> scenarios) {
  const EntryIndex entry = scenarios.front().steps.front().entry;
  NotCovered unseen_write = gap_of({Blindness::unannounced_write, entry});
  Chooser chooser;
  bool touched = false;
  for (const Scenario& scenario : scenarios) {
    // The first run may set things up.
    if (execution.run(scenario, {}, chooser) != RunEnd::completed) {
      continue;
    }
    if (execution.blind_spot()) {
      return unseen_write;
    }
    touched = touched || touches_block(execution);
    Recollection recollection;
    execution.run(scenario, {}, chooser);
    const Outcome plain = execution.outcome();
    const bool consistent = recollection.follows(execution);
    execution.run(scenario, {.veiled = true}, chooser);
    if (!consistent || !recollection.follows(execution) || execution.blind_spot()) {
      return unseen_write;
    }
    if (execution.outcome() != plain) {
      return NotCovered{
          Engine::explore,
          {entry},
          "it reads its cell by inline assembly, in a prebuilt library, or as a struct that "
          "g++ passes by value"};
    }
  }
  if (!touched) {
    return NotCovered{Engine::explore, {entry}, "it makes no access to its cell that can be seen"};
  }
  return std::nullopt;
}

}  // namespace atomverify
