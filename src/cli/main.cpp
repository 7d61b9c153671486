#include <cstdio>

#include "campaign/gate.hpp"
#include "campaign/replay.hpp"
#include "cli/list.hpp"
#include "cli/options.hpp"
#include "report/json_report.hpp"
#include "report/terminal.hpp"
#include "report/text_report.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/interrupt.hpp"

namespace atomverify {
namespace {

void complain(const std::string& message) {
  std::fputs(("error: " + message + '\n').c_str(), stderr);
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

/// The report's results, moved to the subject and backends that the user names instead.
std::vector<SavedResult> results_to_replay(const Invocation& invocation) {
  const Request& request = invocation.request;
  std::vector<SavedResult> results;
  for (SavedResult saved : read_witnesses(invocation.report_to_replay)) {
    saved.subject = request.subject.name.empty() ? saved.subject : request.subject;
    for (const Backend backend :
         request.backends.empty() ? std::vector{saved.backend} : request.backends) {
      results.push_back(saved);
      results.back().backend = backend;
      if (!request.architecture.empty() || !has_architecture(backend, saved.architecture)) {
        results.back().architecture = request.venue(backend).architecture;
      }
    }
  }
  if (results.empty()) {
    throw Error("nothing is left to test: {} holds no witness", invocation.report_to_replay);
  }
  return results;
}

void run_campaign(const Invocation& invocation, Report& report) {
  const Request& request = report.request = invocation.request;
  const TextStyle style{wants_colour(), invocation.all_findings};
  const bool with_text = invocation.json != "-";
  const Stopwatch stopwatch;
  const auto add_result = [&](const std::function<Result(const Observer&)>& run) {
    {
      ProgressLine progress;
      report.results.push_back(run([&](std::string_view activity, const Result& so_far) {
        progress.show(activity, so_far, strongest(request.cases));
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

  if (invocation.action == Verb::replay) {
    for (const SavedResult& saved : results_to_replay(invocation)) {
      add_result([&](const Observer& observer) { return run_replay(request, saved, observer); });
    }
  } else {
    for (const Backend backend : request.backends) {
      add_result([&](const Observer& observer) { return run_gate(request, backend, observer); });
    }
  }
  report.elapsed = stopwatch.elapsed();
  if (with_text && (report.verdict() != Verdict::error || report.results.size() > 1)) {
    print(summary_text(report, style));
  }
}

Verdict run(const Command& arguments) {
  Invocation invocation;
  Report report{.command = arguments};
  try {
    parse_command_line(arguments, invocation);
    if (invocation.action == Verb::list || invocation.action == Verb::print) {
      print(invocation.action == Verb::list ? list_text() : invocation.text);
      return Verdict::pass;
    }
    run_campaign(invocation, report);
  } catch (const Interrupted&) {
    report.error = "interrupted";
  } catch (const std::exception& error) {
    report.error = error.what();
    complain(error.what());
  }
  try {
    if (invocation.json == "-") {
      print(json_text(report));
    } else if (invocation.json) {
      write_whole(*invocation.json, json_text(report));
    }
    if (std::ferror(stdout) != 0) {
      throw Error("cannot write the report to standard output");
    }
  } catch (const std::exception& error) {
    complain(error.what());
    return worse(report.verdict(), Verdict::error);
  }
  return report.verdict();
}

}  // namespace
}  // namespace atomverify

int main(int argc, char** argv) {
  atomverify::catch_signals();
  return static_cast<int>(atomverify::run({argv, argv + argc}));
}
