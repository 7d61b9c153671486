#include "explore/execution.hpp"

#include <ctime>
#include <exception>

namespace atomverify {
namespace {

constexpr Turns straight_turns = 0b01010101;

bool is_on_stack_of(const Player& player, const void* address) {
  return player.stack_top - reinterpret_cast<std::uintptr_t>(address) < Crew::stack_size &&
         player.stack_top != 0;
}

Seconds cpu_time() { return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); }

}  // namespace

Choice Chooser::choose(const Execution& execution, Turns possible) {
  if (!execution.turns().empty()) {
    if (const Choice same{execution.turns().back().thread}; (possible & bit_of(same)) != 0) {
      return same;
    }
  }
  const Turns straight = possible & straight_turns;
  return first_of(straight != 0 ? straight : possible);
}

Execution::Execution(const HostSubject& subject, Crew& crew, WorkerState& worker_state)
    : subject_(subject), crew_(crew), worker_state_(worker_state) {}

void Execution::host(Team& team, int threads, const std::function<void()>& direct) {
  players_.clear();
  for (int thread = 0; thread < threads; ++thread) {
    players_.emplace_back(thread, trace_);
  }
  // No exception may leave an OpenMP region.
  std::exception_ptr error;
  crew_.perform(
      team, threads, [this](int thread) { return play(thread); },
      [&] {
        try {
          direct();
        } catch (...) {
          error = std::current_exception();
        }
      });
  if (error) {
    std::rethrow_exception(error);
  }
}

RunEnd Execution::run(const Scenario& scenario, const RunOptions& options, Chooser& chooser) {
  scenario_ = &scenario;
  options_ = options;
  chooser_ = &chooser;
  outcome_.replies.assign(scenario.steps.size(), {});
  trace_.clear();
  turns_.clear();
  callers_.clear();
  blind_spot_.reset();
  end_ = RunEnd::completed;
  spun_in_vain_ = shared_a_stack_ = false;
  private_accesses_ = 0;
  block_.reset(options.setup.place, scenario.initial, options.veiled);
  for (int thread = 0; thread < scenario.threads(); ++thread) {
    players_.at(static_cast<std::size_t>(thread)).phase = Player::Phase::called;
  }
  worker_state_.enter(Activity::explore, scenario);
  worker_state_.start_schedule(options.setup);
  crew_.pass(Crew::director, 0);
  worker_state_.leave();
  outcome_.final = block_.bits();
  if (end_ != RunEnd::completed) {
    undo_writes();
  }
  return end_;
}

int Execution::play(int thread) {
  Player& player = players_[static_cast<std::size_t>(thread)];
  player.phase = Player::Phase::playing;
  player.failed_spuriously = false;
  player.spun = Player::Spun::no;
  player.stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  seat = {this, &player};
  if (setjmp(player.way_out) == 0) {
    for (std::size_t step = 0; step < scenario_->steps.size(); ++step) {
      if (scenario_->steps[step].thread == player.thread) {
        player.step = static_cast<std::uint8_t>(step);
        perform_step(player);
      }
    }
  }
  seat = {};
  for (; end_ != RunEnd::completed && !player.held.empty(); player.held.pop_back()) {
    player.held.back().state->release();
    player.held.back().release();
  }
  player.phase = Player::Phase::idle;
  return next_to_move();
}

void Execution::perform_step(Player& player) {
  const Step& step = scenario_->steps[player.step];
  player.laps.clear();
  player.callers.clear();
  player.callers_sum = 0;
  open(std::nullopt);
  if (step.entry == bystander) {
    reach(player, {.action = AccessKind::write,
                   .size = static_cast<std::uint32_t>(step.cell().size),
                   .address = block_.bytes() + step.offset});
  }
  outcome_.replies[player.step] = subject_.perform(step, block_.bits());
  close(player);
  spin_.reset();
}

