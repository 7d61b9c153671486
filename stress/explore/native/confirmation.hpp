// Proves a candidate on the backend's own threads, or fails to.
//
// The search rests on a model: it mirrors locks, skips sleeps and gives up on spins. Here the model
// only steers, which is no more than the operating system might do, and no verdict rests on it:
//
// - Every lock, wait and sleep is real. A wrong outcome or a crash therefore proves itself,
//   unless the schedule has a stale read. That is injected here too, and so rests on its model.
// - A schedule that keeps threads paused for half a second, because another sleeps or blocks,
//   proves nothing: a subject may well treat a thread that stays away so long as dead.
// - Where the model sees a deadlock, all threads are let go. It is one only if each then stays
//   blocked in a call without a time limit, or spins, and none looks at a clock or changes what
//   another waits for.
#pragma once

#include "explore/explorer.hpp"
#include "host/host_executor.hpp"

namespace atomverify {

void confirm_on_real_threads(const HostExecutor& executor, WorkerState& worker_state,
                             const Confirmation& confirmation);

}  // namespace atomverify
