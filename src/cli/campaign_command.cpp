#include "cli/campaign_command.hpp"

#include "campaign/gate.hpp"
#include "campaign/investigation.hpp"
#include "campaign/replay.hpp"
#include "cli/checkpoints.hpp"
#include "report/json_report.hpp"
#include "report/terminal.hpp"
#include "report/text_report.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

/// The report's results, moved to the subject and backends that the user names instead.
std::vector<SavedResult> results_to_replay(const Request& request, const std::string& path) {
  const Subject& subject = request.subjects.front();
  std::vector<SavedResult> results;
  for (const SavedResult& saved : read_witnesses(path)) {
    for (const Backend backend :
         request.backends.empty() ? std::vector{saved.backend} : request.backends) {
      SavedResult& moved = results.emplace_back(saved);
      moved.backend = backend;
      moved.subject = subject.name.empty() ? saved.subject : subject;
      if (!request.architecture.empty() || !backend->takes_architecture(saved.architecture)) {
        moved.architecture = request.architecture_for(backend);
      }
    }
  }
  if (results.empty()) {
    throw Error("nothing is left to test: {} holds no witness", path);
  }
  return results;
}

}  // namespace

void run_campaign(const Invocation& invocation, Report& report) {
  const Request& request = report.request = invocation.request;
  const TextStyle style{wants_colour(), invocation.all_findings};
  const bool with_text = !invocation.outputs.takes_standard_output();
  const Stopwatch stopwatch;
  Checkpoints checkpoints(invocation.outputs, report);
  const auto add_result = [&](const auto& run, const auto& configuration) {
    {
      ProgressLine progress;
      report.results.push_back(
          run(request, configuration, [&](std::string_view activity, const Result& so_far) {
            progress.show(activity, so_far, strongest(request.cases));
            report.elapsed = stopwatch.elapsed();
            checkpoints.save_if_new(so_far);
          }));
    }
    const Result& result = report.results.back();
    if (with_text) {
      print(result_text(request, result, style));
    }
    if (result.error) {
      complain(*result.error);
    }
  };

  if (request.action == Action::replay) {
    for (const SavedResult& saved : results_to_replay(request, invocation.inputs.at(0))) {
      add_result(run_replay, saved);
    }
  }
  for (const Configuration& configuration :
       request.action == Action::replay ? std::vector<Configuration>{} : request.configurations()) {
    add_result(request.action == Action::probe   ? probe_subject
               : request.action == Action::bench ? bench_subject
                                                 : run_gate,
               configuration);
  }
  report.elapsed = stopwatch.elapsed();
  if (with_text && (report.verdict() != Verdict::error || report.results.size() > 1)) {
    print(summary_text(report, style));
  }
}

}  // namespace atomverify
