#pragma once

#include <chrono>
#include <ctime>

namespace atomverify {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline Seconds time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return Seconds(static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9);
}

/// Cheap enough to ask at every access, and right to a few milliseconds.
class Deadline {
 public:
  /// One that never passes.
  Deadline() = default;
  explicit Deadline(Seconds from_now) : end_(time_on(CLOCK_MONOTONIC_COARSE) + from_now) {}

  /// Negative once it has passed.
  [[nodiscard]] Seconds left() const { return end_ - time_on(CLOCK_MONOTONIC_COARSE); }
  [[nodiscard]] bool passed() const { return left() <= Seconds{}; }
  void postpone(Seconds delay) { end_ += delay; }

 private:
  Seconds end_ = Seconds::max();
};

}  // namespace atomverify
