// One subject on one backend: builds it, runs jobs on it, and gathers what they find into a result.
#pragma once

#include "adapter/build.hpp"
#include "campaign/result.hpp"
#include "campaign/workers.hpp"

namespace atomverify {

/// Told what is going on, for a progress line.
using Observer = std::function<void(std::string_view activity, const Result&)>;

class SubjectRun : public Supervisor {
 public:
  SubjectRun(const Request& request, const Configuration& configuration, Observer observer);

  /// Builds and loads the subject, calls `body`, and concludes. An error or Ctrl-C ends up in the
  /// result.
  Result carry_out(const std::function<void()>& body);

  [[nodiscard]] Result& result() { return result_; }

  /// The run has its patience, and each budget that is granted. Building does not count.
  void grant(Seconds budget) { deadline_.postpone(budget); }

  [[nodiscard]] Seconds time_left() const override { return std::max(deadline_.left(), Seconds{}); }
  Observations& seen() override { return result_; }
  [[nodiscard]] Plan plan_for(const Job& job, std::optional<Engine> engine = {}) const override;
  JobEnd run_all(std::span<Plan> plans, const Emit& listen) override;
  JobEnd try_out(const Plan& plan, const Emit& listen) override;
  void glance(Plan plan) override;
  std::optional<std::string> failure_of(const Plan& plan, const Emit& listen) override;

 private:
  void build();
  [[nodiscard]] BuildTarget build_target(Instrumentation instrumentation) const;
  const Module& instrumented_module();
  /// Gives the plan its module, and no more time than is left.
  void prepare(Plan& plan);
  void exclude_whole_warp_calls(const Plan& plan);
  void exclude_custom_calls(const Plan& plan);
  void tell_what_is_known(Plan& plan) const;
  /// Makes one job's plans ready for their workers, without what is not to be called.
  void brief(std::span<Plan> plans);
  JobEnd confirm_hang(const JobEnd& first, const EmitFrom& emit);
  void record(const Event& event, const Plan& plan);
  void record_ending(const JobEnd& end, const Plan& plan);

  const Request& request_;
  Observer observer_;
  Result result_;
  Deadline deadline_;
  /// The entries that are not safe to call.
  std::set<EntryIndex> excluded_;
  std::optional<Module> instrumented_;
  /// Runs beside the ordinary build, on a guess of what the compiler is.
  std::optional<AdapterBuild> early_build_;
  Instrumentation guess_ = Instrumentation::none;
};

/// The device that a backend would use. Throws Unavailable with the reason if there is none.
Platform find_device(Backend backend, const DeviceOptions& device);

}  // namespace atomverify
