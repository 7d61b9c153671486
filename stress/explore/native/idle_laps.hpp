// Drops the laps of a loop that change nothing, of which most schedules of three threads consist.
//
// It assumes that a thread keeps nothing of such a lap. A loop that counts its retries does, so
// only the largest scenarios are searched this way. Both rules are learnt from a scenario's runs:
//
// 1. A CAS that has failed and come round again, after a read of its location, follows that read
//    at once from then on. To fail is then only to have read later.
// 2. An access that changed nothing, and led to a spin in vain, is not made again by the same call
//    on the same values. A value counts by its distance from the one that its location had when the
//    run began, since tickets differ from run to run.
#pragma once

#include <boost/container/flat_set.hpp>
#include <span>
#include <unordered_set>

#include "explore/native/access.hpp"
#include "model/scenario.hpp"

namespace atomverify {

/// Events are named by their index in the trace.
class IdleLaps {
 public:
  explicit IdleLaps(const Trace& trace) : trace_(trace) {}

  void start_scenario();
  void start_run();
  /// Takes in the last event of the trace.
  void follow();

  /// A call that has made `events` is about to make `next`. Returns whether that teaches rule 1.
  bool learns_retry(std::span<const std::size_t> events, const Access& next);
  /// The event led only to itself. Returns whether that is news.
  bool learn_wait(std::size_t event);

  /// Whether it is a read that a CAS may have to follow at once.
  [[nodiscard]] bool opens_a_lap(const Access& access) const {
    return opening_reads_.contains(site_of(access));
  }
  /// Whether it is that CAS, and the last event its read.
  [[nodiscard]] bool closes_the_lap(std::uint8_t step, const Access& access) const;

  /// Whether the step's next access would only wait, if it found this.
  [[nodiscard]] bool would_wait(std::uint8_t step, const Access& access, Bits found,
                                bool stale) const {
    return is_wait(paths_[step], access, found, stale);
  }
  /// The same, of one that has happened.
  [[nodiscard]] bool would_have_waited(std::size_t event, Bits found) const {
    return is_wait(paths_before_[event], trace_[event].access, found, false);
  }

 private:
  using Site = std::uintptr_t;

  static Site site_of(const Access& access) {
    return reinterpret_cast<Site>(access.code) + 31 * access.callers;
  }

  [[nodiscard]] std::size_t extended(std::size_t path, const Access& access, Bits found,
                                     bool stale) const;
  [[nodiscard]] bool is_wait(std::size_t path, const Access& access, Bits found, bool stale) const {
    return waiting_sites_.contains(site_of(access)) &&
           waits_.contains(extended(path, access, found, stale));
  }

  const Trace& trace_;

  // Of the scenario.
  boost::container::flat_set<Site> opening_reads_, retried_, waiting_sites_;
  std::unordered_set<std::size_t> waits_;

  // Of the run. A path is a digest of what a call has done and found.
  std::vector<std::pair<Location, Bits>> first_values_;
  std::array<std::size_t, max_steps> paths_{};
  std::vector<std::size_t> paths_before_;
};

}  // namespace atomverify
