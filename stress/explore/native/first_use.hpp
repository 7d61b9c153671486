// What only a subject that is setting itself up does: it fills tables, and writes over locks.
#pragma once

#include <utility>
#include <vector>

#include "explore/native/access.hpp"

namespace atomverify {

/// A loop that only writes, each time somewhere else, is one choice from its second iteration on.
/// A table of thousands of locks would otherwise have too many schedules.
class TableFilling {
 public:
  /// To be told each access of one thread. Returns whether it belongs to a choice already made.
  bool takes_in(const Access& access) {
    const bool writes = access.action == AccessKind::write || access.action == AccessKind::store;
    const auto earlier = std::ranges::find(writes_, access.code, &Write::code);
    if (!writes ||
        (earlier == writes_.end() ? under_way_ : earlier->address == access.location.address)) {
      clear();
    } else if (earlier != writes_.end()) {
      earlier->address = access.location.address;
      return std::exchange(under_way_, true);
    }
    if (writes) {
      writes_.push_back({access.code, access.location.address});
    }
    return false;
  }

  /// If so, the thread's next choice may write anywhere.
  [[nodiscard]] bool is_under_way() const { return under_way_; }

  void clear() {
    writes_.clear();
    under_way_ = false;
  }

 private:
  struct Write {
    const void* code;
    std::uintptr_t address;
  };

  std::vector<Write> writes_;
  bool under_way_ = false;
};

/// Whether the access makes the lock anew, and so frees it, whoever holds it.
inline bool remakes(const Access& access, const LockState& lock) {
  return access.action == AccessKind::write && access.location.overlaps(location_of(lock.lock, 1));
}

}  // namespace atomverify
