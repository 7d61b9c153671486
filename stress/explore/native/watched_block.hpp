// The block that a scenario runs in, watched for accesses that no hook announced.
#pragma once

#include "explore/native/access.hpp"
#include "model/frame.hpp"

namespace atomverify {

/// A block that lies across a boundary is not aligned.
using LooseBits [[gnu::aligned(1), gnu::may_alias]] = Bits;

/// A frame with a gap is laid out whole on both sides of it, and has the changes of both. Only the
/// near side is watched.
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
  void reset(int place, const Scenario& scenario, bool scrambled);

  /// The block that the frame now stands for.
  [[nodiscard]] Bits contents(const Scenario& scenario) const;
  /// Where the step's frame starts.
  [[nodiscard]] std::byte* start_for(const Step& step) const {
    return start() + (step.offset < site_.cut ? 0 : site_.gap);
  }
  /// On either side.
  [[nodiscard]] bool overlaps(Location other) const {
    return other.overlaps(location()) ||
           other.overlaps(location_of(start() + site_.gap, blocks_ * block_size));
  }
  [[nodiscard]] Location location() const { return location_of(block_, blocks_ * block_size); }

  /// The subject is about to run on, having announced `access`, if any.
  void open(const Access* access) {
    for (std::size_t i = 0; i < blocks_; ++i) {
      Watch& watch = watches_[i];
      const Bits announced = access == nullptr ? 0 : mask_of(access->location, i);
      watch.guarded = access == nullptr || only_reads(access->action) ? ~Bits{0} : ~announced;
      watch.scrambling = garbage_ & ~announced;
      toggle_garbage(i);
      watch.known = block_[i];
    }
  }

  /// The subject has stopped. Returns whether it changed only what it announced.
  bool close() {
    Bits changed = 0;
    for (std::size_t i = 0; i < blocks_; ++i) {
      changed |= (block_[i] ^ watches_[i].known) & watches_[i].guarded;
      toggle_garbage(i);
    }
    return changed == 0;
  }

 private:
  /// Over one block of the frame.
  struct Watch {
    Bits scrambling = 0;
    Bits guarded = 0;
    Bits known = 0;
  };

  [[nodiscard]] std::byte* start() const { return reinterpret_cast<std::byte*>(block_); }

  /// The bytes of that block that lie in `touched`.
  [[nodiscard]] Bits mask_of(Location touched, std::size_t i) const {
    const Location block = location_of(block_ + i, block_size);
    if (!touched.overlaps(block)) {
      return 0;
    }
    const auto start = static_cast<std::ptrdiff_t>(touched.address - block.address);
    const auto end = static_cast<int>(std::min<std::ptrdiff_t>(start + touched.size, block_size));
    return low_bytes(end) & ~low_bytes(static_cast<int>(std::max<std::ptrdiff_t>(start, 0)));
  }

  /// Writes only if it must, since a thread of the subject's own may be writing too.
  void toggle_garbage(std::size_t i) {
    if (watches_[i].scrambling != 0) {
      block_[i] ^= watches_[i].scrambling;
    }
  }

  std::byte* arena_;
  LooseBits* block_ = nullptr;
  BlockSite site_;
  std::size_t blocks_ = 1;
  Bits garbage_ = 0;
  std::array<Watch, max_frame_size / block_size> watches_{};
};

}  // namespace atomverify
