// Of the cooperative groups, the one that aggregated atomics use: the lanes that are active
// together. Here that is the caller's alone.
#pragma once

#include "atomverify/emulation/common/threads.hpp"

namespace cooperative_groups {

class coalesced_group {
 public:
  [[nodiscard]] unsigned size() const { return 1; }
  [[nodiscard]] unsigned num_threads() const { return 1; }
  [[nodiscard]] unsigned thread_rank() const { return 0; }
  [[nodiscard]] int any(int vote) const { return vote != 0; }
  [[nodiscard]] int all(int vote) const { return vote != 0; }
  [[nodiscard]] unsigned ballot(int vote) const { return vote != 0; }
  void sync() const {}

  template <class T>
  T shfl(T value, unsigned rank, ATOMVERIFY_CALLER) const {
    return alone(rank == 0, value, "coalesced_group::shfl", caller);
  }
};

inline coalesced_group coalesced_threads(ATOMVERIFY_CALLER) {
  return alone(true, coalesced_group{}, __func__, caller);
}

}  // namespace cooperative_groups
