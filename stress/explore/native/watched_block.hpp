// The block that a scenario runs in, watched for accesses that no hook announced.
#pragma once

#include "explore/native/access.hpp"

namespace atomverify {

class WatchedBlock {
 public:
  /// A lock table can agree with itself at one address by luck, so the block has several. They are
  /// the same in every process.
  static constexpr int places = 16;

  WatchedBlock();
  WatchedBlock(const WatchedBlock&) = delete;
  WatchedBlock& operator=(const WatchedBlock&) = delete;
  ~WatchedBlock();

  /// While `scrambled`, bytes that no access has announced hold garbage, so that an unannounced
  /// read changes the outcome.
  void reset(int place, Bits initial, bool scrambled);

  [[nodiscard]] Bits& bits() const { return *block_; }
  [[nodiscard]] Location location() const { return location_of(block_, block_size); }

  /// The subject is about to run on, having announced `access`, if any.
  void open(const Access* access) {
    const Bits announced = access == nullptr ? 0 : mask_of(access->location);
    guarded_ = access == nullptr || only_reads(access->action) ? ~Bits{0} : ~announced;
    scrambling_ = garbage_ & ~announced;
    toggle_garbage();
    known_ = *block_;
  }

  /// The subject has stopped. Returns whether it changed only what it announced.
  bool close() {
    const bool as_announced = ((*block_ ^ known_) & guarded_) == 0;
    toggle_garbage();
    return as_announced;
  }

 private:
  /// The bytes of the block that lie in `touched`.
  [[nodiscard]] Bits mask_of(Location touched) const {
    if (!touched.overlaps(location())) {
      return 0;
    }
    const auto start = static_cast<std::ptrdiff_t>(touched.address - location().address);
    const auto end = static_cast<int>(std::min<std::ptrdiff_t>(start + touched.size, block_size));
    return low_bytes(end) & ~low_bytes(static_cast<int>(std::max<std::ptrdiff_t>(start, 0)));
  }

  /// Writes only if it must, since a thread of the subject's own may be writing too.
  void toggle_garbage() {
    if (scrambling_ != 0) {
      *block_ ^= scrambling_;
    }
  }

  void* arena_;
  Bits* block_ = nullptr;
  Bits garbage_ = 0;
  Bits scrambling_ = 0;
  Bits guarded_ = 0;
  Bits known_ = 0;
};

}  // namespace atomverify
