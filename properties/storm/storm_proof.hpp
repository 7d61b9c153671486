// Why a storm has no serial order.
#pragma once

#include <cstdint>
#include <vector>

#include "model/names.hpp"
#include "model/scenario.hpp"

namespace atomverify {

enum class Anomaly : std::uint8_t {
  value_reused,     ///< More calls replaced a value than left it there.
  value_unreached,  ///< Calls saw a value that nothing leads to from the initial one.
  out_of_order,     ///< The only possible order breaks a thread's program order.
  wrong_total,      ///< The final value is not what the calls add up to.
  wrong_reply,      ///< A CAS's verdict contradicts what it saw.
  stray_write,      ///< Bytes outside the cell changed.
};

template <>
struct Naming<Anomaly> {
  static constexpr std::array names{"value-reused", "value-unreached", "out-of-order",
                                    "wrong-total",  "wrong-reply",     "stray-write"};
};

struct WitnessCall {
  std::uint64_t thread = 0;
  Step step;
  Reply reply;
};
ATOMVERIFY_MEMBERS(WitnessCall, thread, step, reply)

struct StormProof {
  Anomaly anomaly{};
  std::uint64_t threads = 0;
  std::uint64_t calls = 0;
  Bits final = 0;
  /// The part of the block that `value` belongs to.
  ValueType type{};
  std::uint8_t offset = 0;
  /// The value at fault; for a wrong total, the right one.
  Bits value = 0;
  /// How many calls replaced `value`, or found it last, and how often it came to be there.
  std::uint64_t taken = 0;
  std::uint64_t given = 0;
  /// The few calls that cannot be joined.
  std::vector<WitnessCall> witnesses;
};
ATOMVERIFY_MEMBERS(StormProof, anomaly, threads, calls, final, type, offset, value, taken, given,
                   witnesses)

}  // namespace atomverify
