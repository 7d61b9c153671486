#pragma once

#include <atomic>
#include <cstdint>

namespace atomverify {

/// Tells how much of their work threads did at the same time. A barrier cannot promise any: on a
/// busy machine, one thread may be done before the next gets its core back.
class OverlapMeter {
 public:
  /// One thread's side, which divides its work into stretches. The first begins at once.
  class Participant {
   public:
    explicit Participant(OverlapMeter& meter) : meter_(meter), last_tick_(meter.tick()) {}
    Participant(const Participant&) = delete;
    Participant& operator=(const Participant&) = delete;
    ~Participant() {
      meter_.stretches_ += stretches_;
      meter_.shared_ += shared_;
    }

    void end_stretch() {
      const std::uint64_t now = meter_.tick();
      ++stretches_;
      shared_ += now == last_tick_ + 1 ? 0 : 1;
      last_tick_ = now;
    }

   private:
    OverlapMeter& meter_;
    std::uint64_t last_tick_;
    std::uint64_t stretches_ = 0;
    std::uint64_t shared_ = 0;
  };

  /// Of the stretches of past participants, the share in which another thread got ahead too.
  [[nodiscard]] double overlap() const {
    return stretches_ == 0 ? 0 : static_cast<double>(shared_) / static_cast<double>(stretches_);
  }

 private:
  std::uint64_t tick() { return clock_.fetch_add(1, std::memory_order_relaxed); }

  alignas(128) std::atomic<std::uint64_t> clock_ = 0;
  std::atomic<std::uint64_t> stretches_ = 0;
  std::atomic<std::uint64_t> shared_ = 0;
};

}  // namespace atomverify
