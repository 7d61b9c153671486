// Ctrl-C and its kin end the search, not the process, so that findings are still reported.
#pragma once

namespace atomverify {

/// Not a std::exception, so that it is never mistaken for an error.
struct Interrupted {};

/// Starts noting SIGINT, SIGTERM and SIGHUP, and makes a failed write an error instead of a signal.
void catch_signals();

void throw_if_interrupted();

}  // namespace atomverify
