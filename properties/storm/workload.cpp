#include "storm/workload.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "generators/values.hpp"
#include "model/fields.hpp"
#include "oracle/semantics.hpp"
#include "storm/storm_check.hpp"

namespace atomverify {
namespace {

/// Whether the entry could overflow, meet a value on which platforms differ, or not fit a call's
/// record.
bool is_unsafe(const Entry& entry, bool types_mixed) {
  if (entry.custom || size_of(entry.type) > 8) {
    return true;
  }
  if (is_float(entry.type)) {
    return types_mixed || size_of(entry.type) < 4;
  }
  const bool has_room = size_of(entry.type) >= 4 && !types_mixed;
  return is_signed(entry.type) &&
         (is_wrapping(entry.operation) || (is_arithmetic(entry.operation) && !has_room));
}

template <class Predicate>
bool all_in(const Entries& entries, const EntrySet& entry_set, Predicate predicate) {
  return std::ranges::all_of(entry_set,
                             [&](EntryIndex index) { return predicate(entries[index]); });
}

bool has_one_type(const Entries& entries, const EntrySet& entry_set) {
  return all_in(entries, entry_set,
                [&](const Entry& each) { return each.type == entries[entry_set[0]].type; });
}

bool folds(const Entries& entries, const EntrySet& entry_set) {
  const Operation first = entries[entry_set[0]].operation;
  return commutes(first) &&
         all_in(entries, entry_set, [&](const Entry& each) { return each.operation == first; });
}

/// Signed and float values stay below 2^23, and 64-bit integers below 2^45: each call sets a token
/// up to 2^21, or moves the value by at most 4. Floats are odd halves, so no sum is zero or
/// inexact.
class OperandSource {
 public:
  /// What keeps one operation from leaving another with nothing to change.
  struct Restraints {
    /// A CAS that is not aimed succeeds often only among few values.
    bool few_values = false;
    /// Every second sum undoes the one before, so that the value stays near the tokens.
    bool sums_return = false;
    /// Other operations would never bring a high bit back.
    bool low_bits = false;
  };

  OperandSource(std::size_t calls, Restraints restraints, std::uint64_t seed)
      : calls_(static_cast<std::int64_t>(calls)),
        restraints_(restraints),
        random_(static_cast<std::uint32_t>(seed)) {}

  Bits token(ValueType type, std::int64_t rank) {
    const std::int64_t number = restraints_.few_values ? below(4) : rank;
    if (is_float(type)) {
      return from_double(type, static_cast<double>(2 * number + 1) / 2);
    }
    // A 64-bit token leaves room for the sums that follow it, and so keeps all values distinct.
    return number_as(type, size_of(type) == 8 && !restraints_.few_values ? number << 23 : number);
  }

  Operands operands(const Step& step, std::int64_t index) {
    const ValueType type = step.type;
    const bool bounded = is_signed(type);
    const auto bits = [&] {
      return bounded || restraints_.low_bits
                 ? below(4)
                 : std::int64_t{1} << below(std::min(63, 8 * size_of(type)));
    };
    switch (step.operation) {
      case Operation::add:
      case Operation::sub: return {number_as(type, addend(step.entry))};
      case Operation::mul: return {number_as(type, bounded ? -1 : 3 + 2 * below(4))};
      // Most calls of min and max would change nothing unless their operands ran that way.
      case Operation::min: return {token(type, calls_ - index)};
      case Operation::max: return {token(type, calls_ + index)};
      case Operation::bit_and: return {number_as(type, ~bits())};
      case Operation::bit_or:
      case Operation::bit_xor: return {number_as(type, bits())};
      case Operation::inc_wrap:
      case Operation::dec_wrap: return {restraints_.few_values ? 3 : all_bits_of(type) / 3};
      case Operation::cas:
      case Operation::cas_weak: return {token(type, index), token(type, index + 1)};
      case Operation::exch:
      case Operation::store: return {token(type, index)};
      default: return {};
    }
  }

  std::int64_t below(int bound) {
    return static_cast<std::int64_t>(random_() % static_cast<unsigned>(bound));
  }

 private:
  std::int64_t addend(EntryIndex entry) {
    if (!restraints_.sums_return) {
      return 1 + below(4);
    }
    std::int64_t& last = last_addends_[entry];
    return last = last > 0 ? -last : 1 + below(4);
  }

