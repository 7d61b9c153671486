// One subject on one backend: runs jobs, and gathers what they find into a result.
#pragma once

#include <functional>
#include <string_view>

#include "campaign/result.hpp"
#include "campaign/supervisor.hpp"

namespace atomverify {

/// Told what is going on, for a progress line.
using Observer = std::function<void(std::string_view activity, const Result&)>;

class SubjectRun {
 public:
  SubjectRun(const Request& request, Backend backend, const Subject& subject,
             const DeviceOptions& device, Observer observer);

  /// Builds and loads the subject, then calls `body`. An error or Ctrl-C ends up in the result.
  Result carry_out(const std::function<void()>& body);

  [[nodiscard]] Result& result() { return result_; }

  /// A plan that knows what has been found so far.
  [[nodiscard]] Plan plan_for(Job job) const;

  /// Defects, crashes, hangs and time-outs go into the result, and all else to `on_evidence`.
  /// Returns how the job ended.
  JobEnd run(const Plan& plan, std::string_view activity, const Emit& on_evidence);

 private:
  void build();
  JobEnd confirm_hang(const JobEnd& first);
  void record(const Event& event);
  void record_mishap(const JobEnd& end, Engine engine);

  const Request& request_;
  Observer observer_;
  Result result_;
};

/// The device that a backend would use. Throws Unavailable with the reason if there is none.
Platform probe(Backend backend, const DeviceOptions& device);

}  // namespace atomverify
