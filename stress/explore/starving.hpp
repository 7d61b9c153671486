// The schedules of a series: those in which it does the most harm to the lone call.
//
// The series makes whole calls while the lone call is paused. Either one falls after each of its
// accesses, so that every lap of a retry loop fails; or all fall after one access, so that a stamp
// can come round unseen. Whenever the series has to wait for the lone call, that goes on.
#pragma once

#include "explore/search.hpp"

namespace atomverify {

class Starver : public Scheduler {
 public:
  /// The series starts after so many accesses of the lone call.
  Starver(const Machine& machine, Interference interference, std::size_t lead)
      : machine_(machine), interference_(interference), lead_(lead) {}

  /// The one that made a schedule, of which the start is enough.
  Starver(const Machine& machine, Interference interference, const Schedule& schedule);

  Choice choose(std::span<const Choice> so_far, std::span<const Option> options) override;

  /// Whether the series had its turn before the lone call was through.
  [[nodiscard]] bool has_interfered() const { return has_interfered_; }

 private:
  const Machine& machine_;
  Interference interference_;
  std::size_t lead_;
  /// The series runs until it has made so many calls.
  std::uint32_t goal_ = 0;
  bool has_interfered_ = false;
};

/// Like `search`, for a machine whose scenario has a series.
SearchResult starve(Machine& machine, Interference interference,
                    const std::function<bool(RunEnd)>& visit);

}  // namespace atomverify
