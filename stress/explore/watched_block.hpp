// The block that a scenario plays in, watched for accesses that no hook announced.
#pragma once

#include <optional>

#include "explore/access.hpp"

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

  /// While `veiled`, bytes that no access has announced hold garbage, so that an unannounced read
  /// changes the outcome.
  void reset(int place, Bits initial, bool veiled);

  [[nodiscard]] unsigned char* bytes() const { return reinterpret_cast<unsigned char*>(block_); }
  [[nodiscard]] Bits& bits() const { return *block_; }

  /// The bytes of the block that the access touches.
  [[nodiscard]] Bits mask_of(const Access& access) const;

  /// Set if the access lies within the block.
  [[nodiscard]] std::optional<Cell> cell_of(const Access& access) const;

  /// The subject is about to run on, having announced `access`, if any.
  void open(const Access* access) {
    const Bits announced = access == nullptr ? 0 : mask_of(*access);
    veil_ = garbage_ & ~announced;
    guarded_ = access == nullptr || access->only_reads() ? ~Bits{0} : ~announced;
    known_ = *block_ ^= veil_;
  }

  /// The subject has stopped. Returns whether it changed only what it announced.
  bool close() {
    const bool as_announced = ((*block_ ^ known_) & guarded_) == 0;
    *block_ ^= veil_;
    return as_announced;
  }

 private:
  void* arena_;
  Bits* block_ = nullptr;
  Bits garbage_ = 0;
  Bits veil_ = 0;
  Bits guarded_ = 0;
  Bits known_ = 0;
};

}  // namespace atomverify
