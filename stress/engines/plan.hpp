// What an engine is asked to do, and what it tells.
#pragma once

#include <chrono>
#include <functional>
#include <variant>

#include "backend.hpp"
#include "findings/evidence.hpp"
#include "findings/witness.hpp"
#include "model/shard.hpp"

namespace atomverify {

using Seconds = std::chrono::duration<double>;

enum class Job : std::uint8_t {
  find_device,
  describe,
  sequential,
  stress,
  storm,
  replay,
  explore,
  explain,
  confirm,
  tsan,
  probe,
  bench
};

template <>
struct Naming<Job> {
  static constexpr std::array names{"find device", "describe", "sequential", "stress",
                                    "storm",       "replay",   "explore",    "explain",
                                    "confirm",     "tsan",     "probe",      "bench"};
};

struct Plan {
  Job job{};
  Target target;
  std::uint64_t seed = 0;
  /// The entries to test.
  std::vector<EntryIndex> entries;
  /// The cases to decide.
  std::vector<Case> cases;
  /// What earlier jobs found. Engines do not look for it again.
  std::vector<Witness> known;
  /// Entries that timed out together, and are not to meet again.
  std::vector<EntrySet> stalled;
  Seconds budget{};
  /// If set, takes the place of the budget once a violation has decided every case.
  std::optional<Seconds> budget_once_decided;
  /// How long past the budget to wait for missing evidence.
  Seconds patience{};
  /// How long the deeper stages of exploration's first round may take, if that exceeds the budget.
  Seconds first_round{};
  /// How long past the budget exploration may take to shrink a failure, if that exceeds the
  /// patience.
  Seconds overtime{};
  /// Whether exploration, or ThreadSanitizer, goes on with fresh scenarios until the budget ends.
  bool open_ended = false;
  /// Whether the last evidence is to list the pairs that held.
  bool itemised = false;
  Shard shard;
  /// Which of the shard's pairs this worker is to gather evidence for.
  Shard group;
  Tolerance tolerance = Tolerance::none;
  /// In each run of a benchmark.
  std::size_t calls = 0;
  /// What to replay, explain or confirm.
  Witness witness;
};

struct Description {
  Entries entries;
  Platform platform;
};

/// Takes the place of a witness emitted earlier.
struct Shrunk {
  Witness witness;
  /// How many have been emitted since that one.
  std::size_t later_witnesses = 0;
};

/// A failure that exploration met, and that is yet to be confirmed.
struct Candidate {
  Witness witness;
};

/// The job could not be done, for a cause other than a violation.
struct Failure {
  FailureKind kind{};
  std::string message;
};

struct Finished {};

/// Each piece of evidence replaces the last one of its kind.
using Event =
    std::variant<Description, Witness, Shrunk, Candidate, NotCovered, Unexercised, DataRace, Answer,
                 Timing, SequentialEvidence, StressEvidence, StormEvidence, ExploreEvidence,
                 TsanEvidence, ReplayEvidence, Failure, Finished>;

using Emit = std::function<void(const Event&)>;

/// The weakest case that implies all of `cases`.
inline Case strongest(const std::vector<Case>& cases) {
  Case contract = Case::nothing_mixed;
  for (const Case each : cases) {
    contract = join(contract, each);
  }
  return contract;
}

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace atomverify
