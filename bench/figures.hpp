// Each function measures one figure and its baseline, and prints a table. It throws if a result is
// wrong, since its speed would then mean nothing.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "campaign/actions.hpp"

namespace atomverify::bench {

void stress_throughput();
void time_to_witness();
void rare_windows();
void whole_run();
void storm_check();
void device_throughput();
void exploration();

inline const std::filesystem::path source_folder = ATOMVERIFY_SOURCE;

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

inline void ignore_progress(std::string_view, const Result&) {}

/// Throws unless the stress engine ran and the gate passed.
inline StressEvidence evidence_of_pass(const Result& result) {
  if (result.verdict != Verdict::pass || !result.evidence.stress) {
    throw std::runtime_error(fmt::format("the gate on {} did not pass", name_of(result.backend)));
  }
  return *result.evidence.stress;
}

}  // namespace atomverify::bench
