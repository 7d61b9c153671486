// Tells a run of the PTX machine with the user's names and lines.
#pragma once

#include "explore/ptx/state_space.hpp"

namespace atomverify::ptx {

/// Fills in the interleaving's events and its threads' positions.
void tell(const Subject& subject, const LaneStates& lanes, const StateSpace::Story& story,
          Interleaving& interleaving);

/// The freedom of the ISA that the run took, if it took any.
std::optional<Latitude> latitude_in(const StateSpace::Story& story);

}  // namespace atomverify::ptx
