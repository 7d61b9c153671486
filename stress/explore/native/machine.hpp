// Runs a scenario on an instrumented subject, one access at a time, in the order that a scheduler
// dictates. The subject's code runs natively, and the hooks call in ahead of each access.
#pragma once

#include <atomic>
#include <csetjmp>
#include <unordered_map>

#include "explore/native/blind_spots.hpp"
#include "explore/native/dispatcher.hpp"
#include "explore/native/first_use.hpp"
#include "explore/native/idle_laps.hpp"
#include "explore/native/spins.hpp"
#include "explore/native/stale_reads.hpp"
#include "explore/native/watched_block.hpp"
#include "explore/search.hpp"
#include "host/host_subject.hpp"
#include "worker_state.hpp"

namespace atomverify {

class NativeMachine;

/// One thread of a run.
struct ExploredThread {
  enum class Phase : std::uint8_t { idle, starting, running };
  /// Whether it has spun in vain, with nothing changed since.
  enum class Spun : std::uint8_t { no, while_others_could_go, as_a_last_resort };
  /// The real call, without a time limit, that it is in.
  enum class Blocked : std::uint8_t { no, on_a_lock, on_a_signal };

  struct HeldLock {
    LockState* state;
    std::function<void()> release;
  };

  /// Null unless the calling thread is in a run.
  static constinit inline thread_local ExploredThread* current = nullptr;

  ExploredThread(NativeMachine& owner, int number, const Trace& trace)
      : machine(owner), id(static_cast<std::uint16_t>(number)), spins(trace) {}

  NativeMachine& machine;
  std::uint16_t id;
  SpinDetector spins;
  /// Only in a scenario with an age.
  TableFilling filling;
  Phase phase = Phase::idle;
  std::uint8_t step = 0;
  Access pending;
  /// What it was last chosen for.
  Choice chosen;
  bool failed_spuriously = false;
  Spun spun = Spun::no;

  /// Return addresses, outermost first, and their sum.
  std::vector<const void*> callers;
  std::uintptr_t callers_sum = 0;
  std::uintptr_t stack_top = 0;
  /// While above zero, its accesses are not scheduled.
  int unscheduled = 0;
  /// Its next update is a full barrier.
  bool is_in_sync_builtin = false;
  std::vector<HeldLock> held;
  /// Where it goes if the run is abandoned.
  std::jmp_buf way_out{};

  /// In a free run: what the other threads wait for.
  std::vector<Location> awaited_by_others;

  // Confirmation reads these while the thread runs.
  std::atomic<Blocked> blocked = Blocked::no;
  /// It has read a clock, or waited with a time limit, since its spin or its free run began.
  std::atomic<bool> minds_the_time = false;
  /// In its free run, it has returned, or changed what another thread waits for.
  std::atomic<bool> made_progress = false;
  /// Of its CPU time; set only on real threads.
  clockid_t clock{};
};

struct RunOptions {
  RunSetup setup;
  Deadline deadline;
  std::uint64_t spin_limit = longest_spin;
  /// See `WatchedBlock::reset`.
  bool scrambled = false;
  /// If not, the model only tells whether one could be; see `NativeMachine::could_read_stale`.
  bool injects_stale_reads = true;
  /// See idle_laps.hpp and races.hpp.
  bool drops_idle_laps = false;
  /// Makes the run a real one: sleeps and waits take their time, and callers are kept. In place of
  /// abandoning a deadlock, the machine stops scheduling for good, and calls this.
  std::function<void()> on_deadlock;
  /// Called once the access is in the trace.
  std::function<void()> before_each_access;
  /// Thread 0 first makes its first step so many times, unscheduled, each on a fresh block.
  std::uint32_t earlier_calls = 0;
  std::function<void(const Reply&, Bits block)> after_earlier_call;
};

class NativeMachine final : public Machine {
 public:
  NativeMachine(const HostSubject& subject, Dispatcher& dispatcher, WorkerState& worker_state)
      : subject_(subject), dispatcher_(dispatcher), worker_state_(worker_state) {}

  /// Runs `drive`, which may run scenarios of up to so many threads.
  void host(Team& team, int threads, const std::function<void()>& drive);

  /// For the runs that follow. The scenario must outlive them.
  void load(const Scenario& scenario, RunOptions options);

  /// A run that cannot end is abandoned: its locks are released and its writes undone.
  RunEnd run(Scheduler& scheduler) override;

  [[nodiscard]] const Outcome& outcome() const override { return outcome_; }
  [[nodiscard]] const Schedule& schedule() const override { return schedule_; }
  [[nodiscard]] bool commute(Choice first, Choice second) const override;
  [[nodiscard]] bool is_redundant() const override { return spun_in_vain_; }
  [[nodiscard]] std::vector<bool> contested_choices() const override;
  [[nodiscard]] std::uint32_t series_calls() const override { return series_calls_; }

  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] Location block() const { return block_.location(); }
  [[nodiscard]] bool is_in_block(Location location) const { return block_.overlaps(location); }
  /// For each event of a real run: return addresses, outermost first.
  [[nodiscard]] const std::vector<std::vector<const void*>>& callers() const { return callers_; }
  [[nodiscard]] std::span<const std::unique_ptr<ExploredThread>> threads() const {
    return threads_;
  }
  [[nodiscard]] bool is_on_a_stack(Location location) const;
  /// The first since `load`.
  [[nodiscard]] const std::optional<NotCovered>& blind_spot() const { return blind_spot_; }
  [[nodiscard]] std::uint64_t spurious_failures() const { return spurious_failures_; }

