#include "engines/engine.hpp"

#include <fmt/format.h>

#include "findings/wording.hpp"

namespace atomverify {
namespace {

class TsanEngine : public EngineDescriptor {
 public:
  TsanEngine()
      : EngineDescriptor(
            {.turn = 50,
             .authority = 10,
             .jobs = {{.name = "tsan", .instrumented = true, .program = "atomverify-tsan-worker"}},
             .always_binds = true}) {}

  [[nodiscard]] bool runs_on(Backend backend) const override { return backend->instrumentable; }
  [[nodiscard]] bool is_default_on(Backend) const override { return false; }

  std::optional<std::string> obstacle(Supervisor& supervisor) const override {
    Plan plan = supervisor.plan_for(traits.jobs.front(), Engine::tsan);
    plan.entries.clear();
    bool works = false;
    const auto failure = supervisor.failure_of(plan, [&](const Event& event) {
      const auto* evidence = std::get_if<Evidence>(&event);
      works = works || (evidence != nullptr && evidence->tsan.value().control_caught);
    });
    if (failure) {
      return "ThreadSanitizer does not run here: " + *failure;
    }
    return works ? std::nullopt
                 : std::optional<std::string>(
                       "ThreadSanitizer did not report a race that was made on purpose");
  }

  ReplayEvidence replay(Supervisor& supervisor, const Plan& plan) const override {
    if (plan.witness.kind != FindingKind::data_race) {
      return supervisor.run_replay(plan);
    }
    Plan watch = supervisor.plan_for(traits.jobs.front(), Engine::tsan);
    watch.entries = plan.entries;
    watch.witness = plan.witness;
    supervisor.seen().races.clear();
    return {.sufficient = supervisor.run(watch).ending == Ending::finished};
  }

  [[nodiscard]] bool suffices(const Observations& seen, Case) const override {
    const auto& tsan = seen.evidence.tsan;
    return tsan && tsan->control_caught && tsan->pairs_watched == tsan->pairs;
  }

  [[nodiscard]] std::string shortfall(const Observations&, Case) const override {
    return "ThreadSanitizer did not watch every pair. Allow two threads, or raise --patience.";
  }

  [[nodiscard]] EvidenceRows rows(const Counts& counts) const override {
    const TsanEvidence& tsan = counts.evidence.tsan.value();
    return {{"tsan", fmt::format("{} in {} of {} of {}; its control was {}reported",
                                 counted(counts.races, "data race"),
                                 counted(tsan.scenarios, "scenario"), grouped(tsan.pairs_watched),
                                 counted(tsan.pairs, "pair"), tsan.control_caught ? "" : "not ")}};
  }

  [[nodiscard]] std::string meaning_of_pass(bool, Backend) const override {
    return "This does not vouch for atomicity: ThreadSanitizer only looks for data races.";
  }
};

}  // namespace

const EngineDescriptor& tsan_engine() {
  static const TsanEngine engine;
  return engine;
}

}  // namespace atomverify
