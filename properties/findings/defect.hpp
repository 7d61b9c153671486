// One observed misbehaviour, with its proof.
#pragma once

#include <optional>
#include <string>

#include "findings/data_race.hpp"
#include "model/names.hpp"
#include "model/scenario.hpp"
#include "storm/breach.hpp"

namespace atomverify {

enum class Engine : std::uint8_t { sequential, stress, storm, explore, tsan };

template <>
struct Naming<Engine> {
  static constexpr std::array names{"sequential", "stress", "storm", "explore", "tsan"};
};

enum class Symptom : std::uint8_t {
  wrong_result,
  neighbour_damaged,
  never_succeeds,
  crash,
  hang,
  not_atomic,
  deadlock,
  data_race,  ///< Only under --fail-on-race.
};

template <>
struct Naming<Symptom> {
  static constexpr std::array names{
      "wrong-result", "neighbour-damaged", "never-succeeds", "crash",
      "hang",         "not-atomic",        "deadlock",       "data-race"};
};

struct Defect {
  Symptom symptom{};
  Engine engine{};
  /// For a storm, its outline.
  Scenario scenario;
  /// Absent for a storm, and if the scenario did not come to its end.
  std::optional<Outcome> outcome;
  /// Of `rounds` runs of the scenario, how many misbehaved.
  std::uint64_t seen = 1;
  std::uint64_t rounds = 1;
  /// How a crash ended the process.
  std::string detail;
  bool shrunk = false;
  std::optional<Breach> breach;
  std::optional<Interleaving> interleaving;
  std::optional<RacingAccesses> race;
};

/// The symptom of an outcome that has no serial order.
Symptom symptom_of(const Scenario& scenario, const Outcome& outcome);

}  // namespace atomverify
