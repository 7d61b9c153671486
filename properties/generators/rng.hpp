// Small draws from RapidCheck's random source.
#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "atomverify/module/vocabulary.hpp"

namespace atomverify {

class Rng {
 public:
  explicit Rng(const rc::Random& random) : random_(random) {}
  explicit Rng(std::uint64_t seed) : random_(seed) {}

  std::uint64_t word() { return random_.next(); }
  Bits block() { return (Bits{word()} << 64) | word(); }

  /// From 0 to `bound` - 1. Bounds are small, so one word serves several draws.
  int below(int bound) {
    if (left_ < std::uint64_t{1} << 24) {
      pool_ = word();
      left_ = ~std::uint64_t{0};
    }
    const auto divisor = static_cast<std::uint64_t>(bound);
    const auto drawn = static_cast<int>(pool_ % divisor);
    pool_ /= divisor;
    left_ /= divisor;
    return drawn;
  }

  int between(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int chances) { return below(chances) == 0; }

  template <class Range>
  auto pick(const Range& range) {
    return *std::next(std::begin(range), below(static_cast<int>(std::size(range))));
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return pick<std::initializer_list<T>>(choices);
  }

  /// An independent source, for a generator.
  rc::Random split() { return {word()}; }

 private:
  rc::Random random_;
  std::uint64_t pool_ = 0;
  std::uint64_t left_ = 0;
};

}  // namespace atomverify
