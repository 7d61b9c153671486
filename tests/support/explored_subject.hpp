// An adapter, instrumented and loaded into this process, which must be linked to the hooks.
#pragma once

#include "adapter/build.hpp"
#include "explore/explorer.hpp"
#include "explore/outcome_set.hpp"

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

  Searched search(const Scenario& scenario, SearchLimits limits,
                  std::unique_ptr<Crew> crew = make_fiber_crew()) {
    Searched searched;
    Explorer explorer(executor_, std::move(crew), worker_state_);
    Execution& execution = explorer.execution();
    explorer.host([&] {
      searched.result = atomverify::search(execution, scenario, {}, limits, [&](RunEnd end) {
        searched.outcomes.insert(execution.outcome());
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
