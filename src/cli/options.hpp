// The command line.
#pragma once

#include <optional>
#include <string>

#include "campaign/request.hpp"

namespace atomverify {

enum class Verb : std::uint8_t { gate, list, replay, print };

struct Invocation {
  Verb action = Verb::gate;
  Request request;
  /// The help or the version, for Verb::print.
  std::string text;
  std::string report_to_replay;
  /// A path, or "-" for standard output.
  std::optional<std::string> json;
  bool all_findings = false;
};

/// Throws Error on bad usage. By then `invocation.json` is set if it could be, so that the error
/// can be reported there.
void parse_command_line(const Command& arguments, Invocation& invocation);

}  // namespace atomverify
