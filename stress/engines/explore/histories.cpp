#include "engines/explore/histories.hpp"

#include "engines/explore/representatives.hpp"
#include "engines/explore/shrinking.hpp"
#include "engines/judging.hpp"
#include "engines/pair_table.hpp"
#include "explore/explorer.hpp"
#include "findings/notation.hpp"
#include "generators/scenarios.hpp"
#include "generators/settings.hpp"
#include "generators/suitability.hpp"

namespace atomverify {
namespace {

using Scenarios = std::vector<Scenario>;

struct StageLimits {
  /// In accesses. No further pair is begun after so many.
  std::uint64_t effort;
  Quota quota;
};

/// By stage. Together they take about half a second, on a subject that has work for all of them.
constexpr std::array<StageLimits, 8> stage_limits{{{800'000, {150, 48}},
                                                   {400'000, {100, 24}},
                                                   {500'000, {200, 32}},
                                                   {400'000, {200, 64}},
                                                   {150'000, {300, 64}},
                                                   {900'000, {}},
                                                   {300'000, {}},
                                                   {300'000, {40, 128}}}};

/// Gets through a thousand laps of a loop of two accesses.
constexpr std::uint32_t starving_calls = 2100;
/// A stamp of up to ten bits has then come round.
constexpr std::uint32_t window_calls = 1 << 10;
constexpr std::uint32_t long_window_calls = 1 << 16;
/// In another page and cache line, and at another place in each.
constexpr std::uint32_t odd_distance = 4096 + 64 + 16;

/// Whether any number of its calls in a row can change the cell, whatever the lone call does.
bool is_tireless(Operation rival, Operation lone) {
  const bool lone_overwrites =
      lone == Operation::load || lone == Operation::store || lone == Operation::exch;
  return rival == Operation::add || rival == Operation::sub || rival == Operation::exch ||
         rival == Operation::store || (rival == Operation::cas && lone_overwrites);
}

class HistorySearch {
 public:
  HistorySearch(Executor& executor, const Plan& plan, const Emit& emit)
      : explorer_(explorer_of(executor)),
        executor_(executor),
        entries_(executor.entries()),
        plan_(plan),
        emit_(emit),
        pair_table_(entries_, plan),
        rng_(plan.seed),
        end_(plan.budget + plan.patience),
        habits_(entries_.size()) {
    for (const HistoryStage stage : all_of<HistoryStage>()) {
      evidence_.histories.push_back({stage});
    }
  }

  void run_all_but_four_threads() {
    // These come first, as they need the subject as its set-up left it.
    const bool knows_habits = learn_habits();
    const auto in_doubt = [&](const Pair& pair) {
      return !knows_habits && pair.first == pair.second;
    };
    run(HistoryStage::first_use, &HistorySearch::at_first_use, [&](const Pair& pair) {
      return meets(pair) && (in_doubt(pair) || has(pair, &Habits::sets_up));
    });
    run(HistoryStage::wraps, &HistorySearch::at_wraps, [&](const Pair& pair) {
      return meets(pair) && (in_doubt(pair) || has(pair, &Habits::counts));
    });
    warm_up(executor_, plan_);
    run(HistoryStage::edges, &HistorySearch::at_edges, [](const Pair&) { return true; });
    run(HistoryStage::far_apart, &HistorySearch::far_apart, [&](const Pair& pair) {
      return pair.second == bystander ||
             (meets(pair) && pair.offset == 0 && (pair.first != pair.second || fills_block(pair)));
    });
    run(HistoryStage::watched, &HistorySearch::watched, [&](const Pair& pair) {
      return has_one_type(pair) &&
             reveals_value(entries_[pair.first].form) != reveals_value(entries_[pair.second].form);
    });
    run(HistoryStage::every_lap, &HistorySearch::starved_on_every_lap,
        [&](const Pair& pair) { return !rivals_in(pair).empty(); });
    run(HistoryStage::one_window, &HistorySearch::starved_in_one_window, [&](const Pair& pair) {
      return meets(pair) && !rivals_in(pair).empty() && has(pair, &Habits::counts);
    });
    report();
  }

  void run_four_threads() {
    learn_habits();
    warm_up(executor_, plan_);
    run(HistoryStage::four_threads, &HistorySearch::among_four,
        [&](const Pair& pair) { return has_one_type(pair); });
    report();
  }

  /// It adds no evidence, and so has no stage of its own.
  void run_second_calls() {
    learn_habits();
    run(HistoryStage::first_use, &HistorySearch::with_second_calls,
        [](const Pair& pair) { return pair.second != bystander; });
  }

 private:
  using Draw = Scenarios (HistorySearch::*)(const Representative&);

  // Which pairs a stage is for.

  static bool meets(const Pair& pair) { return pair.relation == Relation::overlapping; }

  [[nodiscard]] bool has_one_type(const Pair& pair) const {
    return meets(pair) && entries_[pair.first].cxx_type == entries_[pair.second].cxx_type;
  }

  [[nodiscard]] bool fills_block(const Pair& pair) const {
    return size_of(entries_[pair.first].type) == block_size;
  }

  template <class Member>
  [[nodiscard]] bool has(const Pair& pair, Member habit) const {
    return habits_[pair.first].*habit || (pair.second != bystander && habits_[pair.second].*habit);
  }

  /// Each lone call, with the entry that can starve it.
  [[nodiscard]] std::vector<std::pair<EntryIndex, EntryIndex>> rivals_in(const Pair& pair) const {
    if (pair.first == pair.second || pair.second == bystander) {
      return {{pair.first, pair.second}};
    }
    std::vector<std::pair<EntryIndex, EntryIndex>> rivals;
    for (const auto& [lone, rival] :
         {std::pair(pair.first, pair.second), std::pair(pair.second, pair.first)}) {
      if (has_one_type(pair) &&
          (entries_[lone].operation == Operation::load ||
           is_tireless(entries_[rival].operation, entries_[lone].operation))) {
        rivals.emplace_back(lone, rival);
      }
    }
    return rivals;
  }

  // The scenarios of each stage.

  Scenarios at_first_use(const Representative& chosen) {
    const Pair& pair = chosen.pair;
    Scenarios scenarios = showing(pair);
    // A table that grows is set up for each address.
    if (pair.first == pair.second && !fills_block(pair)) {
      add_apart(scenarios, pair, 2, {odd_distance});
    }
    for (Scenario& scenario : scenarios) {
      scenario.setting.age = 0;
    }
    return scenarios;
  }

  /// Each thread calls again, and so meets any lock that the race has left taken. With an age, no
  /// schedule meets what another has left.
  Scenarios with_second_calls(const Representative& chosen) {
    Scenarios scenarios = at_first_use(chosen);
    for (Scenario& scenario : scenarios) {
      const std::vector<Step> steps = std::exchange(scenario.steps, {});
      for (const Step& step : steps) {
        scenario.steps.insert(scenario.steps.end(), 2, step);
      }
    }
    std::erase_if(scenarios, [](const Scenario& each) { return !is_portable(each); });
    return scenarios;
  }

  Scenarios at_wraps(const Representative& chosen) {
    constexpr std::size_t most_ages = 12;
    Scenarios drawn = showing(chosen.pair);
    if (drawn.empty()) {
      return {};
    }
    Scenario& scenario = drawn.back();
    if (!habits_[scenario.steps[0].entry].counts) {
      std::swap(scenario.steps[0], scenario.steps[1]);
      std::swap(scenario.steps[0].thread, scenario.steps[1].thread);
    }
    const Scenario solo{scenario.initial, {scenario.steps[0]}};
    effort_ += long_window_calls;
    const std::optional<std::vector<Wrap>> wraps = explorer_.wraps_of(solo, end_);
    if (!wraps) {
      return {};
    }
    // A subject that counts may also start out wrong.
    std::set<std::uint32_t, std::greater<>> ages{0};
    Scenarios scenarios;
    for (const auto& [call, comes_round, goes_wrong] : *wraps) {
      if (goes_wrong) {
        scenarios.emplace_back(solo).setting.age = call - 1;
        is_cut_short_ = true;
        continue;
      }
      // The call that wraps meets the one before it and the one after, and then those that follow.
      ages.insert({std::max(call, 2U) - 2, call - 1, comes_round ? call : 0});
      if (comes_round) {
        periods_[habits_[solo.steps[0].entry].memory].insert(call);
      }
    }
    for (auto age = ages.begin(); age != ages.end() && scenarios.size() < most_ages; ++age) {
      scenarios.emplace_back(scenario).setting.age = *age;
    }
    std::ranges::reverse(scenarios);
    return scenarios;
  }

  Scenarios at_edges(const Representative& chosen) {
    Scenarios drawn = showing(chosen.pair);
    // A crash is not shrunk, so one that needs no race should be met without.
    // A load is not paired with itself, but with the bystander.
    const bool has_one_entry = entries_in(chosen.pair).size() == 1;
    if (const auto solo = has_one_entry ? solo_of(chosen.pair.first) : std::nullopt) {
      drawn.insert(drawn.begin(), *solo);
    }
    Scenarios scenarios;
    for (const Scenario& scenario : drawn) {
      for (const Boundary boundary : {Boundary::cache_line, Boundary::page}) {
        std::ranges::move(at_boundary(scenario, boundary), std::back_inserter(scenarios));
      }
    }
    return scenarios;
  }

  Scenarios far_apart(const Representative& chosen) {
    const Pair& pair = chosen.pair;
    Scenarios scenarios;
    if (fills_block(pair)) {
      return scenarios;
    }
    if (!has(pair, &Habits::memory)) {
      add_apart(scenarios, pair, 2, {odd_distance});
      return scenarios;
    }
    // The last two share a slot of a table, if it has a power of two of them, or up to a few
    // hundred.
    const std::uint32_t colliding = colliding_distance(pair.first).value_or(1 << 16);
    add_apart(scenarios, pair, 2, {odd_distance, 64, 4096, widest_gap, colliding});
    if (chosen.novelty <= Novelty::operation && executor_.platform().threads > 2) {
      add_apart(scenarios, pair, 3, {widest_gap, colliding});
    }
    return scenarios;
  }

  /// A call that shows nothing may take effect twice, or late, or undo another.
  Scenarios watched(const Representative& chosen) {
    auto [mute, telling] = std::pair(chosen.pair.first, chosen.pair.second);
    if (reveals_value(entries_[mute].form)) {
      std::swap(mute, telling);
    }
    Scenarios scenarios;
    add_telling(scenarios, {step_of(entries_, mute, 0, 0), step_of(entries_, telling, 1, 0),
                            step_of(entries_, mute, 1, 0), step_of(entries_, telling, 1, 0)});
    return scenarios;
  }

  Scenarios starved_on_every_lap(const Representative& chosen) {
    // A loop that also goes through the subject's own memory has longer laps.
    const std::uint32_t calls = (has(chosen.pair, &Habits::memory) ? 2 : 1) * starving_calls;
    return starving(chosen.pair, Interference::every_lap, {calls});
  }

  Scenarios starved_in_one_window(const Representative& chosen) {
    std::set<std::uint32_t> lengths;
    for (const EntryIndex entry : entries_in(chosen.pair)) {
      const std::set<std::uint32_t>& periods = periods_[habits_[entry].memory];
      lengths.insert(periods.begin(), periods.end());
    }
    if (lengths.empty()) {
      lengths.insert(long_window_calls);
    }
    std::erase_if(lengths, [&](std::uint32_t calls) {
      return window_calls % calls == 0 ||
             (calls > 4 * window_calls && chosen.novelty != Novelty::memory);
    });
    lengths.insert(window_calls);
    return starving(chosen.pair, Interference::one_window, lengths);
  }

  Scenarios among_four(const Representative& chosen) {
    Scenarios scenarios;
    if (executor_.platform().threads >= max_threads) {
      std::vector<Step> steps;
      steps.reserve(max_threads);
      for (int thread = 0; thread < max_threads; ++thread) {
        steps.push_back(
            step_of(entries_, thread % 2 == 0 ? chosen.pair.first : chosen.pair.second, thread, 0));
      }
      add_telling(scenarios, steps);
    }
    return scenarios;
  }

  // What those are made of.

  /// One call against one, such that a lost update would show in each.
  Scenarios showing(const Pair& pair) {
    Scenarios scenarios;
    for (const Suspect suspect : {Suspect::first, Suspect::second}) {
      if (suspect == Suspect::first || (pair.first != pair.second && pair.second != bystander)) {
        if (auto scenario = draw(pair_scenarios(entries_, pair, suspect), rng_, 0)) {
          scenarios.push_back(std::move(*scenario));
        }
      }
    }
    return scenarios;
  }

  void add_telling(Scenarios& scenarios, std::vector<Step> steps) {
    if (auto scenario = draw(telling_scenarios(std::move(steps)), rng_, 0)) {
      scenarios.push_back(std::move(*scenario));
    }
  }

  /// The second thread has the far cell.
  void add_apart(Scenarios& scenarios, const Pair& pair, int threads,
                 const std::set<std::uint32_t>& distances) {
    std::vector<Step> steps{
        step_of(entries_, pair.first, 0, 0),
        step_of(entries_, pair.second == bystander ? pair.first : pair.second, 1, far_offset),
        step_of(entries_, pair.first, 2, 0)};
    steps.resize(static_cast<std::size_t>(threads));
    if (const auto scenario = draw(telling_scenarios(std::move(steps)), rng_, 0)) {
      for (const std::uint32_t distance : distances) {
        scenarios.push_back(with_cells_apart(*scenario, distance));
      }
    }
  }

  Scenarios starving(const Pair& pair, Interference interference,
                     const std::set<std::uint32_t>& lengths) {
    constexpr std::uint64_t effort_to_draw = 1000;
    Scenarios scenarios;
    for (const std::uint32_t calls : lengths) {
      for (const auto& [lone, rival] : rivals_in(pair)) {
        effort_ += effort_to_draw;
        if (auto scenario =
                starving_scenario(entries_, lone, rival, pair.relation, interference, calls)) {
          scenarios.push_back(std::move(*scenario));
        }
      }
    }
    return scenarios;
  }

  std::optional<Scenario> solo_of(EntryIndex entry) {
    Scenarios solos;
    add_telling(solos, {step_of(entries_, entry, 0, 0)});
    drop_unrunnable(executor_, solos, [](const Event&) {});
    return solos.empty() ? std::nullopt : std::optional(solos.front());
  }

  bool learn_habits() {
    Scenarios solos;
    for (const EntryIndex entry : plan_.entries) {
      if (auto solo = is_open({entry}) ? solo_of(entry) : std::nullopt) {
        solos.push_back(std::move(*solo));
      }
    }
    const std::vector<Habits> habits = explorer_.habits_of(solos, end_);
    for (std::size_t i = 0; i < habits.size(); ++i) {
      habits_[solos[i].steps.front().entry] = habits[i];
    }
    return !habits.empty();
  }

  /// How far away a cell is for which the entry takes the same lock, if one can be found.
  std::optional<std::uint32_t> colliding_distance(EntryIndex entry) {
    constexpr std::uint32_t tries = 600;
    constexpr std::uint64_t effort_per_try = 60;
    const auto [known, is_new] = collisions_.try_emplace(habits_[entry].memory);
    const std::optional<Scenario> solo = is_new ? solo_of(entry) : std::nullopt;
    if (!solo) {
      return known->second;
    }
    Scenarios solos(tries, *solo);
    solos[0] = with_cells_apart(solos[0], odd_distance);
    for (std::uint32_t i = 1; i < tries; ++i) {
      solos[i].initial <<= 8 * far_offset;
      solos[i].steps[0].offset = far_offset;
      solos[i] = with_cells_apart(solos[i], i * odd_distance);
    }
    effort_ += tries * effort_per_try;
    const std::vector<Habits> habits = explorer_.habits_of(solos, end_);
    for (std::uint32_t i = 1; i < habits.size() && !known->second; ++i) {
      if (habits[i].memory == habits[0].memory) {
        known->second = i * odd_distance;
      }
    }
    return known->second;
  }

  // The search.

  /// What is wrong alone fails on every schedule.
  [[nodiscard]] bool is_open(const EntrySet& entry_set) const {
    return !pair_table_.settles(entry_set) && !pair_table_.tolerates_any(entry_set);
  }

  template <class Applies>
  void run(HistoryStage stage, Draw draw_for, Applies applies) {
    constexpr std::uint64_t effort_per_pair = 500;
    constexpr Seconds usual_time{0.5};
    std::vector<Pair> pairs;
    for (const PairRecord& record : pair_table_.records()) {
      if (record.own() && !record.set_aside && applies(record.pair)) {
        pairs.push_back(record.pair);
      }
    }
    HistoryEvidence& evidence = evidence_.histories.at(static_cast<std::size_t>(stage));
    const auto [usual_effort, quota] = stage_limits.at(static_cast<std::size_t>(stage));
    const double effort = static_cast<double>(usual_effort) *
                          (plan_.open_ended ? std::max(1.0, plan_.budget / usual_time) : 1);
    evidence.pairs = pairs.size();
    effort_ = 0;
    const auto memory_of = [&](EntryIndex entry) { return habits_[entry].memory; };
    for (const Representative& chosen : by_novelty(entries_, std::move(pairs), memory_of, rng_)) {
      // No lock should go untried because of the others.
      const double allowed = chosen.novelty == Novelty::memory ? 4 * effort : effort;
      if (static_cast<double>(effort_) >= allowed || end_.passed()) {
        break;
      }
      if (is_open(entries_in(chosen.pair))) {
        effort_ += effort_per_pair;
        is_cut_short_ = false;
        Scenarios scenarios = (this->*draw_for)(chosen);
        drop_unrunnable(executor_, scenarios, [](const Event&) {});
        explore_all(chosen.pair, scenarios, quota, evidence);
      }
    }
    pair_table_.refresh();
  }

  /// Stops at a fault.
  void explore_all(const Pair& pair, const Scenarios& scenarios, Quota quota,
                   HistoryEvidence& evidence) {
    bool reached = !scenarios.empty() && !is_cut_short_;
    for (const Scenario& scenario : scenarios) {
      const Exploration found = explore(scenario, quota);
      if (found.candidate) {
        const Witness candidate = shrunk(*found.candidate, quota);
        emit_(Candidate{candidate});
        pair_table_.record(candidate);
        ++evidence.pairs_reached;
        return;
      }
      evidence.exhausted += found.exhausted ? 1 : 0;
      evidence.sampled += found.sampled ? 1 : 0;
      if (found.sampled) {
        evidence.sampled_pairs.insert(pair_text(entries_, pair));
      }
      reached = reached && (found.exhausted || found.sampled);
    }
    evidence.pairs_reached += reached ? 1 : 0;
  }

  Exploration explore(const Scenario& scenario, Quota quota) {
    constexpr std::uint64_t effort_per_scenario = 50;
    // A replay tries this place first.
    Exploration found = explorer_.explore_within(scenario, 0, quota, end_);
    effort_ += found.effort + effort_per_scenario;
    return found;
  }

  Witness shrunk(Witness candidate, Quota quota) {
    return shrink_candidate(explorer_, std::move(candidate), end_,
                            [&](const Scenario& smaller) { return explore(smaller, quota); });
  }

  /// Only once, since a worker that takes over from a crashed one starts again.
  void report() {
    evidence_.schedules = explorer_.totals().schedules;
    evidence_.states = explorer_.totals().states;
    evidence_.lines = explorer_.lines_reached(plan_.entries);
    evidence_.seconds = stopwatch_.elapsed().count();
    emit_(Evidence{.explore = evidence_});
  }

  Explorer& explorer_;
  Executor& executor_;
  const Entries& entries_;
  const Plan& plan_;
  const Emit& emit_;
  PairTable pair_table_;
  Rng rng_;
  Stopwatch stopwatch_;
  Deadline end_;
  ExploreEvidence evidence_;
  /// By entry.
  std::vector<Habits> habits_;
  /// By `Habits::memory`: after how many calls a counter comes round, and where its lock is taken
  /// for another cell.
  std::map<std::size_t, std::set<std::uint32_t>> periods_;
  std::map<std::size_t, std::optional<std::uint32_t>> collisions_;
  /// Of the stage.
  std::uint64_t effort_ = 0;
  /// Whether the pair's scenarios are not all that its stage stands for.
  bool is_cut_short_ = false;
};

}  // namespace

void run_histories(Executor& executor, const Plan& plan, const Emit& emit) {
  explorer_of(executor).host(
      [&] { HistorySearch(executor, plan, emit).run_all_but_four_threads(); });
}

void run_four_threads(Executor& executor, const Plan& plan, const Emit& emit) {
  explorer_of(executor).host([&] { HistorySearch(executor, plan, emit).run_four_threads(); });
}

void run_second_calls(Executor& executor, const Plan& plan, const Emit& emit) {
  explorer_of(executor).host([&] { HistorySearch(executor, plan, emit).run_second_calls(); });
}

}  // namespace atomverify
