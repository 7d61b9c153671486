// Tells when a thread spins: goes round a loop that, as far as memory shows, only another can end.
//
// A loop that waits has schedules of every length, so its iterations cannot each be a choice. But
// the loop may count in a register, and give up or take a slow path, so it cannot simply be blocked
// either. The rules, of which this file has the first two and the machine the rest:
//
// 1. An iteration is what a thread has done since it last made the access that it is about to make.
//    It is undisturbed if the thread's own accesses explain all that its locations hold now.
// 2. The thread spins if its last iteration is undisturbed, had the same operands and left memory
//    as it was. If it changes memory or operands, as a count of spins does, `busy_iterations` will
//    do.
// 3. A spinning thread may wait, at no cost, until another disturbs it. Or it may spin on, which is
//    one choice: it runs alone until it leaves the loop, or for `longest_spin` accesses, in vain.
// 4. A spin in vain leads to no new state, so the rest of that run does not branch. For the rest of
//    the scenario, a spin of the same call with the same signature is futile, and is not chosen.
// 5. If all that is left are spins, each thread spins once more, as a last resort. It stops when it
//    frees another thread, as a loop that lets go of a lock does. If none gets on, that is taken
//    for a deadlock, which only confirmation can prove.
#pragma once

#include <optional>
#include <span>

#include "explore/native/access.hpp"

namespace atomverify {

/// Follows one call of one thread. Events are named by their index in the trace.
class SpinDetector {
 public:
  static constexpr int busy_iterations = 4;

  explicit SpinDetector(const Trace& trace) : trace_(trace) {}

  void clear() { events_.clear(); }
  void add(std::size_t event) { events_.push_back(event); }

  [[nodiscard]] std::span<const std::size_t> events() const { return events_; }

  /// To be called with each access before the questions below.
  void approach(const Access& next);

  /// Empty if the thread has never made this access.
  [[nodiscard]] std::span<const std::size_t> last_iteration() const {
    return std::span(events_).subspan(iteration_start_);
  }

  /// It depends only on what the locations of `last_iteration` hold now.
  [[nodiscard]] bool is_spinning() const { return iterations_ > 0 && would_find_the_same(); }

  /// The latest events that no other thread has disturbed: all that a spin may repeat.
  [[nodiscard]] std::span<const std::size_t> undisturbed() const {
    return std::span(events_).last(rewind(events_).events);
  }

  /// The event among `events` that `next` repeats.
  [[nodiscard]] std::optional<std::size_t> repeated(std::span<const std::size_t> events,
                                                    const Access& next) const {
    for (auto event = events.rbegin(); event != events.rend(); ++event) {
      const Access& earlier = trace_[*event].access;
      if (next.repeats(earlier) &&
          (same_operands(next, earlier) || iterations_ >= busy_iterations)) {
        return *event;
      }
    }
    return std::nullopt;
  }

  /// What a loop's limit may depend on, besides the call's operands: the instructions so far, and
  /// what they found in `block`. Elsewhere only whether they found zero counts, since a ticket
  /// differs from run to run.
  [[nodiscard]] std::size_t signature(Location block) const;

 private:
  struct Rewound {
    std::size_t events = 0;
    bool memory_unchanged = true;
  };

  static bool same_operands(const Access& left, const Access& right) {
    return left.operands.a == right.operands.a && left.operands.b == right.operands.b;
  }

  [[nodiscard]] bool would_find_the_same() const;
  [[nodiscard]] Rewound rewind(std::span<const std::size_t> events) const;

  const Trace& trace_;
  std::vector<std::size_t> events_;
  std::size_t iteration_start_ = 0;
  int iterations_ = 0;
  bool same_operands_ = false;
};

}  // namespace atomverify
