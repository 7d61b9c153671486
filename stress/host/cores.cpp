#include "host/cores.hpp"

#include <sched.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace atomverify {
namespace {

/// Room for 8,192 cores, the most that Linux supports.
using CoreSet = std::array<cpu_set_t, 8>;

}  // namespace

const std::vector<int>& usable_cores() {
  static const std::vector<int> cores = [] {
    CoreSet set{};
    if (sched_getaffinity(0, sizeof(set), set.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot read the usable cores");
    }
    std::vector<int> found;
    for (std::size_t core = 0; core < 8 * sizeof(set); ++core) {
      if (CPU_ISSET_S(core, sizeof(set), set.data())) {
        found.push_back(static_cast<int>(core));
      }
    }
    return found;
  }();
  return cores;
}

void pin_to(int core) {
  thread_local int pinned = -1;
  if (pinned != core) {
    CoreSet set{};
    CPU_SET_S(static_cast<std::size_t>(core), sizeof(set), set.data());
    // If this is refused the controls are caught less often, which is all that a pass relies on.
    sched_setaffinity(0, sizeof(set), set.data());
    pinned = core;
  }
}

}  // namespace atomverify
