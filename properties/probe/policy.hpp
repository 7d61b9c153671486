// Where platforms legitimately differ, the sides that they take, and the calls that tell those
// apart.
#pragma once

#include <string_view>
#include <vector>

#include "model/names.hpp"
#include "model/scenario.hpp"

namespace atomverify {

enum class Policy : std::uint8_t {
  nan_in_min_max,
  signed_zeros,
  nan_payloads,
  subnormals,
  float_cas,
  weak_cas,
  cas_padding
};

template <>
struct Naming<Policy> {
  static constexpr std::array names{"nan-in-min-max", "signed-zeros", "nan-payloads", "subnormals",
                                    "float-cas",      "weak-cas",     "cas-padding"};
};

enum class Side : std::uint8_t {
  number,
  nan,
  keeps_old,
  takes_operand,
  ordered,
  reversed,
  kept,
  changed,
  flushed,
  bits,
  value,
  reliable,
  spurious,
  compared,
  ignored,
  other,  ///< None of its policy's sides.
};

template <>
struct Naming<Side> {
  static constexpr std::array names{
      "number",  "nan",  "keeps-old", "takes-operand", "ordered",  "reversed", "kept",    "changed",
      "flushed", "bits", "value",     "reliable",      "spurious", "compared", "ignored", "other"};
};

struct Requirement {
  Policy policy{};
  Side side{};
};
ATOMVERIFY_MEMBERS(Requirement, policy, side)

/// One call, alone.
struct Observation {
  Scenario scenario;
  Outcome outcome;
};
ATOMVERIFY_MEMBERS(Observation, scenario, outcome)

/// The side that one entry takes.
struct Answer {
  Policy policy{};
  Side side{};
  std::vector<Observation> shown_by;

  [[nodiscard]] EntryIndex entry() const { return shown_by.front().scenario.steps.front().entry; }
};
ATOMVERIFY_MEMBERS(Answer, policy, side, shown_by)

/// A weak CAS is tried so often.
inline constexpr std::size_t weak_cas_attempts = 10'000;

std::string_view question_of(Policy policy);
std::vector<Side> sides_of(Policy policy);

/// One-step scenarios. Empty if the policy does not concern the entry.
std::vector<Scenario> questions_for(const Entries& entries, EntryIndex entry, Policy policy);

/// Of the outcomes of those scenarios, in their order.
Answer answer_from(Policy policy, std::vector<Observation> observations);

}  // namespace atomverify
