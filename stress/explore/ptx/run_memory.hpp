// The memory on which a scenario starts, and where in it the scenario's frame lies.
//
// A run never writes to the device's own memory, so each finds what the set-up left. It names bytes
// by their location: the generic address, but with a window of shared memory for each block.
#pragma once

#include <map>

#include "explore/memory/location.hpp"
#include "explore/ptx/placement.hpp"

namespace atomverify::ptx {

inline Word location_of(Word address, unsigned block) {
  return is_in_window(address, shared_window) ? address + block * window_size : address;
}

/// Of a thread that has stopped at an access.
inline Location bytes_accessed(const Thread& thread) {
  return {location_of(thread.event.address, thread.block),
          static_cast<std::uint32_t>(thread.event.instruction->width() / 8)};
}

/// An access is aligned, and so lies within one aligned run of 16 bytes.
inline Word run_of(Location access) { return access.address - access.address % block_size; }
inline Cell cell_of(Location access) {
  return {static_cast<int>(access.address % block_size), static_cast<int>(access.size)};
}

/// What the set-up left, and what has been written over it.
class RunMemory {
 public:
  [[nodiscard]] Bits run_at(Word location) const;
  [[nodiscard]] Bits read(Location access) const {
    return cell_of(access).read(run_at(run_of(access)));
  }
  void write(Location access, Bits value);

 private:
  std::map<Word, Bits> written_;
};

class FrameSite {
 public:
  /// Whether the subject's memory has room for the site that the scenario asks for.
  static bool exists(const Subject& subject, const Scenario& scenario);

  /// `block` is that of the scenario's first thread.
  FrameSite(const Subject& subject, const Scenario& scenario, int variant, unsigned block);

  /// The generic address of a byte of the frame.
  [[nodiscard]] Word address_of(int offset) const;
  [[nodiscard]] Word location() const { return location_of(address_, block_); }
  [[nodiscard]] bool holds(Word location) const;

  /// Writes the scenario's initial block.
  void lay_out_in(RunMemory& memory) const;
  /// The block that the frame stands for, given a way to read a run of bytes.
  [[nodiscard]] Bits block_in(const std::function<Bits(Word location)>& run_at) const;

 private:
  [[nodiscard]] Location byte_at(int offset) const {
    return {location_of(address_of(offset), block_), 1};
  }

  const Scenario& scenario_;
  BlockSite site_;
  unsigned block_;
  Word address_;
};

}  // namespace atomverify::ptx
