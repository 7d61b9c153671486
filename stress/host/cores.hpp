// The cores that this process may use.
#pragma once

#include <vector>

namespace atomverify {

/// Read once, because pinning a thread, as OpenMP runtimes also do, narrows the answer.
const std::vector<int>& usable_cores();

/// Keeps the calling thread on one core. Unpinned threads often share one, and then do not race.
void pin_to(int core);
void unpin();

}  // namespace atomverify
