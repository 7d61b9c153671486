// Finds the calls in which a number in the subject's memory does what a narrow counter must, sooner
// or later: it changes its sign, falls back, or comes round to where it began.
//
// A word may hold several numbers, and a wide one may be cut down before it is compared. So the top
// bit of each of its bytes counts as a sign.
#pragma once

#include <utility>

#include "explore/explorer.hpp"

namespace atomverify {

/// Enough to carry a 16-bit counter past its wrap.
inline constexpr std::uint32_t calls_to_wrap = 65'540;

/// Follows one word.
class WrapFinder {
 public:
  explicit WrapFinder(std::uint64_t before_first_call)
      : first_(before_first_call), last_(before_first_call) {}

  /// To be told the word after each call, of which the first few may be left out.
  std::optional<Wrap> after_call(std::uint32_t call, std::uint64_t word) {
    constexpr std::uint64_t signs = 0x8080'8080'8080'8080;
    if (word == last_) {
      return std::nullopt;
    }
    const std::uint64_t set = word & ~last_ & signs & ~ever_set_;
    const std::uint64_t cleared = ~word & last_ & signs & ~ever_cleared_;
    ever_set_ |= set;
    ever_cleared_ |= cleared;
    const bool turns =
        !std::exchange(word < last_ ? has_fallen_ : has_risen_, true) && has_fallen_ && has_risen_;
    const bool comes_round = word == first_ && !std::exchange(has_come_round_, true);
    last_ = word;
    return (set | cleared) != 0 || turns || comes_round ? std::optional(Wrap{call, comes_round})
                                                        : std::nullopt;
  }

 private:
  std::uint64_t first_;
  std::uint64_t last_;
  std::uint64_t ever_set_ = 0;
  std::uint64_t ever_cleared_ = 0;
  bool has_risen_ = false;
  bool has_fallen_ = false;
  bool has_come_round_ = false;
};

}  // namespace atomverify
