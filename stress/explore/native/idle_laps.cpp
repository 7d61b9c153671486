#include "explore/native/idle_laps.hpp"

#include <boost/container_hash/hash.hpp>
#include <numeric>

namespace atomverify {

void IdleLaps::start_scenario() {
  opening_reads_.clear();
  retried_.clear();
  waiting_sites_.clear();
  waits_.clear();
}

void IdleLaps::start_run() {
  first_values_.clear();
  paths_before_.clear();
  std::iota(paths_.begin(), paths_.end(), 1);
}

void IdleLaps::follow() {
  const TraceEvent& event = trace_.back();
  if (std::ranges::find(first_values_, event.access.location, &std::pair<Location, Bits>::first) ==
      first_values_.end()) {
    first_values_.emplace_back(event.access.location, event.before);
  }
  std::size_t& path = paths_[event.step];
  paths_before_.push_back(path);
  path = extended(path, event.access, event.before, false);
}

bool IdleLaps::learns_retry(std::span<const std::size_t> events, const Access& next) {
  if (events.size() < 2) {
    return false;
  }
  const Access& read = trace_[events.end()[-2]].access;
  const TraceEvent& cas = trace_[events.back()];
  if (cas.access.action != AccessKind::cas || !only_reads(read.action) ||
      read.location != cas.access.location || cas.before == cas.access.operands.a ||
      !(next.repeats(read) || next.repeats(cas.access))) {
    return false;
  }
  const bool new_read = opening_reads_.insert(site_of(read)).second;
  return retried_.insert(site_of(cas.access)).second || new_read;
}

bool IdleLaps::learn_wait(std::size_t event) {
  const TraceEvent& lap = trace_[event];
  waiting_sites_.insert(site_of(lap.access));
  return waits_.insert(extended(paths_before_[event], lap.access, lap.before, lap.stale)).second;
}

bool IdleLaps::closes_the_lap(std::uint8_t step, const Access& access) const {
  return access.action == AccessKind::cas && !trace_.empty() && trace_.back().step == step &&
         trace_.back().access.location == access.location && opens_a_lap(trace_.back().access) &&
         retried_.contains(site_of(access));
}

std::size_t IdleLaps::extended(std::size_t path, const Access& access, Bits found,
                               bool stale) const {
  const auto first =
      std::ranges::find(first_values_, access.location, &std::pair<Location, Bits>::first);
  const Bits distance =
      (first == first_values_.end() ? 0 : found - first->second) &
      low_bytes(static_cast<int>(std::min<std::size_t>(access.location.size, sizeof(Bits))));
  boost::hash_combine(path, site_of(access) + (stale ? 1 : 0));
  boost::hash_combine(path, static_cast<std::uint64_t>(distance ^ distance >> 64));
  return path;
}

}  // namespace atomverify
