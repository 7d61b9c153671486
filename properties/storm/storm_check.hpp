// The judge of storms. It may miss what the exact oracle would find, and never objects to more.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "storm/storm.hpp"
#include "storm/storm_proof.hpp"

namespace atomverify {

/// Whether a call's reply tells which value it replaced, if it replaced one.
bool is_traceable(Operation operation, Form form);

/// Whether any order of such calls gives one final value.
bool commutes(Operation operation);

/// For storms from `draw_storm`, whose values leave platforms no freedom. Takes near-linear time.
std::optional<StormProof> check_storm(const Storm& storm, const StormOutcome& outcome);

/// How often the calls of each entry changed the cell. A call that did not is no evidence.
class WriteCounts {
 public:
  void add(const Step& step, bool wrote) {
    if (step.operation != Operation::load) {
      ++counts_[step.entry].calls;
      counts_[step.entry].writes += wrote ? 1 : 0;
    }
  }

  [[nodiscard]] bool each_wrote_once_in(std::size_t calls) const {
    return std::ranges::all_of(
        counts_, [&](const auto& each) { return each.second.writes * calls >= each.second.calls; });
  }

 private:
  struct Count {
    std::size_t calls = 0;
    std::size_t writes = 0;
  };
  std::map<EntryIndex, Count> counts_;
};

/// Whether each entry whose replies tell of it changed the cell in one call of 64.
bool kept_writing(const Storm& storm, const StormOutcome& outcome);

}  // namespace atomverify
