// The command line.
#pragma once

#include <string>

#include "campaign/request.hpp"
#include "cli/outputs.hpp"

namespace atomverify {

enum class Verb : std::uint8_t {
  run,  ///< The request says how.
  list,
  print,
  diff,
  merge,
  init
};

struct Invocation {
  Verb verb = Verb::run;
  Request request;
  /// The help or the version, for Verb::print.
  std::string text;
  /// The files that follow the command's name.
  std::vector<std::string> inputs;
  Outputs outputs;
  /// Where `init` writes.
  std::string starter = "adapter.cpp";
  bool all_findings = false;
};

/// Throws Error on bad usage. By then `invocation.outputs` is set if it could be, so that the error
/// can be reported there.
void parse_command_line(const Command& arguments, Invocation& invocation);

}  // namespace atomverify
