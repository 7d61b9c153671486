// One subject on one backend: runs jobs, and gathers what they find into a result.
#pragma once

#include <functional>
#include <string_view>

#include "adapter/build.hpp"
#include "campaign/result.hpp"
#include "campaign/supervisor.hpp"

namespace atomverify {

/// Told what is going on, for a progress line.
using Observer = std::function<void(std::string_view activity, const Result&)>;

/// Each time-out costs ten seconds, and after a few the verdict will not change.
inline constexpr std::size_t max_timeouts = 3;

class SubjectRun {
 public:
  SubjectRun(const Request& request, const Configuration& configuration, Observer observer);

  /// Builds and loads the subject, then calls `body`. An error or Ctrl-C ends up in the result.
  Result carry_out(const std::function<void()>& body);

  [[nodiscard]] Result& result() { return result_; }

  /// A plan that knows what has been found so far.
  [[nodiscard]] Plan plan_for(Job job) const;

  /// The same for the instrumented module, on at least so many threads. Builds it if need be.
  Plan instrumented_plan(Job job, int threads);

  /// Whether the instrumented module builds and loads. If not, the result has a gap that says why.
  bool can_instrument();

  /// Witnesses, crashes, hangs and time-outs go into the result, and all else to `on_evidence`. A
  /// crash or time-out while exploring is left to the caller. Returns how the job ended.
  JobEnd run(const Plan& plan, std::string_view activity, const Emit& on_evidence);

 private:
  void build();
  void start_instrumented_build();
  [[nodiscard]] BuildTarget build_target(Instrumentation instrumentation) const;
  JobEnd confirm_hang(const JobEnd& first);
  void record(const Event& event);
  void record_ending(const JobEnd& end, Engine engine);

  const Request& request_;
  Observer observer_;
  Result result_;
  std::optional<Module> instrumented_;
  /// Runs beside the ordinary build, on a guess of what the compiler is.
  std::optional<AdapterBuild> early_build_;
  Instrumentation guess_ = Instrumentation::none;
  std::optional<bool> can_instrument_;
};

/// The device that a backend would use. Throws Unavailable with the reason if there is none.
Platform find_device(Backend backend, const DeviceOptions& device);

}  // namespace atomverify
