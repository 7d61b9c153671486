// Turns trials into the tables of one kernel launch, and its results back into tallies.
#pragma once

#include <boost/core/noinit_adaptor.hpp>
#include <optional>
#include <span>
#include <vector>

#include "device/placement.hpp"
#include "executor.hpp"
#include "model/frame.hpp"
#include "storm/storm.hpp"

namespace atomverify {

/// Some rounds of one trial, on threads and blocks of their own.
struct Instance {
  std::size_t trial = 0;
  unsigned rounds = 0;
};

/// How a launch fills its warps.
enum class Packing : std::uint8_t {
  convergent,  ///< Neighbouring threads run the same calls, each on its own address.
  divergent,   ///< Neighbouring threads belong to different scenarios.
  partial,     ///< Divergent, and about a third of the threads idle.
};

struct LaunchStyle {
  DeviceShape shape;
  Memory memory;
  Placement placement;
  Packing packing;
};

/// Cuts the chosen trials into instances, in the order in which they are placed.
std::vector<Instance> instances_for(std::span<const Trial> trials,
                                    std::span<const std::size_t> chosen, const LaunchStyle& style);

/// For what the device writes, and the host may never need.
template <class T>
using UnwrittenVector = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

struct LaunchPlan {
  unsigned workgroups = 1;
  std::vector<AtomverifyThread> threads;
  std::vector<Call> calls;
  std::vector<Bits> blocks;
  UnwrittenVector<CallReply> replies;
  /// The instance's last thread, if it runs on the host.
  std::optional<AtomverifyThread> host_thread;

  /// Trial by trial.
  std::vector<AtomverifyInstance> instances;
  /// One for each of `trials`. The device cannot carry them out if the host has a thread.
  std::vector<AtomverifyTally> tallies;
  std::vector<std::size_t> trials;
  UnwrittenVector<AtomverifyWord> counts;
};

/// Places instances from the front of `waiting`, as many as fit and at least one, and removes them.
LaunchPlan plan_launch(std::span<const Trial> trials, std::span<const Instance>& waiting,
                       const LaunchStyle& style);

/// Adds the outcomes of a finished launch to the tallies of its trials.
void decode_launch(const LaunchPlan& plan, std::span<const Trial> trials, std::span<Tally> tallies);

}  // namespace atomverify