  [[nodiscard]] std::uint64_t stale_reads_injected() const { return stale_reads_injected_; }
  /// Whether any read since `load` had an older value on offer.
  [[nodiscard]] bool could_read_stale() const { return could_read_stale_; }

  // For the hooks.

  StaleReads& stale_reads() { return stale_reads_; }
  /// Returns when the access is to happen; true if it is a weak CAS that must fail.
  bool reach(ExploredThread& thread, Access& access);
  LockState& state_of(const void* lock) {
    return locks_.try_emplace(lock, LockState{.lock = lock}).first->second;
  }
  void note(BlindSpot spot, const ExploredThread& thread);
  [[nodiscard]] bool is_real() const { return static_cast<bool>(options_.on_deadlock); }
  /// Whether the threads have been let go after a deadlock, and must leave the machine alone.
  [[nodiscard]] bool runs_freely() const { return runs_freely_; }

  /// If not, a sleep ends at once.
  std::atomic<bool> sleeps = false;
  /// How far the subject's clocks are ahead, in this run, since a wait timed out at once.
  std::chrono::seconds clock_lead{};
  /// Whether the subject has started a thread, which the machine cannot schedule.
  static inline std::atomic<bool> subject_has_threads = false;

 private:
  /// A loop that one thread runs with no other in between.
  struct Spin {
    std::span<const std::size_t> events;
    /// The event that stands for it.
    std::size_t summary = 0;
    std::size_t signature = 0;
    bool last_resort = false;
    std::uint64_t accesses = 1;
    int pauses = 0;
    bool changes_memory = false;
    /// It is given up then, even short of its limit.
    Deadline end;
  };

  int run_thread(ExploredThread& thread);
  void make_earlier_calls();
  void go_on_with_series(ExploredThread& thread, const Series& series);
  Reply perform_step(ExploredThread& thread, const Step& step);
  bool fills_a_table(ExploredThread& thread, const Access& access);
  void free_remade_locks(const Access& access);
  void announce_bystander(ExploredThread& thread, const Step& step);
  bool is_private(const ExploredThread& thread, Location location);
  void learn_from_lap(const ExploredThread& thread, const Access& next);
  void open(TraceEvent* event);
  void close(const ExploredThread& thread);
  void record(const ExploredThread& thread, AccessKind action);
  void tell_the_model(const ExploredThread& thread);
  [[nodiscard]] std::size_t signature_of(const ExploredThread& thread) const;
  void start_spin(ExploredThread& thread);
  bool spins_on(ExploredThread& thread, const Access& access);
  [[nodiscard]] bool has_freed_another(const ExploredThread& thread) const;
  [[nodiscard]] bool is_overdue() const;
  std::span<const Option> gather_options();
  void mark_idle_laps(std::span<Option> options);
  int next_to_run();
  int abandon(RunEnd end);
  void stop_scheduling();
  void note_wide_race(const ExploredThread& thread);

  const HostSubject& subject_;
  Dispatcher& dispatcher_;
  WorkerState& worker_state_;
  WatchedBlock block_;
  std::vector<std::unique_ptr<ExploredThread>> threads_;
  std::unordered_map<const void*, LockState> locks_;
  std::uint64_t spurious_failures_ = 0;
  std::uint64_t stale_reads_injected_ = 0;

  // Of the scenario.
  const Scenario* scenario_ = nullptr;
  RunOptions options_;
  std::unordered_set<std::size_t> futile_spins_;
  std::optional<NotCovered> blind_spot_;
  bool could_read_stale_ = false;

  // Of the run.
  Scheduler* scheduler_ = nullptr;
  Outcome outcome_;
  Schedule schedule_;
  Trace trace_;
  StaleReads stale_reads_;
  IdleLaps idle_laps_{trace_};
  std::vector<std::vector<const void*>> callers_;
  std::array<Option, (1 + StaleReads::most_values) * max_threads> offered_;
  bool only_spins_offered_ = false;
  /// The event whose access is under way. The trace does not grow meanwhile.
  TraceEvent* open_event_ = nullptr;
  std::optional<Spin> spin_;
  RunEnd end_ = RunEnd::completed;
  bool runs_freely_ = false;
  bool spun_in_vain_ = false;
  bool learnt_a_retry_ = false;
  bool shared_a_stack_ = false;
  bool any_wide_access_ = false;
  std::uint64_t private_accesses_ = 0;
  std::uint32_t series_calls_ = 0;
};

}  // namespace atomverify
