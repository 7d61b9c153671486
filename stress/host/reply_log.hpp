// What one thread got back in a sweep. The replies stay in its own cache; the other threads read
// only a short code for each round.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/scenario.hpp"

namespace atomverify {

class alignas(128) ReplyLog {
 public:
  using Code = std::uint16_t;

  explicit ReplyLog(std::size_t most_rounds)
      : replies_(most_rounds * max_steps_per_thread), codes_(most_rounds) {}

  /// Room for the replies, round after round.
  Reply* replies() { return replies_.data(); }

  /// Gives the same code to rounds with the same replies.
  void encode(std::size_t rounds, std::size_t calls);

  [[nodiscard]] const Code* codes() const { return codes_.data(); }

  [[nodiscard]] std::span<const Reply> decode(Code code) const {
    return std::span(distinct_).subspan(code * calls_, calls_);
  }

 private:
  template <std::size_t calls>
  void encode(std::size_t rounds);

  std::vector<Reply> replies_;
  std::vector<Code> codes_;
  std::vector<Reply> distinct_;
  std::size_t calls_ = 0;
};

}  // namespace atomverify
