#include "host/cores.hpp"

#include <sched.h>

#include <array>
#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

namespace atomverify {
namespace {

/// Room for 8,192 cores, the most that Linux supports.
using CoreSet = std::array<cpu_set_t, 8>;

thread_local int pinned_core = -1;

/// If this is refused the controls are caught less often, which is all that a pass relies on.
void confine_to(std::span<const int> cores) {
  CoreSet set{};
  for (const int core : cores) {
    CPU_SET_S(static_cast<std::size_t>(core), sizeof(set), set.data());
  }
  sched_setaffinity(0, sizeof(set), set.data());
}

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
  if (std::exchange(pinned_core, core) != core) {
    confine_to({&core, 1});
  }
}

void unpin() {
  if (std::exchange(pinned_core, -1) != -1) {
    confine_to(usable_cores());
  }
}

}  // namespace atomverify
