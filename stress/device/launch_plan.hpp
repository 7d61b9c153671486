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

/// How many records the step's call, and its reply, take in a race.
inline unsigned records_of(const Step& step) {
  const auto words = static_cast<unsigned>(step.bytes().size + 7) / 8;
  return goes_by_bytes(step) ? 1 + words : words;
}

/// Adds the step's records, for a cell in the block so many after the round's own.
void append_call(std::vector<Call>& calls, const Step& step, std::optional<Control> control,
                 std::size_t block = 0);

/// Adds the records of a step that goes by bytes. `first` says who performs it, and where.
void append_call_by_bytes(std::vector<Call>& calls, const Step& step, Call first,
                          const CallBytes& bytes);

/// Takes the reply to such a call into `bytes`, and moves on past it.
void read_reply_by_bytes(const Step& step, const CallReply*& records, CallBytes& bytes);

/// Reads the step's reply, and moves on past it.
Reply read_reply(const Step& step, const CallReply*& records);

/// The call by the subject, or by a control in its place.
Call call_by(Call call, std::optional<Control> control);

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
