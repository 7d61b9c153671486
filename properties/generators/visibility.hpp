// Operands decide what a race can show: a step that changes nothing, or two that commute, hide a
// lost update.
#pragma once

#include <cstddef>

#include "model/scenario.hpp"

namespace atomverify {

/// For two threads of one step: whether the oracle would object if step `suspect` behaved like the
/// pair's control and the other step fell into its window.
bool would_show(const Scenario& scenario, std::size_t suspect);

}  // namespace atomverify
