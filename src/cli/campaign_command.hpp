// The commands that run a subject: the gate, matrix, probe, bench and replay.
#pragma once

#include "campaign/result.hpp"
#include "cli/options.hpp"

namespace atomverify {

/// Prints the text as results come in, and keeps the JSON file up to date with what has been found,
/// so that a run that is killed loses none of it.
void run_campaign(const Invocation& invocation, Report& report);

}  // namespace atomverify
