// What the command line asks for, and the commands that carry it out.
#pragma once

#include "campaign/request.hpp"
#include "cli/outputs.hpp"
#include "starter/starter.hpp"

namespace atomverify {

enum class Verb : std::uint8_t {
  report,  ///< The request's action says of what.
  list,
  print,
  init
};

struct Invocation {
  Verb verb = Verb::report;
  Request request;
  /// The help or the version, for Verb::print.
  std::string text;
  /// The files that follow the command's name.
  std::vector<std::string> inputs;
  Outputs outputs;
  StarterRequest starter;
  bool all_findings = false;
  bool details = false;
};

/// Throws Error on bad usage.
void parse_command_line(const Command& arguments, Invocation& invocation);

/// The report files of a command line that `parse_command_line` has refused, so that they can tell
/// of the error. None of them is named by another argument.
Outputs outputs_despite_errors(const Command& arguments);

/// Adds the results to the report. Prints the text as they come in, and keeps the files up to date.
void run_campaign(const Invocation& invocation, doc::Report& report);

/// What `verify list` prints.
std::string list_text();

}  // namespace atomverify
