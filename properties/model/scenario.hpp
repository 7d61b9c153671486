// A scenario is a small concurrent program on one block; an outcome is what one run of it gave.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/entry.hpp"
#include "model/litmus.hpp"
#include "model/setting.hpp"
#include "model/value.hpp"

namespace atomverify {

inline constexpr int max_threads = 4;
inline constexpr int max_steps_per_thread = 4;
inline constexpr int max_steps = max_threads * max_steps_per_thread;

/// How the structs of a coded type lie in their frame; see model/frame.hpp. All steps of a scenario
/// agree on it.
struct Coding {
  /// Of one struct. 0 for a type that is not coded.
  std::uint8_t size = 0;
  /// Of the first struct, and less than its size.
  std::uint8_t start = 0;
  /// Whether the first struct's padding holds other bytes than zeros, which operands have there.
  bool dirty_padding = false;

  bool operator==(const Coding&) const = default;
};
ATOMVERIFY_MEMBERS(Coding, size, start, dirty_padding)

template <>
struct Naming<CallSite> {
  static constexpr std::array names{"ordinary", "literal", "repeated", "between-accesses"};
};

/// One call. It repeats its entry's signature, so that an outcome can be judged on its own.
struct Step {
  EntryIndex entry = 0;
  Operation operation{};
  ValueType type{};
  Form form{};
  std::uint8_t thread = 0;
  std::uint8_t offset = 0;
  /// The caller drops the result, as a device compiler then picks other instructions. The form is
  /// `nothing`, whatever the entry's.
  bool result_unused = false;
  /// That of its entry, in the process that has loaded the module. Null elsewhere.
  const Custom* custom = nullptr;
  Operands operands;
  /// What its entry claims, or what the bystander's access has.
  MemoryOrder order = MemoryOrder::relaxed;
  Coding coding;
  /// An executor that lacks the site makes an ordinary call.
  CallSite call_site = CallSite::ordinary;

  [[nodiscard]] Cell cell() const { return {offset, size_of(type)}; }
  [[nodiscard]] bool is_coded() const { return coding.size != 0; }
  /// Its cell in real memory, from the start of the frame.
  [[nodiscard]] Cell bytes() const {
    return is_coded() ? Cell{coding.start + (offset == 0 ? 0 : coding.size), coding.size} : cell();
  }
};
ATOMVERIFY_MEMBERS(Step, entry, operation, type, form, thread, offset, result_unused, custom,
                   operands, order, coding, call_site)

struct Scenario {
  Bits initial = 0;
  /// By thread, numbered from 0 without gaps, and in program order within a thread.
  std::vector<Step> steps;
  Setting setting;
  /// If set, the axioms of the memory model judge its outcomes, and it cannot be shrunk.
  std::optional<Litmus> litmus;

  [[nodiscard]] int threads() const { return steps.empty() ? 0 : steps.back().thread + 1; }
};
ATOMVERIFY_MEMBERS(Scenario, initial, steps, setting, litmus)

struct Outcome {
  /// One for each step.
  std::vector<Reply> replies;
  Bits final = 0;
};
ATOMVERIFY_MEMBERS(Outcome, replies, final)

inline bool operator==(const Reply& left, const Reply& right) {
  return left.value == right.value && left.swapped == right.swapped &&
         left.caller_damaged == right.caller_damaged;
}

inline bool operator==(const Outcome& left, const Outcome& right) {
  return left.final == right.final && left.replies == right.replies;
}

constexpr bool is_plain_access(Operation operation) {
  return operation == Operation::load || operation == Operation::store;
}

constexpr bool is_extremum(Operation operation) {
  return operation == Operation::min || operation == Operation::max;
}

constexpr bool is_wrapping(Operation operation) {
  return operation == Operation::inc_wrap || operation == Operation::dec_wrap;
}

constexpr bool reveals_value(Form form) { return form != Form::nothing && form != Form::swapped; }

constexpr bool reveals_swap(Form form) {
  return form == Form::swapped || form == Form::swapped_and_seen;
}

/// Of a step or an entry: whether it is a CAS that may fail although it finds the value that it
/// expects. One on a padded type may be comparing the padding, which no caller can control.
template <class Call>
bool may_fail_freely(const Call& call) {
  return call.operation == Operation::cas_weak ||
         (call.operation == Operation::cas && call.custom && call.custom->is_padded);
}

/// A step of `entries[index]` with zero operands.
Step step_of(const Entries& entries, EntryIndex index, int thread, int offset);

/// A plain store of the entry's type by the harness.
Step bystander_beside(const Entries& entries, EntryIndex index, int thread, int offset);

/// Points the steps at their entries' definitions again, after they have crossed between processes.
void attach(const Entries& entries, Scenario& scenario);

/// A load keeps its result, and so does a step that has none.
Step with_result_unused(Step step);

EntrySet entries_in(const Scenario& scenario);

/// The bytes that the scenario's steps may change.
Bits touched_bytes(const Scenario& scenario);

/// Whether two steps of different types overlap.
bool mixes_types(const Scenario& scenario);

/// Whether steps of different threads overlap.
bool has_contention(const Scenario& scenario);

/// With its steps so many bytes further on in the block, which turns with them.
Scenario moved_by(Scenario scenario, int bytes);

/// A set of steps, one bit each.
using StepSet = std::uint32_t;

/// Operations are relaxed, so program order binds only those whose bytes overlap.
class ProgramOrder {
 public:
  explicit ProgramOrder(const Scenario& scenario);

  /// Whether the step is among those `left`, and none of them must precede it.
  [[nodiscard]] bool may_go_next(std::size_t step, StepSet left) const {
    return (left >> step & 1) != 0 && (left & predecessors_[step]) == 0;
  }

 private:
  std::array<StepSet, max_steps> predecessors_{};
};

/// Whether the scenario keeps to the limits and the layout above.
bool is_well_formed(const Scenario& scenario);

}  // namespace atomverify
