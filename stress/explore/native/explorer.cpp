#include "explore/native/explorer.hpp"

#include "explore/native/code_tracking.hpp"
#include "explore/native/confirmation.hpp"
#include "explore/native/histories.hpp"
#include "explore/native/machine.hpp"
#include "explore/native/module_code.hpp"
#include "explore/native/unseen_order.hpp"

namespace atomverify {
namespace {

class NativeExplorer : public Explorer {
 public:
  NativeExplorer(const HostExecutor& executor, WorkerState& worker_state, MemoryModel model)
      : executor_(executor), worker_state_(worker_state), model_(model) {}

  void host(const std::function<void()>& body) override {
    dispatcher_ = make_fiber_dispatcher();
    machine_ = std::make_unique<NativeMachine>(executor_.subject(), *dispatcher_, worker_state_);
    histories_ = std::make_unique<NativeHistories>(*machine_, dispatcher_->has_fibers());
    machine_->host(executor_.team(), executor_.platform().threads, body);
  }

  [[nodiscard]] int places() const override { return WatchedBlock::places; }
  [[nodiscard]] Totals totals() const override {
    return {.schedules = schedules_ + histories_->schedules(),
            .spurious_failures = machine_->spurious_failures(),
            .stale_reads = machine_->stale_reads_injected(),
            .lesser_model = lesser_model_};
  }

  void listen(Feedback* feedback) override { CodeTracking::feedback = feedback; }
  std::vector<Constant> untold_constants(std::span<const CodeSite> sites) override {
    return code().constants_near(sites);
  }
  LineCoverage lines_reached(std::span<const EntryIndex>) override {
    return code().lines_reached();
  }

  std::optional<NotCovered> find_blind_spot(std::span<const Scenario> solos,
                                            Deadline deadline) override {
    return blind_spot_of(*machine_, solos, deadline);
  }

  /// First with no read stale, since such a failure is the better proof. If the model had no older
  /// value to offer on the way, that is all.
  Exploration explore(const Scenario& scenario, int place, Deadline deadline) override {
    if (NativeHistories::is_needed_for(scenario)) {
      return explore_within(scenario, place, NativeHistories::full_quota, deadline);
    }
    // Among four threads, a fault that the search would take long to reach may be a sample's.
    if (NativeHistories::is_crowded(scenario)) {
      if (Exploration found =
              explore_within(scenario, place, NativeHistories::full_quota, deadline);
          found.candidate) {
        return found;
      }
    }
    const MemoryModel weakest = warns_ && model_ != MemoryModel::sc ? MemoryModel::cpp : model_;
    RunOptions options{.setup = {.place = static_cast<std::uint8_t>(place), .model = weakest},
                       .deadline = deadline};
    // Stale reads that have done no harm so far are not worth a search of their own.
    if (stale_reads_seem_harmless_) {
      if (Exploration at_once = explore_with(scenario, options);
          !at_once.candidate || !has_stale_read(*at_once.candidate)) {
        return at_once;
      }
    }
    options.injects_stale_reads = false;
    Exploration found = explore_with(scenario, options);
    if (!found.exhausted || !machine_->could_read_stale()) {
      return found;
    }
    options.injects_stale_reads = true;
    options.setup.model = model_;
    found = explore_with(scenario, options);
    if (found.candidate && has_stale_read(*found.candidate) && !unseen_order().empty()) {
      return {.exhausted = true, .warning = std::move(found.candidate)};
    }
    if (found.exhausted && weakest != model_ && machine_->stale_reads().models_differ()) {
      options.setup.model = weakest;
      found.warning = explore_with(scenario, options).candidate;
    }
    stale_reads_seem_harmless_ = found.exhausted && !found.warning;
    return found;
  }

  /// A failure that would only be a warning is left to the smaller scenarios.
  Exploration explore_without_idle_laps(const Scenario& scenario, int place,
                                        Deadline deadline) override {
    Exploration found = explore_with(
        scenario, {.setup = {.place = static_cast<std::uint8_t>(place), .model = model_},
                   .deadline = deadline,
                   .drops_idle_laps = true});
    const bool in_doubt =
        found.candidate && has_stale_read(*found.candidate) && !unseen_order().empty();
    return in_doubt ? Exploration{} : found;
  }

