#include "explore/native/histories.hpp"

#include <unistd.h>

#include <boost/container_hash/hash.hpp>
#include <map>
#include <set>

#include "explore/changes.hpp"
#include "explore/native/process_copy.hpp"
#include "explore/starving.hpp"
#include "explore/wraps.hpp"

namespace atomverify {
namespace {

bool run_alone_on(NativeMachine& machine, const Scenario& solo, const RunOptions& options) {
  Scheduler scheduler;
  machine.load(solo, options);
  const RunEnd end = machine.run(scheduler);
  return end == RunEnd::completed || end == RunEnd::setup_changed;
}

struct SearchedSetting {
  SearchResult result{SearchEnd::out_of_time};
  bool has_blind_spot = false;
  std::optional<Witness> candidate;
};

SearchedSetting search_on(Machine& machine, const Scenario& scenario, Quota quota) {
  SearchedSetting searched;
  Judge judge(scenario);
  const auto fails = [&](RunEnd end) {
    searched.candidate = judge(end, machine.outcome(), machine.schedule());
    return searched.candidate.has_value();
  };
  const SearchLimits limits{
      .schedules = quota.schedules, .samples = quota.samples, .spins_on = false};
  searched.result = scenario.setting.series
                        ? starve(machine, scenario.setting.series->interference, fails)
                        : search(machine, limits, fails);
  return searched;
}

/// Gives back what `work` finds in a copy of the process.
SearchedSetting search_in_copy(const Scenario& scenario,
                               const std::function<SearchedSetting()>& work) {
  Tape tape;
  run_in_copy([&] {
    const SearchedSetting searched = work();
    tape.put(searched.result);
    tape.put(searched.has_blind_spot);
    if (const auto& candidate = searched.candidate) {
      const Interleaving& interleaving = candidate->interleaving.value();
      tape.put_outcome(scenario, candidate->outcome.value_or(Outcome{}));
      tape.put(interleaving.schedule.setup);
      tape.put_all(interleaving.schedule.choices);
      tape.put(interleaving.fewest_switches);
    }
  });
  SearchedSetting searched{.result = tape.get<SearchResult>(), .has_blind_spot = tape.get<bool>()};
  searched.result.effort += copy_effort;
  if (!tape.at_end()) {
    const Outcome outcome = tape.get_outcome(scenario);
    Schedule schedule{tape.get<RunSetup>()};
    tape.get_all(schedule.choices);
    const RunEnd end = outcome.replies.empty() ? RunEnd::deadlocked : RunEnd::completed;
    searched.candidate = Judge(scenario)(end, outcome, schedule);
    searched.candidate.value().interleaving.value().fewest_switches = tape.get<bool>();
  }
  return searched;
}

/// Gives `work` a machine whose runs all start from one state: that of the scenario's age, or else
/// the present one.
SearchedSetting from_one_state(NativeMachine& machine, const Scenario& scenario,
                               const RunOptions& options,
                               const std::function<SearchedSetting(Machine&)>& work) {
  const std::uint32_t age = scenario.setting.age.value_or(0);
  const auto from_here = [&] {
    CopyingMachine copying(machine, scenario, options);
    SearchedSetting searched = work(copying);
    searched.has_blind_spot = copying.has_blind_spot();
    // An unscheduled call takes about as long as a scheduled access.
    searched.result.effort += searched.result.schedules * copy_effort + age;
    return searched;
  };
  if (age == 0) {
    return from_here();
  }
  return search_in_copy(scenario, [&] {
    const Scenario solo{scenario.initial, {scenario.steps.front()}, scenario.setting};
    RunOptions ageing = options;
    ageing.earlier_calls = age - 1;
    return run_alone_on(machine, solo, ageing) ? from_here() : SearchedSetting{};
  });
}

/// What the last run did outside the block and the stacks.
struct OwnMemory {
  explicit OwnMemory(const NativeMachine& machine) {
    for (const TraceEvent& event : machine.trace()) {
      const Access& access = event.access;
      boost::hash_combine(path, access.code);
      if (machine.is_in_block(access.location) || machine.is_on_a_stack(access.location)) {
        continue;
      }
      touched.insert(access.location.address);
      if (!only_reads(access.action)) {
        changed.add({access.location, event.before, event.after});
      }
    }
  }

