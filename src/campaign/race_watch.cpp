#include "campaign/race_watch.hpp"

#include "system/errors.hpp"

namespace atomverify {

void require_sanitizer(SubjectRun& run) {
  bool works = false;
  try {
    supervise(run.instrumented_plan(Job::tsan, 2),
              [&](const Event& event) { works = std::get<TsanEvidence>(event).control_caught; });
  } catch (const MachineError&) {
    throw;
  } catch (const Error& cause) {
    throw Unavailable("ThreadSanitizer does not run here: {}", cause.what());
  }
  if (!works) {
    throw Unavailable("ThreadSanitizer did not report a race that was made on purpose");
  }
}

void record_watch(Result& result, const Event& event, bool fail_on_race) {
  const auto* race = std::get_if<DataRace>(&event);
  if (race == nullptr) {
    result.tsan = std::get<TsanEvidence>(event);
    return;
  }
  // A fresh worker does not know what the last one reported.
  if (std::ranges::any_of(result.races, [&](const DataRace& each) {
        return std::ranges::equal(each.accesses, race->accesses, {}, &RacingAccess::source,
                                  &RacingAccess::source);
      })) {
    return;
  }
  result.races.push_back(*race);
  if (fail_on_race) {
    result.witnesses.push_back({.kind = FindingKind::data_race,
                                .engine = Engine::tsan,
                                .scenario = race->scenario,
                                .race = race->accesses});
  }
}

}  // namespace atomverify
