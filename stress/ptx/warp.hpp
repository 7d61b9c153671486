// What the lanes of a warp do together.
#pragma once

#include <bit>

#include "ptx/interpreter.hpp"

namespace atomverify::ptx {

/// A bit for each lane.
using Lanes = std::uint32_t;

/// Where each lane has stopped. Null for one that has exited or never was, which nobody waits for.
using WarpEvents = std::array<const Event*, warp_size>;

/// The lanes that have stopped at the same instruction as `lane`, with it.
Lanes lanes_beside(const WarpEvents& warp, unsigned lane);

/// Of the lanes in the mask of a collective.
struct Attendance {
  /// At a collective with the same qualifiers and mask, though perhaps at another instruction.
  Lanes present = 0;
  Lanes awaited = 0;
};

Attendance attendance_of(const WarpEvents& warp, unsigned lane);

/// The lane whose value a shuffle gives to `lane`, unless that is out of bounds.
std::optional<unsigned> shuffle_source(const Event& shuffle, unsigned lane);

/// What `lane` gets from a collective that waits for nobody else.
Response collective_response(const WarpEvents& warp, Lanes present, unsigned lane);

}  // namespace atomverify::ptx
