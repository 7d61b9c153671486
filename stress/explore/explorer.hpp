// What the explore engine needs of a machine.
//
// A machine runs a scenario one access at a time, and a schedule is the list of the choices made on
// the way. How a machine gets through its schedules is its own affair: one that can only run from
// the start has search.hpp, and one that can save its state may do better.
#pragma once

#include <functional>
#include <span>

#include "deadline.hpp"
#include "explore/feedback.hpp"
#include "findings/evidence.hpp"
#include "findings/line_coverage.hpp"

namespace atomverify {

struct Exploration {
  /// Every schedule was run and seen whole, and none failed.
  bool exhausted = false;
  /// A failure, with its schedule. It counts only once it is confirmed.
  std::optional<Witness> candidate;
  /// Why the search does not speak for the scenario. Lack of time is not told here.
  std::optional<NotCovered> not_covered;
  /// There were too many schedules, so a sample of them was run, and none failed.
  bool sampled = false;
  /// A failure by a stale read that is no proof: it takes a weaker model than the target's, or the
  /// module may order things unseen.
  std::optional<Witness> warning;
  /// The work that `explore_within` did, in units of the time for one access on the host.
  std::uint64_t effort = 0;
};

/// The work that one scenario may take.
struct Quota {
  /// Of the search for all of them.
  std::uint64_t schedules = max_schedules;
  /// Run if that does not end. The first so many are the same each time.
  std::uint64_t samples = 500;
};

/// What an entry does to the subject's own memory, such as its locks.
struct Habits {
  /// The same for entries that change the same memory; 0 if it changes none.
  std::size_t memory = 0;
  /// The very first call takes another path than the next.
  bool sets_up = false;
  /// Later calls do not leave that memory as they found it, as with a ticket or a version.
  bool counts = false;
};

/// A point at which a number in the subject's memory comes round or changes its sign.
struct Wrap {
  /// It happens in this call since the set-up, counted from 1.
  std::uint32_t call = 0;
  /// The number is then what it was before the first call.
  bool comes_round = false;
  /// In place of that, the call fails, hangs or is too slow, and no more were made.
  bool goes_wrong = false;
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
    std::uint64_t stale_reads = 0;
    /// Set once it is known that the target's model cannot be held to.
    std::optional<MemoryModel> lesser_model;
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

  /// From now on, `explore` tells the branches and comparisons of the subject there, unless null.
  virtual void listen(Feedback*) {}

  /// What the code around these sites may compare with, where the machine cannot tell comparisons.
  virtual std::vector<Constant> untold_constants(std::span<const CodeSite>) { return {}; }

  /// Of the code that these entries can reach, after all that this worker has run. Code ran in a
  /// race if its scenario `has_contention`.
  virtual LineCoverage lines_reached(std::span<const EntryIndex>) {
    return {.unavailable = std::string("this backend does not tell which lines ran")};
  }

  /// Stops at the first failure.
  virtual Exploration explore(const Scenario& scenario, int place, Deadline deadline) = 0;

  /// The same, on the assumption that a lap of a loop which changes no memory changes nothing at
  /// all. A machine that cannot make use of that explores nothing.
  virtual Exploration explore_without_idle_laps(const Scenario&, int /*place*/, Deadline) {
    return {};
  }

  /// The same as `explore` within a quota, on sequentially consistent memory. A machine that cannot
  /// provide the scenario's `Setting` gives neither `exhausted` nor `sampled`; one that can must
  /// also provide it in `explore`, `with_fewest_switches` and `confirm`. Of a series, only the
  /// schedules of explore/starving.hpp are run, and they count as all. A scenario with an age
  /// leaves the subject as it was, and is never asked for after a warm one. A thread that spins
  /// only waits.
  virtual Exploration explore_within(const Scenario&, int /*place*/, Quota, Deadline) { return {}; }

  /// For each one-step scenario, run at place 0 on the subject as its set-up left it, and as this
  /// leaves it. Empty if the machine cannot tell.
  virtual std::vector<Habits> habits_of(std::span<const Scenario>, Deadline) { return {}; }

  /// In the same way, makes the call a little over 65,536 times. Also gives a call that goes wrong.
  /// Nothing if it did not get through.
  virtual std::optional<std::vector<Wrap>> wraps_of(const Scenario&, Deadline) {
    return std::nullopt;
  }

  /// From now on, `explore` spends no time on what could only be a warning.
  virtual void stop_warning() {}

  /// The same scenario, on a failing schedule with the fewest switches that there is time to find.
  virtual Witness with_fewest_switches(Witness candidate, Deadline deadline) = 0;

  /// In a fresh worker, runs the candidate's schedule again and narrates it. It need not return
  /// after `on_end`, since threads may be stuck for good.
  virtual void confirm(const Confirmation& confirmation) = 0;
};

}  // namespace atomverify
