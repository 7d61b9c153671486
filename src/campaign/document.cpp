#include "campaign/document.hpp"

#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <numeric>

#include "findings/wording.hpp"
#include "probe/policy.hpp"
#include "proof/proof.hpp"
#include "system/digest.hpp"

namespace atomverify {
namespace {

void add_interruptions(const Result& result, doc::Texts& reasons) {
  if (result.interrupted) {
    reasons.emplace_back("The run was interrupted.");
  }
  if (result.out_of_time) {
    reasons.push_back(
        fmt::format("The time ran out during: {}. Raise --patience.", *result.out_of_time));
  }
  const Entries& entries = result.description.entries;
  for (const JobEnd& timeout : result.timeouts) {
    std::string where = "the adapter's setup, or between operations";
    if (!timeout.scenario.steps.empty()) {
      where = scenario_text(entries, timeout.scenario);
    } else if (!timeout.entry_set.empty()) {
      where =
          "a kernel that ran " + list_names(labels_of(entries, timeout.entry_set, operation_label));
    }
    reasons.push_back(
        fmt::format("Did not finish {}: {}. That proves no hang.", where, timeout.detail));
  }
  if (std::ranges::any_of(result.not_covered, [](const NotCovered& gap) { return !gap.engine; })) {
    reasons.push_back(
        fmt::format("What is not covered cannot be {}, choose another --arch, or leave it out with "
                    "--ops or --types.",
                    result.backend->runs_on == RunsOn::interpreter ? "interpreted. Run it on a GPU"
                    : result.backend->emulated                     ? "emulated. Run it on a GPU"
                                               : "run here. Try --backend ptx"));
  }
}

std::string shortfall_of(Engine engine, const Result& result, Case contract) {
  const Platform& platform = result.description.platform;
  if (platform.parallel || !descriptor_of(engine).traits.needs_parallelism) {
    return descriptor_of(engine).shortfall(result, contract);
  }
  return fmt::format(
      "No two threads can run at the same instant here, so a race would rarely show. Allow two "
      "cores and two threads{}, or choose {}.",
      platform.is_device() ? " in different blocks" : "",
      platform.is_device() ? "--engine sequential to vouch for one thread only"
                           : "--engine sequential,explore, which needs one core");
}

/// Why a verdict is inconclusive or unavailable, and what would help.
doc::Texts reasons_for(const Result& result) {
  if (result.unavailable) {
    return {*result.unavailable};
  }
  doc::Texts reasons;
  add_interruptions(result, reasons);
  if (!result.cases.empty()) {
    std::ranges::move(unpaired_claims_text(result), std::back_inserter(reasons));
  }
  for (const doc::CaseVerdict& each : result.cases) {
    if (each.verdict != Verdict::inconclusive || result.was_cut_short()) {
      continue;
    }
    for (const Engine engine : result.engines_short_of(each.case_)) {
      if (std::string reason = shortfall_of(engine, result, each.case_);
          std::ranges::count(reasons, reason) == 0) {
        reasons.push_back(std::move(reason));
      }
    }
  }
  for (const ReplayVerdict& replay : result.replays) {
    const RaceTotals& totals = replay.evidence.totals;
    if (replay.verdict != Verdict::inconclusive) {
      continue;
    }
    std::string why = "it could not be run to its end.";
    if (replay.unchanged) {
      why = "nothing in the subject has changed since it did. Run the gate again.";
    } else if (totals.rounds > 0) {
      why = fmt::format(
          "in {} rounds its control was caught only {} times. Free two cores, or raise --patience.",
          grouped(totals.rounds), grouped(totals.control_catches));
    }
    reasons.push_back(fmt::format("{} did not show, but {}", replay.id, why));
  }
  return reasons;
}

void add_caveats(const Request& request, const Result& result, EvidenceRows& rows) {
  const Entries& entries = result.description.entries;
  for (const Requirement& required : request.requirements) {
    const auto asked = static_cast<std::uint64_t>(
        std::ranges::count(result.answers, required.policy, &Answer::policy));
    rows.push_back(
        {"required", fmt::format("{}={} of {}", name_of(required.policy), name_of(required.side),
                                 asked == 0 ? "nothing: no operation is concerned"
                                            : grouped(asked) + " operations and types")});
  }
  std::map<std::pair<std::optional<Engine>, std::string>, std::set<EntryIndex>> by_cause;
  for (const NotCovered& gap : result.not_covered) {
    by_cause[{gap.engine, gap.why}].insert(gap.entry_set.begin(), gap.entry_set.end());
  }
  for (const auto& [cause, members] : by_cause) {
    const auto& [engine, why] = cause;
    rows.push_back({"not covered",
                    fmt::format("{}{}: {}", engine ? fmt::format("by {}, ", name_of(*engine)) : "",
                                members.empty() ? "everything"
                                                : doc::entries_text(describe_entries(
                                                      entries, {members.begin(), members.end()})),
                                why)});
  }
  for (const auto& [what, file, line] : result.unexercised) {
    rows.push_back({"not tried", fmt::format("{}:{}: {}", file, line, what)});
  }
  const auto unmatched = unmatched_filters(entries, result.selected, request);
  if (!result.selected.empty() && !unmatched.empty()) {
    rows.push_back({"not tested",
                    fmt::format("{}: the subject does not offer it", fmt::join(unmatched, ", "))});
  }
}

EvidenceRows evidence_rows(const Request& request, const Result& result,
                           const doc::Result& counts) {
  EvidenceRows rows;
  const SiteEvidence site = result.backend->site_evidence(
      {result.description.platform.device, result.architecture, result.device.memory,
       result.device.scope, !result.engines.empty()});
  if (!site.label.empty()) {
    rows.push_back({site.label, site.text});
  }
  if (request.shard) {
    rows.push_back({"shard", fmt::format("{}/{}: this speaks only of its share of the pairs",
                                         request.shard->index, request.shard->count)});
  }
  std::ranges::move(counts.count_rows(), std::back_inserter(rows));
  if (result.verdict == Verdict::pass && !result.engines.empty() &&
      result.evidence.explore.value_or(ExploreEvidence{}).schedules == 0) {
    rows.push_back({"lines", "not known: only exploration tells which lines never ran"});
  }
  add_caveats(request, result, rows);
  return rows;
}

doc::Question describe_question(const Result& result, Policy policy) {
  const Entries& entries = result.description.entries;
  doc::Question question{policy, std::string(question_of(policy))};
  for (const Answer& answer : result.answers) {
    if (answer.policy != policy) {
      continue;
    }
    auto side = std::ranges::find(question.answers, answer.side, &doc::Answer::side);
    if (side == question.answers.end()) {
      side = question.answers.insert(side, {answer.side, {}, observations_text(entries, answer)});
    }
    side->entries.push_back(describe_entry(entries, answer.entry()));
  }
  return question;
}

std::vector<doc::Curve> describe_timings(const Result& result) {
  std::vector<doc::Curve> curves;
  for (std::optional<EntryIndex> last; const Timing& timing : result.timings) {
    if (std::exchange(last, timing.entry) != timing.entry) {
      curves.push_back({describe_entry(result.description.entries, timing.entry)});
    }
    curves.back().points.push_back({timing.addresses, timing.threads, timing.calls,
                                    timing.seconds.size(), timing.median(), timing.seconds.front(),
                                    timing.seconds.back(), timing.calls_per_second()});
  }
  return curves;
}

doc::Race describe_race(const Entries& entries, const DataRace& race) {
  return {race_text(race.accesses), describe_entries(entries, entries_in(race.scenario)),
          each_of(race.accesses,
                  [](const RacingAccess& each) {
                    return doc::Access{each.action, each.source.file, each.source.line};
                  }),
          scenario_text(entries, race.scenario)};
}

void add_gone(const Request& request, const Result& result, doc::Result& described) {
  EntrySet all(result.description.entries.size());
  std::iota(all.begin(), all.end(), 0);
  doc::Reach reach{describe_entries(result.description.entries, all),
                   std::max(result.description.platform.threads, request.explored_threads),
                   request.explored_threads < Request{}.explored_threads, request.fail_on_race};
  for (const Engine engine : result.engines) {
    // What an engine cannot see is weighed entry by entry.
    if (std::ranges::count(result.not_covered, engine, &NotCovered::engine) == 0 &&
        !descriptor_of(engine).suffices(result, Case::everything_mixed)) {
      reach.unfinished.insert(engine);
    }
  }
  for (const doc::Expectation& expected : request.expectations) {
    if (auto gone = gone_from(described, reach, expected)) {
      described.gone.push_back(std::move(*gone));
    }
  }
}

/// Of all that the shards of one campaign must agree in, apart from what each result records.
std::string campaign_digest(const Request& request) {
  const Subject& subject = request.subjects.front();
  const AdapterOptions adapter = subject.adapter.value_or(AdapterOptions{});
  return digest(fmt::format(
      "{}", std::tuple(
                version(), subject.name, adapter.definitions, adapter.flags, adapter.device_flags,
                list_names(request.cases), list_names(request.backends),
                list_names(request.engines), request.operations, request.types,
                request.architecture, name_of(request.device.memory), name_of(request.device.scope),
                request.fail_on_race, request.memory_model ? name_of(*request.memory_model) : "",
                each_of(request.requirements,
                        [](Requirement each) {
                          return std::pair(name_of(each.policy), name_of(each.side));
                        }),
                each_of(request.expectations, [](const doc::Expectation& each) {
                  return std::tuple(each.id, each.types, each.backends);
                }))));
}

}  // namespace

std::string version() { return ATOMVERIFY_VERSION; }

doc::Run describe_run(const Request& request, const Command& command) {
  utsname system{};
  uname(&system);
  doc::Run run{.verdict = Verdict::inconclusive,
               .action = request.action,
               .version = version(),
               .command = shell_text(command),
               .seed = request.seed,
               .threads = request.threads,
               .machine = doc::Machine{fmt::format("{} {}", system.sysname, system.release),
                                       system.machine, usable_cores().size()}};
  if (const auto& shard = request.shard) {
    run.shard = {shard->index, shard->part(), shard->count, campaign_digest(request)};
  }
  return run;
}

doc::Result describe_subject(const Result& result) {
  const Platform& platform = result.description.platform;
  doc::Result described{.backend = result.backend,
                        .subject = result.subject.name,
                        .module = result.subject.module,
                        .emulated = result.backend->emulated,
                        .interpreted = result.backend->runs_on == RunsOn::interpreter,
                        .architecture = result.backend->emulated ? result.architecture : "",
                        .sources = result.module.sources,
                        .compiler = platform.compiler};
  if (result.subject.adapter) {
    described.adapter = {
        {*result.subject.adapter}, shell_text(result.module.command), result.module.from_cache};
  }
  if (result.backend->has_device_memory()) {
    described.device = {platform.device, platform.architecture, result.device.name,
                        result.device.memory, result.device.scope};
  }
  return described;
}

doc::Result describe_result(const Request& request, const Result& result) {
  const Entries& entries = result.description.entries;
  doc::Result described = describe_subject(result);
  described.verdict = result.verdict;
  described.error = result.error;
  described.reasons = reasons_for(result);
  described.skipped = result.skipped;
  described.interrupted = result.interrupted;
  described.engines = result.engines;
  described.required = request.requirements;
  described.cases = result.cases;
  described.replays.assign(result.replays.begin(), result.replays.end());
  described.evidence = result.evidence;
  described.unexercised = result.unexercised;
  described.entries = describe_entries(entries, result.selected);
  if (const auto pairs = result.pairs.find(Engine::stress); pairs != result.pairs.end()) {
    for (doc::CaseVerdict& each : described.cases) {
      each.pairs = pairs->second.coverage(each.case_);
    }
  }
  described.not_covered = each_of(result.not_covered, [&](const NotCovered& gap) {
    return doc::NotCovered{{gap.engine}, describe_entries(entries, gap.entry_set), gap.why};
  });
  if (result.evidence.tsan) {
    described.races =
        each_of(result.races, [&](const DataRace& each) { return describe_race(entries, each); });
  }
  described.findings = each_of(result.findings, [&](const Finding& each) {
    return describe_finding(request, result, each);
  });
  for (const Finding& each : group_into_findings(entries, result.warnings, Tolerance::none)) {
    described.warnings.push_back(describe_warning(request, result, each));
  }
  if (request.action == Action::matrix && !result.selected.empty()) {
    described.matrix = matrix_of(result);
  }
  if (!result.answers.empty()) {
    described.probe =
        each_of(all_of<Policy>(), [&](Policy each) { return describe_question(result, each); });
  }
  add_claims(request, result, described);
  described.bench = describe_timings(result);
  described.evidence_text = evidence_rows(request, result, described);
  add_gone(request, result, described);
  described.sum_up();
  return described;
}

}  // namespace atomverify
