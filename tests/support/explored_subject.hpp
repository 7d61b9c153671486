// An adapter, instrumented and loaded into this process, which must be linked to the hooks.
#pragma once

#include "adapter/build.hpp"
#include "explore/native/machine.hpp"
#include "host/host_executor.hpp"

namespace atomverify::testing {

class ExploredSubject {
 public:
  explicit ExploredSubject(const std::filesystem::path& adapter)
      : executor_({.backend = backend_named("threads"), .module = build(adapter), .threads = 3},
                  worker_state_) {}

  [[nodiscard]] const Entries& entries() const { return executor_.entries(); }

  struct Searched {
    SearchResult result;
    OutcomeSet outcomes;
  };

  Searched search(const Scenario& scenario, SearchLimits limits, const RunOptions& options = {},
                  std::unique_ptr<Dispatcher> dispatcher = make_fiber_dispatcher()) {
    Searched searched;
    NativeMachine machine(executor_.subject(), *dispatcher, worker_state_);
    machine.host(executor_.team(), executor_.platform().threads, [&] {
      machine.load(scenario, options);
      searched.result = atomverify::search(machine, limits, [&](RunEnd end) {
        searched.outcomes.insert(machine.outcome());
        return end != RunEnd::completed;
      });
    });
    return searched;
  }

 private:
  static std::string build(const std::filesystem::path& adapter) {
    const AdapterOptions options{
        .file = adapter, .compiler = "g++", .directory = adapter.parent_path()};
    return build_adapter(options, {.backend = backend_named("threads"),
                                   .instrumentation = Instrumentation::gcc})
        .path;
  }

  WorkerState worker_state_;
  HostExecutor executor_;
};

}  // namespace atomverify::testing
