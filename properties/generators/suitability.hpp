// Which scenarios are worth running: none that a correct implementation is free to get "wrong", and
// none whose operands hide a fault, as a step that changes nothing hides a lost update.
#pragma once

#include <cstddef>

#include "model/scenario.hpp"

namespace atomverify {

/// Whether no serial order reaches signed overflow or a signalling NaN; in a race, also a
/// subnormal float, or an inexact result that depends on grouping; and with mixed types, any result
/// on which platforms may differ.
/// Visits every order, so keep scenarios to about ten steps.
bool is_portable(const Scenario& scenario);

/// Whether a step that changes nothing still writes. Controls do; many subjects do not.
enum class Writing : std::uint8_t { only_changes, always };

/// For two threads of one step: whether the oracle would object if step `suspect` behaved like the
/// pair's control and the other step fell into its window.
bool would_show(const Scenario& scenario, std::size_t suspect, Writing writing);

}  // namespace atomverify
