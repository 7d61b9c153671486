#pragma once

#include <string>

#include "findings/witness.hpp"

namespace atomverify {

/// The few calls of a storm that cannot be joined, and why. The witness has a storm proof.
std::string storm_text(const Entries& entries, const Witness& witness);

}  // namespace atomverify
