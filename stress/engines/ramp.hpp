// The guard against runs that would take hours. A CAS loop slows with the square of its contenders,
// so storms and benchmarks start small, and grow only while the next run should still end in time.
#pragma once

#include <algorithm>
#include <cstddef>

#include "deadline.hpp"

namespace atomverify {

class Ramp {
 public:
  static constexpr std::size_t first_calls = 1 << 12;
  static constexpr std::size_t growth = 4;
  static constexpr Seconds longest_run{2};

  /// Beyond `most_contenders`, further calls only lengthen each thread's share.
  Ramp(std::size_t most_calls, std::size_t most_contenders)
      : most_calls_(most_calls), most_contenders_(most_contenders) {}

  [[nodiscard]] std::size_t calls() const { return std::min(calls_, most_calls_); }
  [[nodiscard]] std::size_t contenders() const { return std::min(calls(), most_contenders_); }

  /// Given what a run of this size took, moves on to the next size, if there is one. At worst it
  /// must end within `longest_run`, and if it slows as this one did, within `allowed`.
  bool grow(Seconds taken, Seconds allowed = longest_run) {
    Ramp next = *this;
    next.calls_ *= growth;
    next.previous_ = taken;
    const double linear = static_cast<double>(next.calls()) / static_cast<double>(calls());
    const double worst =
        linear * static_cast<double>(next.contenders()) / static_cast<double>(contenders());
    const double likely =
        previous_ > Seconds{} ? std::clamp(taken / previous_, linear, worst) : linear;
    if (calls() == most_calls_ || taken * worst > longest_run || taken * likely > allowed) {
      return false;
    }
    *this = next;
    return true;
  }

 private:
  std::size_t most_calls_;
  std::size_t most_contenders_;
  std::size_t calls_ = first_calls;
  Seconds previous_{};
};

}  // namespace atomverify
