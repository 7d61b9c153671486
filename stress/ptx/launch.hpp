// Runs a whole kernel once, on the device's own memory. That serves a library's set-up; calls that
// are to be judged are explored instead.
#pragma once

#include "ptx/interpreter.hpp"

namespace atomverify::ptx {

/// Returns the thread that kept the kernel from ending, if any: it has met a fault or something
/// unsupported, or waits while no thread can move. One block to each multiprocessor runs at a
/// time, and their warps take turns at random, but alike in every process.
std::optional<Thread> launch(const Program& program, const Function& kernel, const Grid& grid,
                             const void* const* arguments);

}  // namespace atomverify::ptx
