// What the backends that run on the host's threads share.
#pragma once

#include <memory>

#include "backend.hpp"
#include "host/host_subject.hpp"
#include "host/race_loop.hpp"
#include "host/team.hpp"
#include "worker_state.hpp"

namespace atomverify {

class HostExecutor : public Executor {
 public:
  HostExecutor(const Target& target, WorkerState& worker_state, MakeTeam make_team = thread_pool);

  [[nodiscard]] const Entries& entries() const override { return subject_.entries(); }
  [[nodiscard]] Platform platform() const override;
  [[nodiscard]] bool has_call_site(EntryIndex entry, CallSite) const override {
    return subject_.function_of(entry).perform_at != nullptr;
  }
  [[nodiscard]] std::string_view obstacle_to_inlining(EntryIndex entry) const override {
    return subject_.function_of(entry).is_pointer
               ? "the call inlined into a caller, which takes a lambda and not a function's name"
               : "";
  }
  std::vector<Outcome> run_alone(std::span<const Scenario> scenarios, Pace pace) override;
  std::vector<Tally> race(std::span<const Trial> trials) override;
  StormOutcome storm(const Storm& storm, std::optional<Control> control) override;
  double time(const Workload& workload) override;

  [[nodiscard]] const HostSubject& subject() const { return subject_; }
  [[nodiscard]] Team& team() const { return *team_; }

 private:
  /// Runs `body` on so many pinned threads.
  void run_pinned(int threads, const Team::Body& body);

  WorkerState& worker_state_;
  int threads_;
  /// Read before the subject loads. Rank r runs on core r of these, wrapping round.
  std::vector<int> cores_;
  HostSubject subject_;
  std::unique_ptr<Team> team_;
  RaceLoop race_loop_;
  std::uint64_t launches_ = 0;
};

}  // namespace atomverify
