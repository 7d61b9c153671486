// What the explore engine needs of a machine, and what all machines share in judging a run.
//
// A machine runs a scenario one access at a time, and a schedule is the list of the choices made on
// the way. How a machine gets through its schedules is its own affair: one that can only run from
// the start has search.hpp, and one that can save its state may do better.
#pragma once

#include <functional>
#include <span>
#include <unordered_set>

#include "deadline.hpp"
#include "findings/evidence.hpp"

namespace atomverify {

struct Exploration {
  /// Every schedule was run and seen whole, and none failed.
  bool exhausted = false;
  /// A failure, with its schedule. It counts only once it is confirmed.
  std::optional<Witness> candidate;
  /// Why the search does not speak for the scenario. Lack of time is not told here.
  std::optional<NotCovered> not_covered;
};

struct Confirmation {
  Witness candidate;
  /// How long each thread must stay stuck, on a machine that cannot tell a deadlock otherwise.
  Seconds stuck_for{};
  Deadline deadline;
  /// Ahead of a crash, is given the candidate with its events so far.
  std::function<void(const Witness&)> on_progress;
  /// Is called once, on any thread, with the narrated witness if it showed.
  std::function<void(const std::optional<Witness>&)> on_end;
};

class Explorer {
 public:
  struct Totals {
    std::uint64_t schedules = 0;
    std::uint64_t spurious_failures = 0;
    /// Of a machine that keeps them. Its schedules are those that end in distinct states.
    std::uint64_t states = 0;
  };

  virtual ~Explorer() = default;

  /// Runs `body`, within which all but `confirm` may be called.
  virtual void host(const std::function<void()>& body) { body(); }

  /// How many values `RunSetup::place` has.
  [[nodiscard]] virtual int places() const = 0;
  [[nodiscard]] virtual Totals totals() const = 0;

  /// From one-step scenarios of one entry, tells why the machine cannot see all that it does.
  virtual std::optional<NotCovered> find_blind_spot(std::span<const Scenario>, Deadline) {
    return std::nullopt;
  }

  /// Stops at the first failure.
  virtual Exploration explore(const Scenario& scenario, int place, Deadline deadline) = 0;

  /// The same scenario, on a failing schedule with the fewest switches that there is time to find.
  virtual Witness with_fewest_switches(Witness candidate, Deadline deadline) = 0;

  /// In a fresh worker, runs the candidate's schedule again and narrates it. It need not return
  /// after `on_end`, since threads may be stuck for good.
  virtual void confirm(const Confirmation& confirmation) = 0;
};

enum class RunEnd : std::uint8_t {
  completed,
  deadlocked,
  too_long,
  out_of_time,
  setup_changed,  ///< The machine has changed its `RunSetup`, so earlier runs no longer count.
};

struct OutcomeHash {
  std::size_t operator()(const Outcome& outcome) const;
};

using OutcomeSet = std::unordered_set<Outcome, OutcomeHash>;

/// Gives each distinct outcome of a scenario to the oracle once.
class Judge {
 public:
  explicit Judge(const Scenario& scenario) : scenario_(scenario) {}

  /// What is wrong with a run, if anything. The outcome matters only if it completed.
  std::optional<Witness> operator()(RunEnd end, const Outcome& outcome, const Schedule& schedule);

 private:
  const Scenario& scenario_;
  OutcomeSet right_;
};

}  // namespace atomverify
