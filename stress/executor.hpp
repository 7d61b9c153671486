// What the engines need of a backend.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "findings/witness.hpp"
#include "model/scenario.hpp"
#include "storm/storm.hpp"

namespace atomverify {

/// Many rounds of one scenario, each on a fresh block.
struct Trial {
  const Scenario* scenario = nullptr;
  /// Performs the steps in the subject's place.
  std::optional<Control> control;
  std::uint32_t rounds = 0;
  /// Picks addresses and timing. A control shares it with the subject's trial.
  std::uint64_t timing = 0;
  /// Marks a control and the subject's trial beside it. A device places those farthest apart.
  bool for_evidence = false;
};

struct CountedOutcome {
  Outcome outcome;
  std::uint64_t count = 0;
};

/// The distinct outcomes of a trial.
using Tally = std::vector<CountedOutcome>;

/// Adds `count` rounds that ended in `outcome`.
void count_outcome(Tally& tally, const Outcome& outcome, std::uint64_t count);

void merge_into(Tally& tally, const Tally& more);

/// An entry's first call may build tables or compile code, so it is allowed more time.
enum class Pace : std::uint8_t { warm_up, warmed };

/// What an executor runs on.
struct Platform {
  /// The compiler that built the subject.
  std::string compiler;
  /// How many threads a scenario may have.
  int threads = 1;
  /// Whether two contenders can run at the same instant.
  bool parallel = false;
  /// Empty on the host.
  std::string device;
  std::string architecture;
  /// How many scenarios keep it busy.
  std::size_t scenarios_per_batch = 64;
  /// How many threads a storm may have.
  std::size_t storm_threads = 1;
  /// How many cells a benchmark may spread its calls over.
  std::size_t most_addresses = 1 << 20;

  [[nodiscard]] bool is_device() const { return !device.empty(); }
};
ATOMVERIFY_MEMBERS(Platform, compiler, threads, parallel, device, architecture, scenarios_per_batch,
                   storm_threads, most_addresses)

enum class FailureKind : std::uint8_t {
  error,
  unavailable,
  build_failed,  ///< The message is an OpenCL compiler's log.
  device_fault,
  device_lost,
  not_covered,  ///< The message names what an emulated operation reached.
};

struct JobFailure : std::runtime_error {
  JobFailure(FailureKind failure, const std::string& message)
      : std::runtime_error(message), kind(failure) {}
  FailureKind kind;
};

/// A call that crashes or never returns, on a machine that can tell so and go on.
struct Misbehaviour : std::runtime_error {
  explicit Misbehaviour(Witness shown)
      : std::runtime_error("a call misbehaved"), witness(std::move(shown)) {}
  Witness witness;
};

class Explorer;

class Executor {
 public:
  virtual ~Executor() = default;

  [[nodiscard]] virtual const Entries& entries() const = 0;
  [[nodiscard]] virtual Platform platform() const = 0;

  /// What in the scenario it cannot put to the test. Empty if it can run it.
  [[nodiscard]] virtual std::string_view obstacle_in(const Scenario&) const { return {}; }

  /// Whether the module has the entry inlined at such a site. At the ordinary one: with its result
  /// unused.
  [[nodiscard]] virtual bool has_call_site(EntryIndex, CallSite) const { return false; }

  /// Why an entry that could mean something else at another site has none. Empty otherwise.
  [[nodiscard]] virtual std::string_view obstacle_to_inlining(EntryIndex) const { return {}; }

  /// Runs each one-thread scenario once. May throw Misbehaviour.
  virtual std::vector<Outcome> run_alone(std::span<const Scenario> scenarios, Pace pace) = 0;

  /// Gives a tally for each trial.
  virtual std::vector<Tally> race(std::span<const Trial> trials) = 0;

  /// The storm has at most `platform().storm_threads` threads.
  virtual StormOutcome storm(const Storm& storm, std::optional<Control> control) = 0;

  /// The seconds that the calls take, without preparing or copying.
  virtual double time(const Workload& workload) = 0;

  /// Null if it cannot run a scenario one access at a time.
  virtual Explorer* explorer() { return nullptr; }
};

}  // namespace atomverify
