// The sides that a subject takes.
#pragma once

#include <string>

#include "campaign/result.hpp"

namespace atomverify {

/// The entries that take one side of one policy.
struct Camp {
  Side side{};
  EntrySet entry_set;
  /// The calls of the first of them.
  std::string shown_by;
};

std::vector<Camp> camps_of(const Result& result, Policy policy);

/// "min(1.0) on NaN left 1.0; ..."
std::string observations_text(const Entries& entries, const Answer& answer);

std::string probe_text(const Result& result);

}  // namespace atomverify