  std::size_t path = 0;
  std::set<std::uintptr_t> touched;
  ChangedWords changed;
};

/// In a copy. One entry may set up what the others would have, had they come first.
std::vector<Habits> observe_habits(NativeMachine& machine, std::span<const Scenario> solos,
                                   Deadline deadline) {
  std::vector<Habits> habits;
  std::vector<std::set<std::uintptr_t>> touched;
  std::set<std::uintptr_t> set_up;
  for (Scenario solo : solos) {
    solo.setting.age = 0;
    const auto call = [&] {
      run_alone_on(machine, solo, {.deadline = deadline});
      return OwnMemory(machine);
    };
    const OwnMemory first = call();
    const OwnMemory second = call();
    const OwnMemory third = call();
    Habits& habit = habits.emplace_back(habits_from(second.changed, third.changed));
    habit.sets_up = first.path != second.path ||
                    first.changed.lasting().size() > third.changed.lasting().size();
    for (const Change& word : first.changed.lasting()) {
      if (habit.sets_up) {
        set_up.insert(word.location.address);
      }
    }
    touched.push_back(first.touched);
  }
  for (std::size_t i = 0; i < habits.size(); ++i) {
    habits[i].sets_up |=
        std::ranges::any_of(touched[i], [&](std::uintptr_t each) { return set_up.contains(each); });
  }
  return habits;
}

/// In a copy. `calls` is kept at the number of those that have gone well.
void observe_wraps(NativeMachine& machine, Scenario solo, Deadline deadline, Tape& wraps,
                   Tape& calls) {
  // A hang must be told from a slow call soon, and 65,536 slow calls would take too long anyway.
  constexpr std::uint32_t calls_per_allowance = 1024;
  constexpr Seconds allowance{0.03};
  constexpr std::uint32_t traced_calls = 3;
  struct Watched {
    Location location;
    WrapFinder finder;
  };
  solo.setting.age = 0;
  std::map<std::uintptr_t, Bits> at_first;
  std::vector<Watched> watched;
  std::uint32_t call = 0;
  for (; call < traced_calls && run_alone_on(machine, solo, {.deadline = deadline}); ++call) {
    for (const Change& word : OwnMemory(machine).changed.lasting()) {
      const auto [known, is_new] = at_first.try_emplace(word.location.address, word.before);
      if (call + 1 == traced_calls && word.location.size <= sizeof(std::uint64_t)) {
        watched.push_back({word.location, WrapFinder(static_cast<std::uint64_t>(known->second))});
      }
    }
  }
  const Outcome usual = machine.outcome();
  const auto look = [&](const Reply& reply, Bits block) {
    if (reply != usual.replies.front() || block != usual.final || deadline.passed()) {
      _exit(EXIT_FAILURE);
    }
    calls.clear();
    calls.put(++call);
    for (Watched& each : watched) {
      const auto word = static_cast<std::uint64_t>(newest(each.location));
      if (const std::optional<Wrap> wrap = each.finder.after_call(call, word)) {
        wraps.put(*wrap);
      }
    }
    if (call % calls_per_allowance == 0) {
      limit_cpu_time(allowance);
    }
  };
  limit_cpu_time(allowance);
  run_alone_on(machine, solo,
               {.deadline = deadline, .earlier_calls = calls_to_wrap, .after_earlier_call = look});
}

}  // namespace

Exploration NativeHistories::explore_within(const Scenario& scenario, int place, Quota quota,
                                            Deadline deadline) {
  if (scenario.setting.age ? !can_copy() : NativeMachine::subject_has_threads.load()) {
    return {};
  }
  const RunOptions options{.setup = {static_cast<std::uint8_t>(place)}, .deadline = deadline};
  const auto work = [&](Machine& machine) { return search_on(machine, scenario, quota); };
  const auto run_after_run = [&] {
    machine_.load(scenario, options);
    SearchedSetting searched = work(machine_);
    searched.has_blind_spot = machine_.blind_spot().has_value();
    return searched;
  };
  SearchedSetting searched;
  if (scenario.setting.age) {
    searched = from_one_state(machine_, scenario, options, work);
  } else if (scenario.threads() < 3 || !can_copy()) {
    searched = run_after_run();
  } else {
    // A run may break a lock for good and still end well, so that a later one fails and proves
    // nothing. Smaller scenarios are too many to give each a copy.
    searched = search_in_copy(scenario, run_after_run);
    if (searched.candidate) {
      if (SearchedSetting alone = from_one_state(machine_, scenario, options, work);
          alone.candidate) {
        searched = std::move(alone);
      }
    }
  }
  schedules_ += searched.result.schedules;
  return {.exhausted = searched.result.end == SearchEnd::exhausted && !searched.has_blind_spot,
          .candidate = searched.candidate,
          .sampled = searched.result.sampled && !searched.has_blind_spot,
          .effort = searched.result.effort};
}

Witness NativeHistories::with_fewest_switches(Witness candidate, Deadline deadline) {
  constexpr std::uint64_t schedules_per_bound = 100;
  if (candidate.scenario.setting.series || !can_copy()) {
    return candidate;
  }
  const RunOptions options{.setup = candidate.interleaving.value().schedule.setup,
                           .deadline = deadline};
  const SearchedSetting searched =
      from_one_state(machine_, candidate.scenario, options, [&](Machine& machine) {
        return SearchedSetting{.candidate =
                                   minimise_switches(machine, candidate, schedules_per_bound)};
      });
  if (searched.candidate) {
    candidate.outcome = searched.candidate->outcome;
    candidate.interleaving = searched.candidate->interleaving;
  }
  return candidate;
}

std::vector<Habits> NativeHistories::habits_of(std::span<const Scenario> solos, Deadline deadline) {
  // Each schedule of first use would take as long again.
  constexpr Seconds longest_set_up{0.5};
  Tape tape;
  const auto observe = [&] {
    limit_cpu_time(longest_set_up);
    tape.put_all(observe_habits(machine_, solos, deadline));
  };
  std::vector<Habits> habits;
  if (can_copy() && try_in_copy(observe) && !deadline.passed()) {
    tape.get_all(habits);
  }
  return habits;
}

std::optional<std::vector<Wrap>> NativeHistories::wraps_of(const Scenario& solo,
                                                           Deadline deadline) {
  if (!can_copy()) {
    return std::nullopt;
  }
  Tape found;
  Tape calls;
  const bool got_through =
      try_in_copy([&] { observe_wraps(machine_, solo, deadline, found, calls); });
  std::vector<Wrap> wraps;
  while (!found.at_end()) {
    wraps.push_back(found.get<Wrap>());
  }
  if (!got_through) {
    if (calls.at_end() || deadline.passed()) {
      return std::nullopt;
    }
    wraps.push_back({.call = calls.get<std::uint32_t>() + 1, .goes_wrong = true});
  }
  return wraps;
}

}  // namespace atomverify