  void stop_warning() override {
    warns_ = false;
    if (model_ != MemoryModel::sc && !unseen_order().empty()) {
      lesser_model_ = model_ = MemoryModel::sc;
    }
  }

  Exploration explore_within(const Scenario& scenario, int place, Quota quota,
                             Deadline deadline) override {
    return histories_->explore_within(scenario, place, quota, deadline);
  }

  std::vector<Habits> habits_of(std::span<const Scenario> solos, Deadline deadline) override {
    return histories_->habits_of(solos, deadline);
  }

  std::optional<std::vector<Wrap>> wraps_of(const Scenario& solo, Deadline deadline) override {
    return histories_->wraps_of(solo, deadline);
  }

  Witness with_fewest_switches(Witness candidate, Deadline deadline) override {
    if (NativeHistories::is_needed_for(candidate.scenario) ||
        (NativeHistories::is_crowded(candidate.scenario) && !has_stale_read(candidate))) {
      return histories_->with_fewest_switches(candidate, deadline);
    }
    machine_->load(candidate.scenario, {candidate.interleaving.value().schedule.setup, deadline});
    Witness simplest = minimise_switches(*machine_, candidate);
    simplest.interleaving.value().unseen_order = has_stale_read(simplest) ? unseen_order() : "";
    return simplest;
  }

  void confirm(const Confirmation& confirmation) override {
    confirm_on_real_threads(executor_, worker_state_, confirmation);
  }

 private:
  Exploration explore_with(const Scenario& scenario, const RunOptions& options) {
    Exploration found;
    Judge judge(scenario);
    machine_->load(scenario, options);
    const SearchLimits limits{.schedules = max_schedules, .samples = Quota{}.samples};
    const auto [end, schedules, sampled, effort] = search(*machine_, limits, [&](RunEnd run) {
      found.candidate = judge(run, machine_->outcome(), machine_->schedule());
      return found.candidate.has_value();
    });
    schedules_ += schedules;
    if (found.candidate && !has_stale_read(*found.candidate)) {
      found.candidate->interleaving.value().schedule.setup.model = MemoryModel::sc;
    }
    found.not_covered = machine_->blind_spot();
    if (!found.not_covered && (end == SearchEnd::too_large || end == SearchEnd::unrepeatable)) {
      found.not_covered = {{},
                           entries_in(scenario),
                           end == SearchEnd::too_large
                               ? "the schedules are too many or too long"
                               : "the same schedule takes other paths each time"};
      found.not_covered->why += sampled ? ", so they were only sampled" : "";
      found.sampled = sampled;
    }
    found.exhausted = end == SearchEnd::exhausted && !found.not_covered;
    return found;
  }

  /// Empty if there is none. Reading a large module's symbols is slow.
  const std::string& unseen_order() {
    if (!unseen_order_) {
      unseen_order_ = unseen_order_in(&executor_.subject().module()).value_or("");
    }
    return *unseen_order_;
  }

  const ModuleCode& code() { return code_ ? *code_ : code_.emplace(&executor_.subject().module()); }

  const HostExecutor& executor_;
  std::optional<ModuleCode> code_;
  WorkerState& worker_state_;
  MemoryModel model_;
  std::optional<MemoryModel> lesser_model_;
  bool warns_ = true;
  bool stale_reads_seem_harmless_ = false;
  std::optional<std::string> unseen_order_;
  std::unique_ptr<Dispatcher> dispatcher_;
  std::unique_ptr<NativeMachine> machine_;
  std::unique_ptr<NativeHistories> histories_;
  std::uint64_t schedules_ = 0;
};

class ExplorableHost : public HostExecutor {
 public:
  ExplorableHost(const Target& target, WorkerState& worker_state, MakeTeam make_team)
      : HostExecutor(target, worker_state, make_team),
        explorer_(*this, worker_state, target.memory_model) {}

  Explorer* explorer() override { return &explorer_; }

 private:
  NativeExplorer explorer_;
};

}  // namespace

std::unique_ptr<Executor> open_explorable_host(const Target& target, WorkerState& worker_state,
                                               MakeTeam make_team) {
  return std::make_unique<ExplorableHost>(target, worker_state, make_team);
}

}  // namespace atomverify
