// Makes a failing scenario small.
#pragma once

#include <rapidcheck/Shrinkable.h>

#include <functional>

#include "model/scenario.hpp"

namespace atomverify {

/// The scenario with its tree of simpler, portable ones: fewer threads, fewer steps, then plainer
/// values. Every path through the tree ends.
rc::Shrinkable<Scenario> shrinkable(Scenario scenario);

/// Walks that tree to a scenario that fails and has no simpler one that does.
Scenario shrink(const Scenario& failing, const std::function<bool(const Scenario&)>& fails);

}  // namespace atomverify
