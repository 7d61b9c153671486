#include "host/reply_log.hpp"

namespace atomverify {

template <std::size_t calls>
void ReplyLog::encode(std::size_t rounds) {
  const auto same = [](const Reply* left, const Reply* right) {
    Bits difference = 0;
    for (std::size_t i = 0; i < calls; ++i) {
      difference |=
          (left[i].value ^ right[i].value) | (left[i].swapped != right[i].swapped ? 1 : 0);
    }
    return difference == 0;
  };
  std::size_t code = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Reply* own = &replies_[round * calls];
    if (round == 0 || !same(own, own - calls)) {
      const std::size_t known = distinct_.size() / calls;
      for (code = 0; code < known && !same(own, &distinct_[code * calls]);) {
        ++code;
      }
      if (code == known) {
        distinct_.insert(distinct_.end(), own, own + calls);
      }
    }
    codes_[round] = static_cast<Code>(code);
  }
}

void ReplyLog::encode(std::size_t rounds, std::size_t calls) {
  static_assert(max_steps_per_thread == 4);
  calls_ = calls;
  distinct_.clear();
  switch (calls) {
    case 1: return encode<1>(rounds);
    case 2: return encode<2>(rounds);
    case 3: return encode<3>(rounds);
    case 4: return encode<4>(rounds);
    default: return;
  }
}

}  // namespace atomverify
