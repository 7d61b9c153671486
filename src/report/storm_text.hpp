#pragma once

#include <string>

#include "findings/defect.hpp"

namespace atomverify {

/// The few calls of a storm that cannot be joined, and why. The defect has a breach.
std::string storm_text(const Entries& entries, const Defect& defect);

}  // namespace atomverify
