#include "cli/campaign_command.hpp"
#include "cli/list.hpp"
#include "diff/diff.hpp"
#include "report/json_report.hpp"
#include "saved/merge.hpp"
#include "starter/starter.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/interrupt.hpp"

namespace atomverify {
namespace {

void write_starter(const std::string& header, const std::string& adapter) {
  const std::string text = starter_adapter(header);
  if (adapter == "-") {
    print(text);
    return;
  }
  if (std::filesystem::exists(adapter)) {
    throw Error("{} exists already; name another file with -o", adapter);
  }
  write_whole(adapter, text);
  print(fmt::format(
      "Wrote {}. Check its guesses, then run, with -I for what the header includes: {}\n", adapter,
      shell_text({"verify", "--adapter", adapter, "-I", "."})));
}

struct Conclusion {
  Verdict verdict = Verdict::pass;
  /// Empty if the command has no report.
  std::string json;
};

Conclusion carry_out(const Invocation& invocation, Report& report) {
  const std::vector<std::string>& inputs = invocation.inputs;
  const auto say = [&](const std::string& text) {
    print(invocation.outputs.takes_standard_output() ? "" : text);
  };
  switch (invocation.verb) {
    case Verb::print: print(invocation.text); return {};
    case Verb::list: print(list_text()); return {};
    case Verb::init: write_starter(inputs.at(0), invocation.starter); return {};
    case Verb::diff: {
      const Difference difference = diff_reports(inputs.at(0), inputs.at(1));
      say(difference.text);
      return {difference.same ? Verdict::pass : Verdict::violation, difference.json};
    }
    case Verb::merge: {
      const Merged merged = merge_reports({inputs.begin(), inputs.end()});
      say(merged.text);
      return {merged.verdict, merged.json};
    }
    case Verb::run: break;
  }
  run_campaign(invocation, report);
  return {report.verdict(), json_text(report)};
}

Verdict run(const Command& arguments) {
  Invocation invocation;
  Report report{.command = arguments};
  Conclusion conclusion;
  try {
    parse_command_line(arguments, invocation);
    conclusion = carry_out(invocation, report);
  } catch (const Interrupted&) {
    report.error = "interrupted";
  } catch (const std::exception& error) {
    report.error = error.what();
    complain(error.what());
  }
  try {
    if (report.error) {
      if (invocation.verb == Verb::merge || invocation.verb == Verb::diff) {
        report.failed_action = invocation.verb == Verb::merge ? "merge" : "diff";
      }
      conclusion = {Verdict::error, json_text(report)};
    }
    if (conclusion.verdict == Verdict::error) {
      // A run that failed says nothing of which findings to expect.
      invocation.outputs.expectations.reset();
    }
    if (!conclusion.json.empty()) {
      if (invocation.verb != Verb::diff) {
        tell_github(invocation.outputs, conclusion.json);
      }
      invocation.outputs.write(conclusion.json);
    }
    require_printed();
  } catch (const std::exception& error) {
    complain(error.what());
    return worse(conclusion.verdict, Verdict::error);
  }
  return conclusion.verdict;
}

}  // namespace
}  // namespace atomverify

int main(int argc, char** argv) {
  atomverify::catch_signals();
  return static_cast<int>(atomverify::run({argv, argv + argc}));
}
