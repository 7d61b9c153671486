#include "backends/host_backend.hpp"

#include <cstdlib>

#include "explore/native/explorer.hpp"
#include "host/cores.hpp"

namespace atomverify {

std::unique_ptr<Executor> open_on_host(const Target& target, WorkerState& worker_state,
                                       MakeTeam make_team) {
  // A team that shrinks with the machine's load would make a busy machine an error.
  setenv("OMP_DYNAMIC", "false", 1);
  if (target.instrumented) {
    // Exploration may use more threads than cores, and a subject may size a table by this number.
    setenv("OMP_NUM_THREADS", std::to_string(target.threads).c_str(), 1);
  }
  return open_explorable_host(target, worker_state, make_team);
}

BackendDescriptor host_backend(Promise promise) {
  return {.promise = promise,
          .runs_on = RunsOn::host_threads,
          .explorable = true,
          .instrumentable = true,
          .site_evidence = [](const Site&) { return SiteEvidence{}; },
          .availability =
              [](const Platform&) {
                const std::size_t cores = usable_cores().size();
                return std::to_string(cores) + (cores == 1 ? " core" : " cores");
              },
          .open =
              [](const Target& target, WorkerState& worker_state) {
                return open_on_host(target, worker_state, thread_pool);
              }};
}

BackendDescriptor emulation_of(const BackendDescriptor& device) {
  BackendDescriptor backend = host_backend(device.promise);
  backend.emulated = true;
  backend.stand_in_headers = true;
  backend.architecture_prefix = device.architecture_prefix;
  backend.default_architecture = device.default_architecture;
  backend.site_evidence = [](const Site& site) {
    return SiteEvidence{
        "emulated", site.architecture +
                        " code on the CPU: this speaks of the header's logic, never of hardware"};
  };
  backend.availability = [](const Platform&) {
    return std::string("device code on the CPU, with no toolkit");
  };
  return backend;
}

}  // namespace atomverify
