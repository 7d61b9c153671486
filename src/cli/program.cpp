#include "cli/program.hpp"

#include "campaign/document.hpp"
#include "cli/invocation.hpp"
#include "report/diff.hpp"
#include "report/merge.hpp"
#include "starter/starter.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify {
namespace {

void initialise(const StarterRequest& request) {
  const std::string& file = request.adapter;
  if (file == "-") {
    print(write_starter(request).adapter);
    return;
  }
  if (std::filesystem::exists(file)) {
    throw Error("{} exists already; name another file with -o", file);
  }
  require_writable(file);
  const Starter starter = write_starter(request);
  write_whole(file, starter.adapter);
  print(starter.summary);
}

/// Returns the verdict at once if there is no report to write.
std::optional<Verdict> carry_out(const Invocation& invocation, doc::Report& report) {
  const std::vector<std::string>& inputs = invocation.inputs;
  const Outputs& outputs = invocation.outputs;
  switch (invocation.verb) {
    case Verb::print: print(invocation.text); return Verdict::pass;
    case Verb::list: print(list_text()); return Verdict::pass;
    case Verb::init: initialise(invocation.starter); return Verdict::pass;
    case Verb::report: outputs.checkpoint(report); break;
  }
  if (report.run.action == Action::diff) {
    const auto [comparison, text] = doc::diff_reports(inputs.at(0), inputs.at(1));
    print(outputs.takes_standard_output() ? "" : text);
    if (outputs.paths.contains("--json")) {
      outputs.write_to("--json", json_text(comparison));
    }
    return comparison.verdict;
  }
  if (report.run.action == Action::merge) {
    report = doc::merge_reports({inputs.begin(), inputs.end()});
    print(outputs.takes_standard_output() ? "" : merged_text(report));
  } else {
    run_campaign(invocation, report);
  }
  return std::nullopt;
}

Verdict run_and_report(const Command& arguments) {
  const bool has_output = open_standard_streams();
  Invocation invocation;
  doc::Report report;
  const auto fail = [&](const std::string& cause) {
    report.run.error = cause;
    // A violation that was found stands, whatever came after it.
    report.run.verdict = worse(report.run.verdict, Verdict::error);
  };
  try {
    parse_command_line(arguments, invocation);
    report.run = {describe_run(invocation.request, arguments)};
    if (!has_output && invocation.outputs.takes_standard_output()) {
      throw Error("cannot write to standard output: it is closed");
    }
    const std::optional<Verdict> verdict = carry_out(invocation, report);
    require_printed();
    if (verdict) {
      return *verdict;
    }
  } catch (const Interrupted&) {
    fail("interrupted");
  } catch (const std::exception& error) {
    if (report.run.command.empty()) {
      report.run = {describe_run({.action = invocation.request.action}, arguments)};
      invocation.outputs = outputs_despite_errors(arguments);
    }
    complain(error.what());
    fail(error.what());
  }
  try {
    if (report.run.action != Action::diff) {
      tell_github(invocation.outputs, report);
    }
    invocation.outputs.write(report);
    if (!report.run.error) {
      require_printed();
    }
  } catch (const std::exception& error) {
    if (error.what() != report.run.error) {
      complain(error.what());
    }
    return worse(report.run.verdict, Verdict::error);
  }
  return report.run.verdict;
}

}  // namespace

int run_program(int argc, char** argv) {
  catch_signals();
  return static_cast<int>(run_and_report({argv, argv + argc}));
}

}  // namespace atomverify
