// Mirrors a real lock, so that the scheduler knows who would block on it.
#pragma once

#include "explore/access.hpp"

namespace atomverify {

class LockState {
 public:
  /// The leading bytes, which accesses to the lock refer to.
  static constexpr std::uint32_t state_size = 8;

  explicit LockState(const void* lock) : lock_(lock) {}

  static const LockState& of(const Access& access) {
    return *static_cast<const LockState*>(access.address);
  }

  [[nodiscard]] const void* lock() const { return lock_; }

  [[nodiscard]] bool admits(int thread, LockMode mode) const {
    if (depth_ > 0) {
      return mode == LockMode::recursive && owner_ == thread;
    }
    return readers_ == 0 || mode == LockMode::shared;
  }

  void take(int thread, LockMode mode) {
    if (mode == LockMode::shared) {
      ++readers_;
    } else {
      ++depth_;
      owner_ = static_cast<std::int16_t>(thread);
    }
  }

  /// The lock may have been taken by a call that has no hook.
  void release() {
    if (depth_ > 0) {
      --depth_;
      owner_ = depth_ == 0 ? std::int16_t{0} : owner_;
    } else if (readers_ > 0) {
      --readers_;
    }
  }

 private:
  std::uint32_t depth_ = 0;
  std::int16_t owner_ = 0;
  std::uint16_t readers_ = 0;
  const void* lock_;
};

}  // namespace atomverify