bool Execution::reach(Player& player, Access access) {
  if (player.unscheduled > 0 || is_private(player, access)) {
    return false;
  }
  access.callers = player.callers_sum;
  close(player);
  player.pending = access;
  if (spin_ && spins_on(player, access)) {
    return false;
  }
  player.laps.approach(access);
  if (const int next = next_to_move(); next != player.thread) {
    crew_.pass(player.thread, next);
  }
  if (end_ != RunEnd::completed) {
    std::longjmp(player.way_out, 1);
  }
  player.spun = Player::Spun::no;
  if (player.on_detour && player.laps.is_spinning()) {
    start_spin(player);
    return false;
  }
  note_wide_race(player);
  record(player, access.action);
  player.laps.add(trace_.size() - 1);
  if (options_.before_each_access) {
    options_.before_each_access();
  }
  open(trace_.size() - 1);
  if (player.on_detour) {
    // The retry that follows is no spin.
    player.laps.clear();
    player.failed_spuriously = trace_.back().spurious = true;
    ++spurious_failures_;
  }
  return player.on_detour;
}

bool Execution::is_on_a_stack(const void* address) const {
  return std::ranges::any_of(players_,
                             [&](const Player& each) { return is_on_stack_of(each, address); });
}

bool Execution::is_private(const Player& player, const Access& access) {
  if (is_on_stack_of(player, access.address)) {
    // A thread that keeps to its own stack for so long is waiting for another to write there.
    shared_a_stack_ = shared_a_stack_ || ++private_accesses_ > longest_spin;
    return !options_.setup.stacks_shared && !shared_a_stack_;
  }
  private_accesses_ = 0;
  shared_a_stack_ = shared_a_stack_ || is_on_a_stack(access.address);
  return false;
}

void Execution::open(std::optional<std::size_t> visit) {
  open_visit_ = visit;
  block_.open(visit ? &trace_[*visit].access : nullptr);
}

void Execution::close(const Player& player) {
  if (!block_.close()) {
    blind_spot_ = {Blindness::unannounced_write, scenario_->steps[player.step].entry};
  }
  if (open_visit_) {
    Visit& visit = trace_[*open_visit_];
    visit.after = visit.access.only_reads() ? visit.before : visit.access.peek();
  }
}

void Execution::record(const Player& player, AccessKind action) {
  const Bits value = player.pending.peek();
  const Access& access = player.pending;
  const Bits expected =
      access.effect == nullptr ? value : access.effect(value, access.operands.a, access.operands.b);
  trace_.push_back({access, value, action == access.action ? expected : value, player.step});
  trace_.back().access.action = action;
  if (options_.keep_callers) {
    callers_.push_back(player.callers);
  }
}

void Execution::start_spin(const Player& player) {
  const bool last_resort = (possible_ & straight_turns) == 0;
  spin_ = {player.laps.undisturbed(), trace_.size(), player.laps.signature(), last_resort,
           last_resort && options_.last_spin > Seconds{} ? cpu_time() : Seconds{}};
  record(player, AccessKind::spin);
  trace_.back().repeats = 1;
  open(player.laps.last_lap().front());
}

/// Lets the access happen at once if it belongs to the spin. If not, ends the spin.
bool Execution::spins_on(Player& player, const Access& access) {
  const std::optional<std::size_t> visit = player.laps.repeated(spin_->visits, access);
  Visit& summary = trace_[spin_->summary];
  if (!visit || player.is_blocked()) {
    spin_.reset();
    return false;
  }
  // A loop that lets go of a lock on each lap keeps nobody waiting for good.
  if (spin_->last_resort && has_freed_another(player)) {
    player.spun = Player::Spun::while_others_could_move;
    spin_.reset();
    return false;
  }
  worker_state_.move_on();
  // It stops where it started if it can, since half a lap may leave a lock taken.
  const bool at_limit = summary.repeats >= (access.repeats(summary.access) ? 1 : 2) * longest_spin;
  if (at_limit &&
      (spin_->started == Seconds{} || cpu_time() - spin_->started > options_.last_spin)) {
    endless_spins_.insert(spin_->signature);
    spun_in_vain_ = spun_in_vain_ || !spin_->last_resort;
    player.spun =
        spin_->last_resort ? Player::Spun::as_a_last_resort : Player::Spun::while_others_could_move;
    spin_.reset();
    return false;
  }
  // The clock is read only once in a while.
  summary.repeats = at_limit ? 1 : summary.repeats + 1;
  trace_[*visit].before = access.peek();
  open(visit);
  return true;
}

