#pragma once

#include <algorithm>
#include <vector>

namespace atomverify {

inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples.at(samples.size() / 2);
}

}  // namespace atomverify
