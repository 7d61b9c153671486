// The judge of storms. It may miss what the exact oracle would find, and never objects to more.
#pragma once

#include <optional>

#include "storm/storm.hpp"
#include "storm/storm_proof.hpp"

namespace atomverify {

/// Whether a call's reply tells which value it replaced, if it replaced one.
bool is_traceable(Operation operation, Form form);

/// Whether any order of such calls gives one final value.
bool commutes(Operation operation);

/// For storms from `draw_storm`, whose values leave platforms no freedom. Takes near-linear time.
std::optional<StormProof> check_storm(const Storm& storm, const StormOutcome& outcome);

}  // namespace atomverify
