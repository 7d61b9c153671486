// Takes ThreadSanitizer's reports as data, instead of letting it print them.
#pragma once

#include <array>
#include <vector>

#include "findings/interleaving.hpp"

namespace atomverify {

struct ReportedAccess {
  AccessKind action{};
  const void* address = nullptr;
  /// Return addresses, innermost first, then nulls.
  std::array<const void*, 16> stack{};
};

using RaceReport = std::array<ReportedAccess, 2>;

void silence_sanitizer();

/// The races reported since the last call. No other thread may be running instrumented code.
std::vector<RaceReport> take_race_reports();

}  // namespace atomverify
