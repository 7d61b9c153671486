// Benchmark against benchmark.
#pragma once

#include "diff/comparison.hpp"

namespace atomverify::diff {

/// Points pair by entry, addresses and threads. Where the machines ran different numbers of
/// threads, they pair by their addresses, or by having one address for each thread.
std::vector<SpeedRatio> speed_ratios(const ResultSummary& a, const ResultSummary& b);

}  // namespace atomverify::diff
