#include "explore/native/confirmation.hpp"

#include <map>
#include <thread>
#include <utility>

#include "explore/narration.hpp"
#include "explore/native/machine.hpp"
#include "explore/native/unseen_order.hpp"
#include "explore/starving.hpp"
#include "host/symbols.hpp"

namespace atomverify {
namespace {

/// Time is counted in polls, so that it stands still while the whole process is stopped.
constexpr Seconds poll_interval{0.01};
constexpr Seconds longest_pause{0.5};

class Follower : public Scheduler {
 public:
  Follower(const Machine& machine, const Scenario& scenario, const Schedule& schedule)
      : choices_(schedule.choices) {
    if (const auto& series = scenario.setting.series) {
      starver_.emplace(machine, series->interference, schedule);
    }
  }

  Choice choose(std::span<const Choice> so_far, std::span<const Option> options) override {
    has_chosen = true;
    if (starver_) {
      return starver_->choose(so_far, options);
    }
    const std::size_t next = so_far.size();
    const bool fits =
        next < choices_.size() && std::ranges::any_of(
                                      options,
                                      [&](const Option& each) {
                                        return each.choice.who == choices_[next].who &&
                                               each.choice.kind == choices_[next].kind &&
                                               (each.choice.kind == ChoiceKind::spin ||
                                                each.choice.which == choices_[next].which);
                                      });
    return fits ? choices_[next] : Scheduler::choose(so_far, options);
  }

  std::atomic<bool> has_chosen = false;

 private:
  const std::vector<Choice>& choices_;
  std::optional<Starver> starver_;
};

class NativeDebugInfo : public DebugInfo {
 public:
  NativeDebugInfo(const NativeMachine& machine, const HostSubject& subject)
      : machine_(machine), symbols_(&subject.module()) {}

  [[nodiscard]] Object object_of(std::size_t event) const override {
    const Access& access = machine_.trace()[event].access;
    const void* address = access.is_lock() ? access.lock_state().lock : bytes_at(access.location);
    const char* kind = access.is_lock() ? "lock" : "object";
    return {symbols_.variable_at(address),
            machine_.is_on_a_stack(location_of(address, 1)) ? "local" : kind};
  }

  [[nodiscard]] SourceLine line_of(std::size_t event) const override {
    const std::vector<const void*>& callers = machine_.callers()[event];
    std::vector<const void*> stack{machine_.trace()[event].access.code};
    stack.insert(stack.end(), callers.rbegin(), callers.rend());
    const auto [known, is_new] = lines_.try_emplace(stack);
    if (is_new) {
      known->second = symbols_.line_of(stack);
    }
    return known->second;
  }

 private:
  const NativeMachine& machine_;
  Symbols symbols_;
  /// By call stack. Up to a crash, the run is narrated anew at each access.
  mutable std::map<std::vector<const void*>, SourceLine> lines_;
};

bool has_failed(const TraceEvent& event) {
  if (event.access.action == AccessKind::cas) {
    return event.spurious || event.before != event.access.operands.a;
  }
  return event.access.action == AccessKind::lock && event.before == event.after;
}

/// Watches a thread that the model says will never get on, once it has been let go.
class StuckThread {
 public:
  enum class State : std::uint8_t { undecided, stuck, unproven };

  explicit StuckThread(const ExploredThread& thread) : thread_(thread), start_(cpu_time()) {}

  State poll(Seconds stuck_for) {
    using Blocked = ExploredThread::Blocked;
    const Seconds cpu = cpu_time();
    idle_ = std::exchange(last_, cpu) == cpu ? idle_ + poll_interval : Seconds{};
    const Blocked blocked = thread_.blocked;
    if (thread_.made_progress || thread_.minds_the_time ||
        (blocked == Blocked::no && idle_ > 4 * longest_pause)) {
      return State::unproven;
    }
    if (cpu - start_ < stuck_for && (blocked == Blocked::no || idle_ < stuck_for)) {
      return State::undecided;
    }
    // A thread of the subject's own could end any other wait, however late.
    return blocked == Blocked::on_a_lock || !NativeMachine::subject_has_threads ? State::stuck
                                                                                : State::unproven;
  }

 private:
  [[nodiscard]] Seconds cpu_time() const { return time_on(thread_.clock); }

  const ExploredThread& thread_;
  Seconds start_;
  Seconds last_{};
  Seconds idle_{};
};

class RealRun {
 public:
  RealRun(const HostSubject& subject, WorkerState& worker_state, const Confirmation& confirmation)
      : module_(subject.module()),
        worker_state_(worker_state),
        confirmation_(confirmation),
        candidate_(confirmation.candidate),
        schedule_(candidate_.interleaving.value().schedule),
        machine_(subject, dispatcher_, worker_state),
        debug_info_(machine_, subject),
        follower_(machine_, candidate_.scenario, schedule_) {}

