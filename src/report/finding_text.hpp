// A finding as a proof that a reader can check.
#pragma once

#include <string>

#include "campaign/result.hpp"

namespace atomverify {

/// "add and cas are not atomic with each other (i32)"
std::string headline(const Entries& entries, const Finding& finding);

/// The witness, why it is wrong, and where in the adapter to look.
std::string proof_text(const Entries& entries, const Finding& finding);

}  // namespace atomverify
