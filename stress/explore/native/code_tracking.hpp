// What the coverage hooks keep of an instrumented subject: how far each basic block got, and, while
// someone listens, the branches and comparisons of the scenario.
#pragma once

#include <atomic>

#include "explore/feedback.hpp"

namespace atomverify {

class CodeTracking {
 public:
  /// In rising order. Outside a run are the set-up, warming up, and the subject's own threads.
  enum class Mark : std::uint8_t { none, outside_a_run, alone, in_race };

  /// Blocks that lie so far apart share a mark.
  static constexpr std::size_t max_code_size = std::size_t{1} << 25;

  /// A block goes by the address that its hook returns to.
  static Mark mark_of(std::uintptr_t block) { return at(block).load(std::memory_order_relaxed); }

  static void raise(std::uintptr_t block, Mark mark) {
    if (mark_of(block) < mark) {
      at(block).store(mark, std::memory_order_relaxed);
    }
  }

  /// For the threads of the scenario that is loaded.
  static inline Mark mark_in_run = Mark::alone;
  static inline Feedback* feedback = nullptr;

 private:
  static std::atomic<Mark>& at(std::uintptr_t block) { return marks[block % max_code_size]; }

  /// Shared with each copy of this process, so that what ran there counts.
  static std::atomic<Mark>* const marks;
};

/// Tells the listener, if there is one and the calling thread is in a run.
void tell_comparison(CodeSite site, ValueType type, Bits left, Bits right);

/// The same for the first 16 bytes of a `memcmp`.
void tell_compared_bytes(const void* code, const void* left, const void* right, std::size_t size);

constexpr ValueType unsigned_type(std::size_t size) {
  using enum ValueType;
  return size == 1 ? u8 : size == 2 ? u16 : size <= 4 ? u32 : size <= 8 ? u64 : u128;
}

}  // namespace atomverify
