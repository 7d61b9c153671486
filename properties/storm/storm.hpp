// A storm is a great many calls on one address, from many threads at once.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "atomverify/device/records.h"
#include "model/scenario.hpp"

namespace atomverify {

/// The compact forms of a step and a reply, which a device reads and writes as they are.
using Call = AtomverifyCall;
using CallReply = AtomverifyReply;

/// A call by the subject, or by the bystander.
Call call_of(const Step& step);

inline Step step_of(const Call& call, int thread) {
  return {.entry = call.entry,
          .operation = static_cast<Operation>(call.operation),
          .type = static_cast<ValueType>(call.type),
          .form = static_cast<Form>(call.form),
          .thread = static_cast<std::uint8_t>(thread),
          .offset = static_cast<std::uint8_t>(call.offset),
          .result_unused = call.performer == atomverify_by_subject_unused,
          .operands = {call.a, call.b}};
}

inline Reply reply_of(const CallReply& reply) { return {reply.value, reply.swapped != 0}; }

inline CallReply compact(const Reply& reply) {
  return {static_cast<AtomverifyWord>(reply.value), reply.swapped ? 1U : 0U};
}

struct Storm {
  Bits initial = 0;
  /// Thread after thread, and in program order within a thread. All lie in the block's first 8
  /// bytes.
  std::vector<Call> calls;
  std::size_t calls_per_thread = 1;
  /// Whether most CAS calls are to expect what the cell holds just before, in place of `a`. Without
  /// that, a CAS hardly ever swaps once other calls have moved the value.
  bool aims_cas = false;

  [[nodiscard]] std::size_t threads() const { return calls.size() / calls_per_thread; }

  [[nodiscard]] bool is_aimed(std::size_t call) const {
    return aims_cas && is_cas(static_cast<Operation>(calls[call].operation)) && call % 5 != 0;
  }
};

struct StormOutcome {
  /// One for each call.
  std::vector<CallReply> replies;
  Bits final = 0;
  /// If the storm aims: for each call, the first operand that it really had.
  std::vector<AtomverifyWord> first_operands;
  /// The share of the calls that were made while another thread made some. A device cannot tell.
  std::optional<double> overlap;
};

/// Calls of one entry that are timed, not checked.
struct Workload {
  Step step;
  Bits initial = 0;
  /// Thread after thread.
  std::vector<Operands> operands;
  std::size_t threads = 1;
  /// Thread n calls on cell n modulo this. On a device it is a power of two.
  std::size_t addresses = 1;
};

/// Stands for the storm where a scenario is needed: the first call of each entry, each on a thread
/// of its own, and at least two threads.
Scenario outline_of(const Storm& storm);
Scenario outline_of(const Workload& workload);

}  // namespace atomverify
