#include <fmt/format.h>
#include <sys/utsname.h>

#include "host/cores.hpp"
#include "report/evidence_text.hpp"
#include "report/json_parts.hpp"
#include "report/json_report.hpp"
#include "report/notation.hpp"
#include "saved/report_file.hpp"
#include "system/digest.hpp"

namespace atomverify {
namespace {

OrderedJson totals_json(const RaceTotals& totals) {
  return {{"scenarios", totals.scenarios},
          {"rounds", totals.rounds},
          {"operations", totals.operations},
          {"control_rounds", totals.control_rounds},
          {"control_catches", totals.control_catches},
          {"seconds", totals.seconds}};
}

OrderedJson case_json(const Result& result, CaseVerdict each) {
  OrderedJson json{{"case", number_of(each.contract)}, {"verdict", name_of(each.verdict)}};
  if (result.stress) {
    const Coverage& coverage = result.stress->coverage(each.contract);
    json["pairs"] = {{"total", coverage.pairs},
                     {"held", coverage.held},
                     {"set_aside", coverage.set_aside},
                     {"without_evidence", coverage.lacking()},
                     {"fewest_control_catches", coverage.fewest_catches}};
  }
  return json;
}

OrderedJson evidence_json(const Result& result) {
  OrderedJson json = OrderedJson::object();
  if (result.uses(Engine::sequential)) {
    json["sequential"] = {{"entries", result.sequential.entries_finished},
                          {"calls", result.sequential.calls}};
  }
  if (result.stress) {
    json["stress"] = totals_json(result.stress->totals);
  }
  if (const auto& storm = result.storm) {
    json["storm"] = totals_json(storm->totals);
    json["storm"].update({{"pairs", storm->pairs},
                          {"pairs_stormed", storm->pairs_stormed},
                          {"most_calls", storm->most_calls},
                          {"most_threads", storm->most_lanes}});
  }
  if (const auto& explore = result.explore) {
    const auto stage_json = [&](Depth depth) {
      const StageEvidence& stage = explore->stages.at(static_cast<std::size_t>(depth));
      return OrderedJson{{"bounds", name_of(depth)},
                         {"pairs", stage.pairs},
                         {"pairs_exhausted", stage.pairs_exhausted},
                         {"scenarios", stage.scenarios}};
    };
    json["explore"] = {{"schedules", explore->schedules},
                       {"stages", array_of(all_of<Depth>(), stage_json)},
                       {"longest_spin", longest_spin},
                       {"spurious_failures", explore->spurious_failures},
                       {"seconds", explore->seconds}};
  }
  if (const auto& tsan = result.tsan) {
    json["tsan"] = {{"pairs", tsan->pairs},
                    {"pairs_watched", tsan->pairs_watched},
                    {"scenarios", tsan->scenarios},
                    {"control_caught", tsan->control_caught}};
  }
  return json;
}

OrderedJson adapter_json(const AdapterOptions& adapter, const Module& module) {
  return {{"file", adapter.file},
          {"include_folders", adapter.include_folders},
          {"definitions", adapter.definitions},
          {"sources", adapter.sources},
          {"compiler", adapter.compiler},
          {"flags", adapter.flags},
          {"device_compiler", adapter.device_compiler},
          {"device_flags", adapter.device_flags},
          {"directory", adapter.directory.string()},
          {"command", shell_text(module.command)},
          {"from_cache", module.from_cache}};
}

OrderedJson result_json(const Request& request, const Result& result) {
  const Entries& entries = result.description.entries;
  OrderedJson json{{"backend", name_of(result.backend)},
                   {"subject", result.subject.name},
                   {"verdict", name_of(result.verdict)}};
  if (result.error) {
    json["error"] = *result.error;
  }
  json["reasons"] = result.unavailable ? std::vector{*result.unavailable} : result.reasons;
  json["skipped"] = result.skipped;
  json["interrupted"] = result.interrupted;
  if (result.subject.module) {
    json["module"] = result.subject.module->string();
  }
  if (result.subject.adapter) {
    json["adapter"] = adapter_json(*result.subject.adapter, result.module);
  }
  if (const Platform& platform = result.description.platform; result.backend->has_device_memory()) {
    json["device"] = {{"name", platform.device},
                      {"architecture", platform.architecture},
                      {"choice", result.device.name},
                      {"memory", name_of(result.device.memory)},
                      {"scope", name_of(result.device.scope)}};
  }
  if (result.backend->emulated) {
    json.update({{"emulated", true}, {"architecture", result.architecture}});
  }
  if (!result.module.sources.empty()) {
    json["sources"] = result.module.sources;
  }
  json["compiler"] = result.description.platform.compiler;
  json["engines"] = array_of(result.engines, name_of<Engine>);
  json["cases"] = array_of(result.cases, [&](CaseVerdict each) { return case_json(result, each); });
  if (!result.replays.empty()) {
    json["replays"] = array_of(result.replays, [](const ReplayVerdict& replay) {
      OrderedJson evidence = totals_json(replay.evidence.totals);
      evidence["schedules"] = replay.evidence.schedules;
      return OrderedJson{
          {"id", replay.id}, {"verdict", name_of(replay.verdict)}, {"evidence", evidence}};
    });
  }
  json["evidence"] = evidence_json(result);
  json["evidence_text"] = array_of(evidence_rows(request, result), [](const EvidenceRow& row) {
    return OrderedJson{{"label", row.label}, {"text", row.text}};
  });
  json["not_covered"] = array_of(result.not_covered, [&](const NotCovered& gap) {
    return OrderedJson{{"engine", gap.engine ? name_of(*gap.engine) : "all"},
                       {"entries", entries_json(entries, gap.entry_set)},
                       {"why", gap.why}};
  });
  json["unexercised"] = array_of(result.unexercised, [](const Unexercised& use) {
    return OrderedJson{{"what", use.what}, {"file", use.file}, {"line", use.line}};
  });
  if (result.tsan) {
    json["races"] =
        array_of(result.races, [&](const DataRace& race) { return race_json(entries, race); });
  }
  json["findings"] = array_of(
      result.findings, [&](const Finding& each) { return finding_json(request, result, each); });
  if (!result.gone.empty()) {
    json["gone"] = array_of(result.gone, [](const Expectation& gone) {
      return OrderedJson{{"id", gone.id}, {"reason", gone.reason}};
    });
  }
  if (request.action == Action::matrix && !result.selected.empty()) {
    json["matrix"] = matrix_json(result);
  }
  if (!result.answers.empty()) {
    json["probe"] = probe_json(result);
  }
  if (!result.timings.empty()) {
    json["bench"] = bench_json(result);
  }
  json["entries"] = entries_json(entries, result.selected);
  return json;
}

/// Of all that the shards of one campaign must agree in, apart from what each result records.
std::string campaign_digest(const Request& request) {
  const Subject& subject = request.subjects.front();
  const AdapterOptions adapter = subject.adapter.value_or(AdapterOptions{});
  const auto requirement_json = [](Requirement each) { return std::pair(each.policy, each.side); };
  const auto expectation_json = [](const Expectation& each) {
    return std::tuple(each.id, each.types, each.backends);
  };
  const OrderedJson facts = OrderedJson::array(
      {ATOMVERIFY_VERSION, subject.name, adapter.definitions, adapter.flags, adapter.device_flags,
       request.cases, array_of(request.backends, name_of<Backend>), request.engines,
       request.operations, request.types, request.architecture, request.device.memory,
       request.device.scope, request.fail_on_race, array_of(request.requirements, requirement_json),
       array_of(request.expectations, expectation_json)});
  return digest(facts.dump(-1, ' ', false, OrderedJson::error_handler_t::replace));
}

OrderedJson machine_json() {
  utsname system{};
  uname(&system);
  return {{"system", fmt::format("{} {}", system.sysname, system.release)},
          {"architecture", system.machine},
          {"cores", usable_cores().size()}};
}

}  // namespace

std::string json_text(const Report& report) {
  OrderedJson json{{"schema", report_schema}, {"verdict", name_of(report.verdict())}};
  if (report.error) {
    json["error"] = *report.error;
  }
  json.update({{"action", report.failed_action.value_or(name_of(report.request.action))},
               {"version", ATOMVERIFY_VERSION},
               {"command", shell_text(report.command)},
               {"seed", report.request.seed},
               {"threads", report.request.threads},
               {"seconds", report.elapsed.count()},
               {"machine", machine_json()}});
  if (!report.complete) {
    json["complete"] = false;
  }
  if (const auto& shard = report.request.shard) {
    json["shard"] = {{"index", shard->index},
                     {"part", shard->part()},
                     {"count", shard->count},
                     {"campaign", campaign_digest(report.request)}};
  }
  json["results"] = array_of(report.results,
                             [&](const Result& each) { return result_json(report.request, each); });
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace atomverify
