// Operands decide what a race can show: a step that changes nothing, or two that commute, hide a
// lost update.
#pragma once

#include <cstddef>

#include "model/scenario.hpp"

namespace atomverify {

/// Whether a step that changes nothing still writes. Controls do; many subjects do not.
enum class Writing : std::uint8_t { only_changes, always };

/// For two threads of one step: whether the oracle would object if step `suspect` behaved like the
/// pair's control and the other step fell into its window.
bool would_show(const Scenario& scenario, std::size_t suspect, Writing writing);

}  // namespace atomverify