  std::int64_t calls_;
  Restraints restraints_;
  std::map<EntryIndex, std::int64_t> last_addends_;
  /// A million draws from the generator would take longer than the storm.
  std::minstd_rand random_;
};

}  // namespace

bool can_storm(const Entries& entries, const EntrySet& entry_set) {
  const bool one_type = has_one_type(entries, entry_set);
  const auto traceable = [](const Entry& each) { return is_traceable(each.operation, each.form); };
  if (!all_in(entries, entry_set, [&](const Entry& each) { return !is_unsafe(each, !one_type); }) ||
      all_in(entries, entry_set,
             [](const Entry& each) { return each.operation == Operation::load; })) {
    return false;
  }
  const bool conserves = all_in(entries, entry_set, [&](const Entry& each) {
    return traceable(each) || is_sum(each.operation);
  });
  return all_in(entries, entry_set, traceable) ||
         (one_type && (conserves || folds(entries, entry_set)));
}

bool can_storm_unused(const Entries& entries, const EntrySet& entry_set) {
  const bool all_sums =
      all_in(entries, entry_set, [](const Entry& each) { return is_sum(each.operation); });
  return can_storm(entries, entry_set) && has_one_type(entries, entry_set) &&
         (all_sums || folds(entries, entry_set));
}

Workload draw_workload(const Entries& entries, EntryIndex entry, std::size_t threads,
                       std::size_t calls_per_thread, Rng& rng) {
  const std::size_t calls = threads * calls_per_thread;
  Workload load{.step = step_of(entries, entry, 0, 0), .threads = threads};
  const Custom* custom = load.step.custom;
  OperandSource source(calls, {.few_values = is_cas(load.step.operation)}, rng.word());
  load.initial = custom != nullptr ? number_for(load.step, 1)
                                   : source.token(load.step.type, static_cast<std::int64_t>(calls));
  load.operands.resize(calls, {load.initial, load.initial});
  for (std::size_t i = 0; custom == nullptr && i < calls; ++i) {
    // By turns, so that no thread's min or max is outdone by another's from the start.
    load.operands[i % threads * calls_per_thread + i / threads] =
        source.operands(load.step, static_cast<std::int64_t>(i));
  }
  return load;
}

Storm draw_storm(const Entries& entries, const EntrySet& entry_set, StormShape shape, Rng& rng) {
  const std::size_t calls = shape.threads * shape.calls_per_thread;
  const auto has = [&](auto is_such) {
    return !all_in(entries, entry_set, [&](const Entry& each) { return !is_such(each.operation); });
  };
  const bool has_cas = has([](Operation each) { return is_cas(each); });
  const bool has_extremum = has(is_extremum);
  OperandSource source(
      calls,
      {.few_values = has_cas,
       .sums_return = has_cas || has_extremum,
       .low_bits = has_cas || has_extremum || has([](Operation each) { return is_sum(each); })},
      rng.word());
  const Entry& widest = entries[*std::ranges::max_element(
      entry_set, {}, [&](EntryIndex i) { return size_of(entries[i].type); })];
  const Cell cell{0, size_of(widest.type)};

  Storm storm{
      cell.write(draw_guard(rng), source.token(widest.type, static_cast<std::int64_t>(calls))),
      {},
      shape.calls_per_thread,
      shape.may_aim_cas && has_cas};
  storm.calls.reserve(calls);
  // Short runs of one entry make a warp diverge; long ones let the compiler merge its calls.
  const std::size_t run = calls >= 1024 && rng.one_in(2) ? 64 : 1;
  for (std::size_t i = 0; i < calls; ++i) {
    const EntryIndex entry = entry_set[i / run % entry_set.size()];
    const int size = size_of(entries[entry].type);
    Step step = step_of(entries, entry, 0, size * static_cast<int>(source.below(cell.size / size)));
    step.operands = source.operands(step, static_cast<std::int64_t>(i));
    storm.calls.push_back(call_of(shape.results_unused ? with_result_unused(step) : step));
  }
  return storm;
}

bool can_keep_writing(const Storm& storm) {
  WriteCounts counts;
  Bits block = storm.initial;
  for (std::size_t turn = 0; turn < storm.calls.size(); ++turn) {
    const std::size_t index =
        turn % storm.threads() * storm.calls_per_thread + turn / storm.threads();
    Step step = step_of(storm.calls[index], 0);
    const Bits old = step.cell().read(block);
    step.operands.a = storm.is_aimed(index) ? old : step.operands.a;
    const Bits stored = textbook_effect(step, old).stored;
    counts.add(step, stored != old);
    block = step.cell().write(block, stored);
  }
  return counts.each_wrote_once_in(16);
}

}  // namespace atomverify
