// A finding as a proof that a reader can check.
#pragma once

#include <string>

#include "findings/finding.hpp"

namespace atomverify {

/// "add and cas are not atomic with each other (i32)"
std::string headline(const Entries& entries, const Finding& finding);

/// The witness, and why it is wrong.
std::string argument_text(const Entries& entries, const Witness& witness);

/// "min(1.0) on NaN left 1.0; ..."
std::string observations_text(const Entries& entries, const Answer& answer);

}  // namespace atomverify
