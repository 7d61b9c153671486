// The watchdog and the sharing of time, on readings and figures that the tests make up.

#include "campaign/watchdog.hpp"
#include "engines/stress/race_tests.hpp"
#include "support/catch.hpp"

namespace atomverify::testing::supervision {
namespace {

struct Watched {
  std::optional<Ending> ending;
  double seconds = 0;
};

/// Watches one activity for up to 1,000 s, in which the worker gets so much of a core.
Watched watch(Activity activity, double share_of_a_core, bool moves_on = false) {
  Watchdog watchdog({});
  const Seconds tick = Watchdog::tick;
  for (std::uint64_t ticks = 0; tick * ticks < Seconds(1000); ++ticks) {
    if (const auto end = watchdog.check(
            {activity, moves_on ? ticks + 1 : 1, tick * ticks * share_of_a_core, tick})) {
      return {end->ending, std::round((tick * ticks).count())};
    }
  }
  return {};
}

/// Each engine's plan, once the time has been shared out for 1,000 pairs.
std::map<Engine, Plan> shared(const std::vector<Engine>& engines, std::optional<Seconds> time) {
  std::vector<Plan> plans;
  for (const Engine engine : in_turn(engines)) {
    plans.push_back(
        {.engine = engine, .patience = Seconds(60), .leads = engine == leader_of(engines)});
  }
  share_time(plans, time, 1000);
  std::map<Engine, Plan> by_engine;
  for (const Plan& plan : plans) {
    by_engine[plan.engine.value()] = plan;
  }
  return by_engine;
}

long milliseconds(Seconds time) { return std::lround(time.count() * 1000); }

}  // namespace

TEST_CASE("A call hangs by its CPU time, however busy the machine", "[watchdog]") {
  const auto [activity, share, seconds] = GENERATE(table<Activity, double, double>(
      {{Activity::alone, 1, 1}, {Activity::alone, 0.01, 100}, {Activity::warm_up, 1, 5}}));
  CHECK(watch(activity, share).ending == Ending::spun);
  CHECK(std::abs(watch(activity, share).seconds - seconds) <= 1);
}

TEST_CASE("What sleeps, or spins in a race, only stalls", "[watchdog]") {
  const auto [activity, share, seconds] = GENERATE(table<Activity, double, double>(
      {{Activity::alone, 0, 10}, {Activity::race, 1, 10}, {Activity::setup, 1, 60}}));
  CHECK(watch(activity, share).ending == Ending::stalled);
  CHECK(watch(activity, share).seconds == seconds);
  CHECK_FALSE(watch(activity, share, true).ending);
}

TEST_CASE("Time in which the watchdog was stopped does not count", "[watchdog]") {
  Watchdog watchdog({});
  for (int reading = 0; reading < 10; ++reading) {
    CHECK_FALSE(watchdog.check({Activity::race, 1, {}, Seconds(3600)}));
  }
}

TEST_CASE("Whichever engines run, they share no more than the time that was set", "[time]") {
  for (unsigned choice = 1; choice < 1U << all_of<Engine>().size(); ++choice) {
    std::vector<Engine> engines = all_of<Engine>();
    std::erase_if(engines,
                  [&](Engine each) { return (choice >> static_cast<int>(each) & 1) == 0; });
    Seconds sum{};
    for (const auto& [engine, plan] : shared(engines, Seconds(10))) {
      sum += plan.budget;
      CHECK_FALSE(plan.budget_once_decided);
    }
    CAPTURE(choice);
    CHECK(milliseconds(sum) == (engines == std::vector{Engine::sequential} ? 0 : 10'000));
  }
}

TEST_CASE("By default the time grows with the pairs, and exploration comes on top", "[time]") {
  auto plans = shared({Engine::sequential, Engine::stress, Engine::storm, Engine::explore}, {});
  CHECK(milliseconds(plans[Engine::stress].budget) == 1560);
  CHECK(milliseconds(plans[Engine::storm].budget) == 390);
  CHECK(milliseconds(plans[Engine::explore].budget) == 1950);
  CHECK(milliseconds(plans[Engine::stress].budget_once_decided.value()) == 560);
  CHECK(milliseconds(plans[Engine::stress].patience) == 60'000);
  CHECK(milliseconds(plans[Engine::storm].patience) == 0);
  CHECK_FALSE(plans[Engine::explore].open_ended);
  CHECK(shared({Engine::explore}, {})[Engine::explore].open_ended);
}

TEST_CASE("Slow calls shorten a batch, and quick ones restore it", "[time]") {
  BatchSize size({.scenarios_per_batch = 64});
  const auto after = [&](double seconds) {
    for (int batch = 0; batch < 8; ++batch) {
      size.adapt(Seconds(seconds));
    }
    return std::pair(size.tests(), size.rounds({}));
  };
  CHECK(after(0.01) == std::pair<std::size_t, std::uint32_t>(64, 512));
  CHECK(after(0.5) == std::pair<std::size_t, std::uint32_t>(64, 512));
  CHECK(after(2) == std::pair<std::size_t, std::uint32_t>(1, 32));
}

TEST_CASE("Evidence adds up by the types of its members", "[time]") {
  const Evidence one{.storm = StormEvidence{{{.operations = 10}}, 3, 2, 4096, 2}};
  for (const Workers workers : {Workers::share_the_pairs, Workers::take_over}) {
    Evidence sum = one;
    add_evidence(sum, one, workers);
    CHECK(sum.storm.value().totals.operations == 20);
    CHECK(sum.storm.value().most_calls == 4096);
    CHECK(sum.storm.value().pairs == (workers == Workers::take_over ? 3 : 6));
    CHECK_FALSE(sum.stress);
  }
}

}  // namespace atomverify::testing::supervision
