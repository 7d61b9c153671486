// Changes one value of a scenario until the two sides of one of the subject's comparisons meet.
//
// It knows nothing of how a side derives from the value, and learns by trying. First it tries what
// is right if the side is the value itself, or that plus or xor something. Then it descends, bit by
// bit, on three measures of the gap between the sides: the bits that differ, which suits masks,
// shifts and swapped bytes; the lowest bit that differs, which suits products; and the distance,
// which suits quotients and any monotonic function of a float.
#pragma once

#include <functional>
#include <span>

#include "explore/feedback.hpp"
#include "model/scenario.hpp"

namespace atomverify {

/// Runs a scenario, and gives its comparisons, which last until the next call. None if it may not
/// be run.
using Observe = std::function<std::span<const Comparison>(const Scenario&)>;

/// One value of a scenario.
struct ScenarioValue {
  ValueType type{};
  /// Unless it is an operand: where it lies in the initial block.
  Cell cell;
  /// Whether a CAS that expects it goes on doing so.
  bool stays_expected = false;
  std::size_t step = 0;
  Bits Operands::* operand = nullptr;

  [[nodiscard]] Bits in(const Scenario& scenario) const;
  [[nodiscard]] Scenario changed(Scenario scenario, Bits value) const;
};

/// Empty if some step takes only drawn values.
std::vector<ScenarioValue> values_of(const Scenario& scenario);

class Solver {
 public:
  Solver(Scenario scenario, Observe observe)
      : scenario_(std::move(scenario)),
        observe_(std::move(observe)),
        values_(values_of(scenario_)) {}

  /// For a comparison that the scenario makes: tries to make its left side exceed its right by
  /// `excess`, in units of the last place. Only a thorough try descends.
  bool solve(const Comparison& comparison, int excess, bool thorough);

  /// Tries each value one more and one less.
  void try_neighbours();

  /// Tries each constant as each value, and as the result of the first call's sum or product.
  void try_constants(std::span<const Constant> constants);

 private:
  enum class Influence : std::uint8_t { none, unknown, some };
  enum class Measure : std::uint8_t { differing_bits, lowest_differing_bit, distance };

  struct Goal {
    Comparison start;
    int excess = 0;
  };

  Influence influence_of(std::size_t value, const Comparison& comparison);
  Bits gap_at(const ScenarioValue& value, Bits bits, const Goal& goal, Measure measure);
  bool descend(const ScenarioValue& value, const Goal& goal, Measure measure);

  Scenario scenario_;
  Observe observe_;
  std::vector<ScenarioValue> values_;
  /// For each value, the comparisons of a few scenarios that differ in it alone.
  std::vector<std::vector<std::vector<Comparison>>> probes_;
};

}  // namespace atomverify
