// The guard against runs that would take hours. A CAS loop slows with the square of its contenders,
// so storms and benchmarks start small, and grow only while the next run should still end in time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace atomverify {

class Ramp {
 public:
  using Duration = std::chrono::duration<double>;

  static constexpr std::size_t first_calls = 1 << 12;
  static constexpr std::size_t growth = 4;
  static constexpr Duration longest_run{2};

  /// Beyond `most_contenders`, further calls only lengthen each thread's share.
  Ramp(std::size_t most_calls, std::size_t most_contenders)
      : most_calls_(most_calls), most_contenders_(most_contenders) {}

  [[nodiscard]] std::size_t calls() const { return std::min(calls_, most_calls_); }
  [[nodiscard]] std::size_t contenders() const { return std::min(calls(), most_contenders_); }

  /// Given what a run of this size took, moves on to the next size if there is one and it fits.
  bool grow(Duration taken, Duration allowed = longest_run) {
    Ramp next = *this;
    next.calls_ *= growth;
    if (calls() == most_calls_ || taken * (next.work() / work()) > std::min(allowed, longest_run)) {
      return false;
    }
    *this = next;
    return true;
  }

 private:
  [[nodiscard]] double work() const { return static_cast<double>(calls() * contenders()); }

  std::size_t most_calls_;
  std::size_t most_contenders_;
  std::size_t calls_ = first_calls;
};

}  // namespace atomverify
