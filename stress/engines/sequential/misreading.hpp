// Tells a fault in a library from a slip in its adapter, such as a missing `returns_new`.
#pragma once

#include "executor.hpp"

namespace atomverify {

/// How else the witness's entry could be listed, so that the witness and all these one-thread
/// scenarios of that entry come out right.
std::optional<Misreading> find_misreading(Executor& executor, const Witness& witness,
                                          std::vector<Scenario> scenarios);

}  // namespace atomverify
