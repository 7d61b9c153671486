// Scenarios with a setting: a series that starves a call, or a block at a boundary.
#pragma once

#include <optional>

#include "model/contract.hpp"

namespace atomverify {

/// Whether the scenario is portable wherever its lone call comes among so many of its series, and
/// those orders leave only a few values at a time.
bool is_portable_series(const Scenario& scenario, std::uint32_t calls);

/// One call of `lone` against up to so many of `rival`, which has the same type, or is the
/// bystander. Each of them changes its cell, and leaves the lone call something to change. The
/// series is shorter if the operations allow no more, and there is none if they allow only a few.
std::optional<Scenario> starving_scenario(const Entries& entries, EntryIndex lone, EntryIndex rival,
                                          Relation relation, Interference interference,
                                          std::uint32_t calls);

/// The same calls, with their widest cell the first and then the last before a boundary; or, if
/// they are on two neighbouring cells, with the boundary between those. None for structs.
std::vector<Scenario> at_boundary(const Scenario& scenario, Boundary boundary);

inline constexpr int far_offset = block_size / 2;

/// Puts the cells at the offsets 0 and `far_offset` so many bytes apart.
/// Structs lie about that far apart, since their frames must be whole and aligned.
Scenario with_cells_apart(Scenario scenario, std::uint32_t distance);

}  // namespace atomverify
