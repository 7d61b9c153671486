// Keeps out of the tests whatever a correct implementation is free to get "wrong".
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// Whether no serial order reaches signed overflow or a signalling NaN; in a race, also an inexact
/// or subnormal float result; and with mixed types, any result on which platforms may differ.
/// Visits every order, so keep scenarios to about ten steps.
bool is_portable(const Scenario& scenario);

}  // namespace atomverify
