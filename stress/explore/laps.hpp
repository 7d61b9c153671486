// Tells when a thread is going round a loop that only another thread can end.
#pragma once

#include <optional>
#include <span>

#include "explore/access.hpp"

namespace atomverify {

/// The accesses of one thread's current call.
class Laps {
 public:
  /// A loop that changes memory counts as a spin after so many laps that no other thread disturbed.
  static constexpr int busy_laps = 4;

  explicit Laps(const Trace& trace) : trace_(trace) {}

  void clear() { visits_.clear(); }
  void add(std::size_t visit) { visits_.push_back(visit); }

  /// To be called with each access before the questions below.
  void approach(const Access& next);

  /// The visits since the thread last made this access. Empty if it never has.
  [[nodiscard]] std::span<const std::size_t> last_lap() const {
    return std::span(visits_).subspan(lap_start_);
  }

  /// Whether another lap would find what the last one found. That depends only on what the
  /// addresses of `last_lap` hold now.
  [[nodiscard]] bool is_spinning() const { return laps_ > 0 && is_undisturbed_lap(); }

  /// The latest visits that no other thread has disturbed: all that a spin may repeat.
  [[nodiscard]] std::span<const std::size_t> undisturbed() const;

  /// The visit among `visits` that `next` repeats.
  [[nodiscard]] std::optional<std::size_t> repeated(std::span<const std::size_t> visits,
                                                    const Access& next) const;

  /// The same for spins of the same instructions, whatever their addresses.
  [[nodiscard]] std::uintptr_t signature() const;

 private:
  struct Rewound {
    std::size_t visits = 0;
    bool memory_unchanged = true;
  };

  [[nodiscard]] bool is_undisturbed_lap() const;
  [[nodiscard]] Rewound rewind(std::span<const std::size_t> visits) const;

  const Trace& trace_;
  std::vector<std::size_t> visits_;
  std::size_t lap_start_ = 0;
  int laps_ = 0;
  bool same_operands_ = false;
};

}  // namespace atomverify