  void carry_out(Team& team, int threads) {
    RunOptions options{.setup = schedule_.setup, .on_deadlock = [&] {
                         deadlock_ = verdict_on(RunEnd::deadlocked);
                         released_ = true;
                         dispatcher_.release();
                       }};
    if (candidate_.kind == FindingKind::crash) {
      options.before_each_access = [&] { tell_progress(); };
    }
    options.earlier_calls = candidate_.scenario.setting.age.value_or(0);
    options.after_earlier_call = [&](const Reply&, Bits) { follower_.has_chosen = true; };
    machine_.load(candidate_.scenario, options);
    machine_.host(team, threads, [&] {
      const std::jthread watcher([&](const std::stop_token& stop) { watch(stop); });
      end_with(follow());
    });
  }

 private:
  std::optional<Witness> follow() {
    // The candidate came from a worker in which each thread had long set itself up.
    const int attempts = candidate_.scenario.setting.age ? 1 : 3;
    RunEnd end = RunEnd::completed;
    for (int attempt = 0; attempt < attempts && end == RunEnd::completed; ++attempt) {
      end = machine_.run(follower_);
      if (auto witness = verdict_on(end)) {
        return witness;
      }
    }
    return std::nullopt;
  }

  void watch(const std::stop_token& stop) {
    for (Seconds paused{}; !stop.stop_requested();) {
      std::this_thread::sleep_for(poll_interval);
      if (released_) {
        end_with(stay_stuck() ? deadlock_ : std::nullopt);
        return;
      }
      paused += follower_.has_chosen.exchange(false) || narrating_ ? Seconds{} : poll_interval;
      if (paused > longest_pause || confirmation_.deadline.passed()) {
        end_with(std::nullopt);
        return;
      }
    }
  }

  bool stay_stuck() {
    std::vector<StuckThread> watched;
    for (const auto& thread : machine_.threads()) {
      if (thread->phase == ExploredThread::Phase::running) {
        watched.emplace_back(*thread);
      }
    }
    for (Seconds time{}; !confirmation_.deadline.passed(); time += poll_interval) {
      // Real sleeps let other threads in. Skipping them then reaches a limit on their number.
      machine_.sleeps = time < confirmation_.stuck_for / 4;
      std::this_thread::sleep_for(poll_interval);
      worker_state_.move_on();
      bool all_stuck = true;
      for (StuckThread& thread : watched) {
        const StuckThread::State state = thread.poll(confirmation_.stuck_for);
        if (state == StuckThread::State::unproven) {
          return false;
        }
        all_stuck = all_stuck && state == StuckThread::State::stuck;
      }
      if (all_stuck) {
        return true;
      }
    }
    return false;
  }

  std::optional<Witness> verdict_on(RunEnd end) {
    const auto witness = Judge(candidate_.scenario)(end, machine_.outcome(), machine_.schedule());
    return witness ? std::optional(narrated(*witness)) : std::nullopt;
  }

  Witness narrated(Witness witness) {
    narrating_ = true;
    std::vector<MemoryEvent> events;
    for (const TraceEvent& event : machine_.trace()) {
      events.push_back({event.access.location,
                        {.step = event.step,
                         .action = event.access.action,
                         .before = event.before,
                         .after = event.after,
                         .failed = has_failed(event),
                         .spurious = event.spurious,
                         .stale = event.stale}});
      if (witness.scenario.setting.series && event.step == 1) {
        events.back().narrated.in_series = {event.series_calls};
      }
    }
    witness.shrunk = candidate_.shrunk;
    Interleaving& interleaving = witness.interleaving.value();
    interleaving.events = narrate(events, witness.scenario, machine_.block().address, debug_info_);
    interleaving.fewest_switches =
        candidate_.interleaving->fewest_switches &&
        switches_in(machine_.schedule().choices) == switches_in(schedule_.choices);
    if (has_stale_read(machine_.schedule())) {
      interleaving.unseen_order = unseen_order_in(&module_).value_or("");
    }
    narrating_ = false;
    return witness;
  }

  void tell_progress() {
    // Telling a long series at each access would take too long.
    if (const auto& series = candidate_.scenario.setting.series;
        series && machine_.series_calls() + 2 < series->calls) {
      return;
    }
    const Witness so_far = narrated(candidate_);
    const std::scoped_lock lock(telling_);
    if (!ended_) {
      confirmation_.on_progress(so_far);
    }
  }

  void end_with(const std::optional<Witness>& witness) {
    const std::scoped_lock lock(telling_);
    if (!std::exchange(ended_, true)) {
      confirmation_.on_end(witness);
    }
  }

  const HostModule& module_;
  WorkerState& worker_state_;
  const Confirmation& confirmation_;
  const Witness& candidate_;
  const Schedule& schedule_;
  ThreadDispatcher dispatcher_;
  NativeMachine machine_;
  NativeDebugInfo debug_info_;
  Follower follower_;
  /// What is shown if the threads stay stuck. It is set before they are released.
  std::optional<Witness> deadlock_;
  std::atomic<bool> released_ = false;
  /// Reading a large module's lines is slow, and no fault of the subject's.
  std::atomic<bool> narrating_ = false;
  std::mutex telling_;
  bool ended_ = false;
};

}  // namespace

void confirm_on_real_threads(const HostExecutor& executor, WorkerState& worker_state,
                             const Confirmation& confirmation) {
  RealRun(executor.subject(), worker_state, confirmation)
      .carry_out(executor.team(), executor.platform().threads);
}

}  // namespace atomverify
