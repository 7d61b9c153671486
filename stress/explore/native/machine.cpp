#include "explore/native/machine.hpp"

#include <pthread.h>

#include <exception>
#include <thread>
#include <utility>

#include "explore/native/code_tracking.hpp"
#include "explore/native/races.hpp"

namespace atomverify {
namespace {

using Phase = ExploredThread::Phase;
using Spun = ExploredThread::Spun;

bool is_on_stack_of(const ExploredThread& thread, Location location) {
  return thread.stack_top - location.address < Dispatcher::stack_size && thread.stack_top != 0;
}

bool is_enabled(const ExploredThread& thread) {
  return thread.phase == Phase::running && !thread.pending.would_block(thread.id);
}

bool may_fail_spuriously(const ExploredThread& thread) {
  const Access& access = thread.pending;
  return access.action == AccessKind::cas && access.may_fail && !thread.failed_spuriously &&
         newest(access.location) == access.operands.a;
}

/// Whether `holds` for something that the choice depends on or changes. Whether a thread spins
/// depends on all of its last iteration.
template <class Predicate>
bool any_footprint(const Trace& trace, const StaleReads& stale_reads, const IdleLaps& laps,
                   const ExploredThread& thread, ChoiceKind kind, Predicate holds) {
  const bool spins = kind == ChoiceKind::spin;
  for (const std::size_t event :
       spins ? thread.spins.undisturbed() : thread.spins.last_iteration()) {
    const Access& access = trace[event].access;
    if (holds(Footprint{access.location, spins && !only_reads(access.action)})) {
      return true;
    }
  }
  const Access& next = thread.pending;
  const bool writes =
      kind == ChoiceKind::access && (next.footprint().writes || stale_reads.passes_on_order(next));
  return holds({next.location, writes || laps.opens_a_lap(next)});
}

/// Whether what `writer` is about to do may concern `other` in a way that no footprint shows.
bool sets_up_for(const ExploredThread& writer, const ExploredThread& other) {
  return writer.filling.is_under_way() ||
         (other.pending.is_lock() && remakes(writer.pending, other.pending.lock_state()));
}

}  // namespace

void NativeMachine::host(Team& team, int threads, const std::function<void()>& drive) {
  threads_.clear();
  for (int id = 0; id < threads; ++id) {
    threads_.push_back(std::make_unique<ExploredThread>(*this, id, trace_));
  }
  // No exception may leave an OpenMP region.
  std::exception_ptr error;
  dispatcher_.host(
      team, threads, [this](int id) { return run_thread(*threads_[static_cast<std::size_t>(id)]); },
      [&] {
        try {
          drive();
        } catch (...) {
          error = std::current_exception();
        }
      });
  if (error) {
    std::rethrow_exception(error);
  }
}

void NativeMachine::load(const Scenario& scenario, RunOptions options) {
  scenario_ = &scenario;
  options_ = std::move(options);
  schedule_.setup = options_.setup;
  futile_spins_.clear();
  idle_laps_.start_scenario();
  CodeTracking::mark_in_run =
      has_contention(scenario) ? CodeTracking::Mark::in_race : CodeTracking::Mark::alone;
  blind_spot_.reset();
  could_read_stale_ = false;
  sleeps = is_real();
}

RunEnd NativeMachine::run(Scheduler& scheduler) {
  if (options_.deadline.passed()) {
    return RunEnd::out_of_time;
  }
  scheduler_ = &scheduler;
  outcome_.replies.assign(scenario_->steps.size(), {});
  trace_.clear();
  schedule_.choices.clear();
  callers_.clear();
  stale_reads_.start_run(schedule_.setup.model);
  end_ = RunEnd::completed;
  idle_laps_.start_run();
  spun_in_vain_ = learnt_a_retry_ = shared_a_stack_ = any_wide_access_ = false;
  private_accesses_ = series_calls_ = 0;
  clock_lead = {};
  block_.reset(schedule_.setup.place, *scenario_, options_.scrambled);
  for (int id = 0; id < scenario_->threads(); ++id) {
    threads_.at(static_cast<std::size_t>(id))->phase = Phase::starting;
  }
  worker_state_.enter(Activity::explore, *scenario_);
  worker_state_.start_schedule(schedule_.setup);
  dispatcher_.pass(Dispatcher::driver, 0);
  worker_state_.leave();
  outcome_.final = block_.contents(*scenario_);
  for (auto event = trace_.rbegin(); end_ != RunEnd::completed && event != trace_.rend(); ++event) {
    const Access& access = event->access;
    if (event->before != event->after && !access.is_lock() && !is_on_a_stack(access.location)) {
      restore(access.location, event->before);
    }
  }
  if (shared_a_stack_ && !schedule_.setup.stacks_shared && !is_real()) {
    schedule_.setup.stacks_shared = true;
    return RunEnd::setup_changed;
  }
  if (learnt_a_retry_) {
    return RunEnd::setup_changed;
  }
  return stale_reads_.is_spoilt() && end_ != RunEnd::out_of_time ? RunEnd::spoilt : end_;
}

int NativeMachine::run_thread(ExploredThread& thread) {
  thread.phase = Phase::running;
  thread.failed_spuriously = false;
  thread.spun = Spun::no;
  thread.stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (is_real()) {
    pthread_getcpuclockid(pthread_self(), &thread.clock);
  }
  if (thread.id == 0) {
    make_earlier_calls();
  }
  ExploredThread::current = &thread;
  if (setjmp(thread.way_out) == 0) {
    for (std::size_t step = 0; step < scenario_->steps.size() && !runs_freely_; ++step) {
      if (scenario_->steps[step].thread == thread.id) {
        thread.step = static_cast<std::uint8_t>(step);
        outcome_.replies[step] = perform_step(thread, scenario_->steps[step]);
      }
    }
    if (const auto& series = scenario_->setting.series; series && thread.id == 1) {
      go_on_with_series(thread, *series);
    }
  }
  ExploredThread::current = nullptr;
  if (runs_freely_) {
    thread.made_progress = true;
    return Dispatcher::driver;
  }
  for (; end_ != RunEnd::completed && !thread.held.empty(); thread.held.pop_back()) {
    thread.held.back().state->release();
    thread.held.back().release();
  }
  if (!thread.held.empty()) {
    note(BlindSpot::lock_kept, thread);
  }
  thread.phase = Phase::idle;
  return next_to_run();
}

void NativeMachine::make_earlier_calls() {
  const Step& step = scenario_->steps.front();
  for (std::uint32_t call = 0; call < options_.earlier_calls; ++call) {
    const Reply reply = subject_.perform_at(step, block_.start_for(step));
    if (options_.after_earlier_call) {
      options_.after_earlier_call(reply, block_.contents(*scenario_));
    }
    block_.reset(schedule_.setup.place, *scenario_, options_.scrambled);
    worker_state_.move_on();
  }
}

void NativeMachine::go_on_with_series(ExploredThread& thread, const Series& series) {
  while (!runs_freely_ && ++series_calls_ < series.calls &&
         threads_.front()->phase == Phase::running) {
    worker_state_.start_series_call(series_calls_);
    // A call that never returns counts too.
    outcome_.replies.emplace_back();
    outcome_.replies.back() = perform_step(thread, series_call(*scenario_, series_calls_));
  }
}

Reply NativeMachine::perform_step(ExploredThread& thread, const Step& step) {
  thread.spins.clear();
  thread.filling.clear();
  thread.callers.clear();
  thread.callers_sum = 0;
  open(nullptr);
  if (step.entry == bystander) {
    announce_bystander(thread, step);
  }
  const Reply reply = subject_.perform_at(step, block_.start_for(step));
  if (!runs_freely_) {
    close(thread);
    spin_.reset();
  }
  return reply;
}

inline bool NativeMachine::fills_a_table(ExploredThread& thread, const Access& access) {
  if (!scenario_->setting.age || is_in_block(access.location) || !thread.filling.takes_in(access)) {
    return false;
  }
  free_remade_locks(access);
  worker_state_.move_on();
  return true;
}

void NativeMachine::free_remade_locks(const Access& access) {
  for (const auto& thread : threads_) {
    for (const ExploredThread::HeldLock& held : thread->held) {
      if (remakes(access, *held.state)) {
        *held.state = {.lock = held.state->lock};
      }
    }
  }
}

/// Its code is ours, and has no hooks.
void NativeMachine::announce_bystander(ExploredThread& thread, const Step& step) {
  if (step.operation == Operation::fence) {
    stale_reads_.fence(thread.id, step.order);
    return;
  }
  const auto size = static_cast<std::uint32_t>(step.bytes().size);
  Access access{.action = AccessKind::write,
                .location = location_of(block_.start_for(step) + step.bytes().offset, size)};
  if (scenario_->litmus) {
    access.action = step.operation == Operation::load ? AccessKind::load : AccessKind::store;
    access.order = step.order;
  }
  reach(thread, access);
}

bool NativeMachine::reach(ExploredThread& thread, Access& access) {
  if (runs_freely_) {
    const auto changes = [&](Location awaited) {
      return access.footprint().conflicts_with({awaited});
    };
    if (std::ranges::any_of(thread.awaited_by_others, changes)) {
      thread.made_progress = true;
    }
    return false;
  }
  if (thread.unscheduled > 0 || is_private(thread, access.location) ||
      fills_a_table(thread, access)) {
    return false;
  }
  close(thread);
  access.callers = thread.callers_sum;
  if (spin_ && spins_on(thread, access)) {
    return false;
  }
  spin_.reset();
  learn_from_lap(thread, access);
  thread.spins.approach(access);
  any_wide_access_ |= access.location.size > sizeof(void*);
  thread.pending = access;
  if (const int next = next_to_run(); next != thread.id) {
    dispatcher_.pass(thread.id, next);
  }
  if (runs_freely_) {
    return false;
  }
  if (end_ != RunEnd::completed) {
    std::longjmp(thread.way_out, 1);
  }
  thread.spun = Spun::no;
  if (thread.chosen.kind == ChoiceKind::spin) {
    start_spin(thread);
    return false;
  }
  if (any_wide_access_) {
    note_wide_race(thread);
  }
  if (scenario_->setting.age) {
    free_remade_locks(access);
  }
  record(thread, access.action);
  thread.spins.add(trace_.size() - 1);
  tell_the_model(thread);
  if (options_.drops_idle_laps) {
    idle_laps_.follow();
  }
  if (options_.before_each_access) {
    options_.before_each_access();
  }
  open(&trace_.back());
  if (thread.chosen.kind != ChoiceKind::spurious_failure) {
    return false;
  }
  // The retry that follows is no spin.
  thread.spins.clear();
  ++spurious_failures_;
  return thread.failed_spuriously = trace_.back().spurious = true;
}

inline void NativeMachine::learn_from_lap(const ExploredThread& thread, const Access& next) {
  // A stale read that only costs a loop one more iteration leads to nothing new.
  const TraceEvent* last = trace_.empty() ? nullptr : &trace_.back();
  const bool was_stale_in_vain =
      last != nullptr && last->stale && last->step == thread.step && next.repeats(last->access);
  spun_in_vain_ = spun_in_vain_ || was_stale_in_vain;
  if (options_.drops_idle_laps) {
    if (was_stale_in_vain) {
      idle_laps_.learn_wait(trace_.size() - 1);
    }
    learnt_a_retry_ = idle_laps_.learns_retry(thread.spins.events(), next) || learnt_a_retry_;
  }
}

void NativeMachine::note(BlindSpot spot, const ExploredThread& thread) {
  if (!runs_freely_ && !blind_spot_) {
    // During a bystander's step, only a thread of the subject's own can have caused it.
    const EntryIndex entry = scenario_->steps[thread.step].entry;
    blind_spot_ = not_covered(spot, entry == bystander ? entries_in(*scenario_).front() : entry);
  }
}

bool NativeMachine::is_on_a_stack(Location location) const {
  return std::ranges::any_of(threads_,
                             [&](const auto& each) { return is_on_stack_of(*each, location); });
}

inline bool NativeMachine::is_private(const ExploredThread& thread, Location location) {
  if (is_on_stack_of(thread, location)) {
    // A thread that keeps to its own stack for so long is waiting for another to write there.
    shared_a_stack_ = shared_a_stack_ || ++private_accesses_ > longest_spin;
    return !schedule_.setup.stacks_shared && !shared_a_stack_;
  }
  private_accesses_ = 0;
  shared_a_stack_ = shared_a_stack_ || is_on_a_stack(location);
  return false;
}

inline void NativeMachine::open(TraceEvent* event) {
  open_event_ = event;
  block_.open(event == nullptr ? nullptr : &event->access);
}

inline void NativeMachine::close(const ExploredThread& thread) {
  if (!block_.close()) {
    note(BlindSpot::unannounced_write, thread);
  }
  if (open_event_ != nullptr) {
    TraceEvent& event = *open_event_;
    event.after = only_reads(event.access.action) ? event.before : newest(event.access.location);
  }
  stale_reads_.end();
}

void NativeMachine::record(const ExploredThread& thread, AccessKind action) {
  const Access& access = thread.pending;
  const Bits value = newest(access.location);
  const bool has_effect = access.effect != nullptr && action == access.action;
  const Bits after =
      has_effect ? access.effect(value, access.operands.a, access.operands.b) : value;
  trace_.emplace_back(access, value, after, thread.step).access.action = action;
  trace_.back().series_calls = series_calls_;
  if (is_real()) {
    callers_.push_back(thread.callers);
  }
}

void NativeMachine::tell_the_model(const ExploredThread& thread) {
  TraceEvent& event = trace_.back();
  const Choice choice = thread.chosen;
  if (choice.kind != ChoiceKind::stale_read) {
    stale_reads_.begin(thread.id, event.access, event.before,
                       choice.kind == ChoiceKind::spurious_failure);
    return;
  }
  stale_reads_.inject(thread.id, event.access, choice.which);
  event.before = event.after = newest(event.access.location);
  event.stale = true;
  ++stale_reads_injected_;
}

std::size_t NativeMachine::signature_of(const ExploredThread& thread) const {
  return thread.spins.signature(block()) + thread.step;
}

void NativeMachine::start_spin(ExploredThread& thread) {
  spin_ = {thread.spins.undisturbed(), trace_.size(), signature_of(thread), only_spins_offered_};
  // One that is known to be in vain is not worth its real sleeps.
  if (thread.chosen.which == in_vain) {
    spin_->end = Deadline(std::chrono::milliseconds(10));
  }
  thread.minds_the_time = false;
  record(thread, AccessKind::spin);
  if (options_.drops_idle_laps) {
    idle_laps_.follow();
  }
  stale_reads_.begin(thread.id, thread.pending, trace_.back().before, false);
  open(&trace_[thread.spins.last_iteration().front()]);
}

/// Returns whether the access belongs to the spin, and may happen at once.
bool NativeMachine::spins_on(ExploredThread& thread, const Access& access) {
  Spin& spin = spin_.value();
  const std::optional<std::size_t> event = thread.spins.repeated(spin.events, access);
  if (!event || access.would_block(thread.id) || is_overdue()) {
    return false;
  }
  if (spin.last_resort && has_freed_another(thread)) {
    thread.spun = Spun::while_others_could_go;
    return false;
  }
  worker_state_.move_on();
  // It stops where it started if it can, since half an iteration may leave a lock taken.
  const bool at_limit = ++spin.accesses > options_.spin_limit || (is_real() && spin.end.passed());
  if (at_limit &&
      (access.repeats(trace_[spin.summary].access) || spin.accesses > 2 * options_.spin_limit)) {
    // A thread of the subject's own may yet answer, and would be upset by an abandoned run.
    constexpr int most_pauses = 200;
    if (!spin.last_resort || !subject_has_threads || is_real() || ++spin.pauses > most_pauses) {
      schedule_.choices.back().which = in_vain;
      futile_spins_.insert(spin.signature);
      spun_in_vain_ = spun_in_vain_ || !spin.last_resort;
      thread.spun = spin.last_resort ? Spun::as_a_last_resort : Spun::while_others_could_go;
      if (thread.minds_the_time) {
        note(BlindSpot::timed_spin, thread);
      }
      return false;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  spin.changes_memory = spin.changes_memory || open_event_->before != open_event_->after;
  trace_[*event].before = newest(access.location);
  // Further iterations that change nothing tell the model nothing new.
  if (spin.changes_memory || spin.accesses <= 2 * spin.events.size()) {
    stale_reads_.begin(thread.id, access, trace_[*event].before, false);
  }
  open(&trace_[*event]);
  return true;
}

bool NativeMachine::has_freed_another(const ExploredThread& thread) const {
  const TraceEvent& last = *open_event_;
  return last.before != last.after && std::ranges::any_of(threads_, [&](const auto& other) {
           return other.get() != &thread && is_enabled(*other) && !other->spins.is_spinning();
         });
}

/// Past the deadline no run starts. The one under way gets a little longer, since abandoning it
/// cannot undo what was not seen.
inline bool NativeMachine::is_overdue() const { return options_.deadline.left() < Seconds(-0.1); }

std::span<const Option> NativeMachine::gather_options() {
  Option* end = offered_.data();
  only_spins_offered_ = true;
  bool any_spun = false;
  for (const auto& thread : threads_) {
    if (!is_enabled(*thread)) {
      continue;
    }
    const auto code = reinterpret_cast<std::uintptr_t>(thread->pending.code);
    if (!thread->spins.is_spinning()) {
      only_spins_offered_ = false;
      *end++ = {{thread->id, ChoiceKind::access}, code};
      if (may_fail_spuriously(*thread)) {
        *end++ = {{thread->id, ChoiceKind::spurious_failure}, code};
      }
      const std::size_t stale_values = stale_reads_.on_offer(thread->id, thread->pending);
      could_read_stale_ = could_read_stale_ || stale_values > 0;
      for (std::uint32_t which = 0; options_.injects_stale_reads && which < stale_values; ++which) {
        *end++ = {{thread->id, ChoiceKind::stale_read, which}, code};
      }
    } else if (thread->spun != Spun::as_a_last_resort) {
      any_spun = any_spun || thread->spun != Spun::no;
      *end++ = {{thread->id, ChoiceKind::spin},
                code,
                !futile_spins_.empty() && futile_spins_.contains(signature_of(*thread))};
    }
  }
  // A thread that has spun in vain spins again only as a last resort.
  if (any_spun && !only_spins_offered_) {
    end = std::remove_if(offered_.data(), end, [&](const Option& each) {
      return each.choice.kind == ChoiceKind::spin && threads_[each.choice.who]->spun != Spun::no;
    });
  }
  if (options_.drops_idle_laps) {
    mark_idle_laps({offered_.data(), end});
  }
  return {offered_.data(), end};
}

void NativeMachine::mark_idle_laps(std::span<Option> options) {
  const ExploredThread* last =
      schedule_.choices.empty() ? nullptr : threads_[schedule_.choices.back().who].get();
  const bool must_go_on = last != nullptr && last->phase == Phase::running &&
                          idle_laps_.closes_the_lap(last->step, last->pending);
  for (Option& option : options) {
    const auto [who, kind, which] = option.choice;
    const ExploredThread& thread = *threads_[who];
    const Access& next = thread.pending;
    if (must_go_on) {
      option.futile = &thread != last || kind == ChoiceKind::spurious_failure;
    } else if (kind == ChoiceKind::access) {
      option.futile = idle_laps_.would_wait(thread.step, next, newest(next.location), false);
    } else if (kind == ChoiceKind::stale_read) {
      const std::optional<Bits> found = stale_reads_.offered(who, next, which);
      option.futile = found && idle_laps_.would_wait(thread.step, next, *found, true);
    } else if (const auto lap = thread.spins.last_iteration();
               option.futile && lap.size() == 1 && idle_laps_.learn_wait(lap.front())) {
      spun_in_vain_ = true;
    }
  }
}

int NativeMachine::next_to_run() {
  int running = Dispatcher::driver;
  for (const auto& thread : threads_) {
    // Each thread first runs up to its first access.
    if (thread->phase == Phase::starting) {
      return thread->id;
    }
    running = thread->phase == Phase::running ? thread->id : running;
  }
  if (running == Dispatcher::driver || end_ != RunEnd::completed) {
    return running;
  }
  if (is_overdue()) {
    return abandon(RunEnd::out_of_time);
  }
  const std::span<const Option> options = gather_options();
  if (options.empty() || schedule_.choices.size() >= longest_run(series_calls_)) {
    return abandon(options.empty() ? RunEnd::deadlocked : RunEnd::too_long);
  }
  const Choice choice = scheduler_->choose(schedule_.choices, options);
  schedule_.choices.push_back(choice);
  worker_state_.add_choice(choice);
  threads_[choice.who]->chosen = choice;
  return choice.who;
}

int NativeMachine::abandon(RunEnd end) {
  end_ = end;
  for (const auto& thread : threads_) {
    if (thread->phase == Phase::running) {
      record(*thread, AccessKind::wait);
      thread->minds_the_time = false;
    }
  }
  if (end == RunEnd::deadlocked && is_real()) {
    stop_scheduling();
  }
  return next_to_run();
}

void NativeMachine::stop_scheduling() {
  const auto await = [&](const ExploredThread& waiter, const Access& access) {
    for (const auto& other : threads_) {
      if (other.get() != &waiter) {
        other->awaited_by_others.push_back(
            access.is_lock() ? location_of(access.lock_state().lock, 1) : access.location);
      }
    }
  };
  for (const auto& thread : threads_) {
    if (thread->phase == Phase::running) {
      await(*thread, thread->pending);
      for (const std::size_t event : thread->spins.last_iteration()) {
        await(*thread, trace_[event].access);
      }
    }
  }
  runs_freely_ = true;
  options_.on_deadlock();
}

bool NativeMachine::commute(Choice first, Choice second) const {
  if (scenario_->setting.age && (sets_up_for(*threads_[first.who], *threads_[second.who]) ||
                                 sets_up_for(*threads_[second.who], *threads_[first.who]))) {
    return false;
  }
  const auto any_of = [&](Choice choice, auto holds) {
    return any_footprint(trace_, stale_reads_, idle_laps_, *threads_[choice.who], choice.kind,
                         holds);
  };
  return first.who != second.who && !any_of(first, [&](Footprint one) {
           return any_of(second, [&](Footprint other) { return one.conflicts_with(other); });
         });
}

std::vector<bool> NativeMachine::contested_choices() const {
  // A spin that got somewhere stands for accesses that the trace does not have.
  const auto hides_accesses = [&](Choice choice) {
    return choice.kind == ChoiceKind::spin && (choice.which != in_vain || !spun_in_vain_);
  };
  return options_.drops_idle_laps && end_ == RunEnd::completed &&
                 std::ranges::none_of(schedule_.choices, hides_accesses)
             ? find_contested(trace_, *scenario_, idle_laps_)
             : std::vector<bool>{};
}

/// A plain access of more than a word takes several instructions, but is only one choice.
void NativeMachine::note_wide_race(const ExploredThread& thread) {
  for (const auto& other : threads_) {
    if (other.get() == &thread || other->phase != Phase::running) {
      continue;
    }
    for (const ExploredThread* wide : {&thread, &std::as_const(*other)}) {
      if (wide->pending.location.size > sizeof(void*) && is_plain(wide->pending.action) &&
          thread.pending.footprint().conflicts_with(other->pending.footprint()) &&
          scenario_->steps[wide->step].entry != bystander) {
        note(BlindSpot::wide_access, *wide);
      }
    }
  }
}

}  // namespace atomverify