bool Execution::has_freed_another(const Player& player) const {
  const Visit& last = trace_[open_visit_.value()];
  return last.before != last.after && std::ranges::any_of(players_, [&](const Player& other) {
           return &other != &player && other.phase == Player::Phase::playing &&
                  !other.is_blocked() && !other.laps.is_spinning();
         });
}

Turns Execution::possible_turns() {
  Turns possible = futile_ = 0;
  // No deadlock is declared until each thread has had its last resort.
  Turns last_resorts = 0;
  for (const Player& player : players_) {
    if (player.phase != Player::Phase::playing || player.is_blocked()) {
      continue;
    }
    const auto thread = static_cast<std::uint8_t>(player.thread);
    const Turns detour = bit_of({thread, true});
    if (!player.laps.is_spinning()) {
      possible |= bit_of({thread}) | (player.may_fail_spuriously() ? detour : 0);
    } else if (player.spun != Player::Spun::as_a_last_resort) {
      (player.spun == Player::Spun::no ? possible : last_resorts) |= detour;
      futile_ |= endless_spins_.contains(player.laps.signature()) ? detour : 0;
    }
  }
  return (possible & straight_turns) == 0 ? possible | last_resorts : possible;
}

int Execution::next_to_move() {
  int playing = Crew::director;
  for (const Player& player : players_) {
    // Each thread first runs up to its first access.
    if (player.phase == Player::Phase::called) {
      return player.thread;
    }
    playing = player.phase == Player::Phase::playing ? player.thread : playing;
  }
  if (playing == Crew::director || end_ != RunEnd::completed) {
    return playing;
  }
  possible_ = possible_turns();
  if (possible_ == 0 || turns_.size() == max_choices) {
    return abandon(possible_ == 0 ? RunEnd::deadlocked : RunEnd::too_long);
  }
  const Choice turn = chooser_->choose(*this, possible_);
  turns_.push_back(turn);
  worker_state_.add_turn(turn);
  players_[turn.thread].on_detour = turn.detour;
  return turn.thread;
}

int Execution::abandon(RunEnd end) {
  end_ = end;
  for (const Player& player : players_) {
    if (player.phase == Player::Phase::playing) {
      record(player, AccessKind::wait);
    }
  }
  return next_to_move();
}

bool Execution::commute(Choice first, Choice second) const {
  const auto meets_second = [&](const Access& one, bool one_writes) {
    return player(second.thread)
        .any_footprint(second.detour, [&](const Access& other, bool writes) {
          return (one_writes || writes) && one.overlaps(other);
        });
  };
  return first.thread != second.thread &&
         !player(first.thread).any_footprint(first.detour, meets_second);
}

/// A plain access of more than a word takes several instructions, but only one turn.
void Execution::note_wide_race(const Player& player) {
  const Access& own = player.pending;
  for (const Player& other : players_) {
    const Access& theirs = other.pending;
    if (&other == &player || other.phase != Player::Phase::playing) {
      continue;
    }
    for (const Player* wide : {&player, &other}) {
      if (wide->pending.size > sizeof(void*) && wide->pending.is_plain() && own.overlaps(theirs) &&
          (own.would_write() || theirs.would_write()) &&
          scenario_->steps[wide->step].entry != bystander) {
        blind_spot_ = {Blindness::wide_access, scenario_->steps[wide->step].entry};
      }
    }
  }
}

void Execution::undo_writes() {
  for (auto visit = trace_.rbegin(); visit != trace_.rend(); ++visit) {
    const Access& access = visit->access;
    if (visit->before != visit->after && !access.is_lock() && access.size <= sizeof(Bits) &&
        !is_on_a_stack(access.address)) {
      std::memcpy(const_cast<void*>(access.address), &visit->before, access.size);
    }
  }
}

}  // namespace atomverify
