#include "storm/storm_check.hpp"

#include <algorithm>

#include "oracle/semantics.hpp"
#include "storm/trail.hpp"

namespace atomverify {
namespace {

struct Change {
  std::uint64_t old;
  std::uint64_t stored;
};

/// A storm plays in one word, and the check is several times faster on words than on blocks.
std::uint64_t word_of(Bits bits) { return static_cast<std::uint64_t>(bits); }

std::uint64_t word_after(const Step& step, Bits old) {
  return word_of(textbook_effect(step, old).stored);
}

std::uint64_t mask_of(const Call& call) {
  return ~std::uint64_t{0} >> (64 - 8 * size_of(static_cast<ValueType>(call.type)))
                                  << 8 * call.offset;
}

Operation inverse_of(Operation operation) {
  switch (operation) {
    case Operation::add: return Operation::sub;
    case Operation::sub: return Operation::add;
    case Operation::inc: return Operation::dec;
    case Operation::dec: return Operation::inc;
    default: return operation;
  }
}

/// Of a traceable step. Nothing for a CAS that failed without telling what it saw, or spuriously.
std::optional<Change> change_of(const Step& step, const Reply& reply) {
  if (step.form == Form::new_value) {
    Step undoing = step;
    undoing.operation = inverse_of(step.operation);
    return Change{word_after(undoing, reply.value), word_of(reply.value)};
  }
  if (reveals_swap(step.form) && !reply.swapped) {
    return reveals_value(step.form)
               ? std::optional(Change{word_of(reply.value), word_of(reply.value)})
               : std::nullopt;
  }
  const Bits old = step.form == Form::swapped ? step.operands.a : reply.value;
  return Change{word_of(old), word_after(step, old)};
}

bool contradicts_itself(const Call& call, const CallReply& reply) {
  const bool swapped = reply.swapped != 0;
  return static_cast<Form>(call.form) == Form::swapped_and_seen &&
         swapped != (reply.value == call.a) &&
         (swapped || static_cast<Operation>(call.operation) == Operation::cas);
}

class StormCheck {
 public:
  StormCheck(const Storm& storm, const StormOutcome& outcome)
      : storm_(storm), outcome_(outcome), narrowest_(step(0)) {}

  std::optional<StormProof> run() {
    Bits touched = 0;
    bool traceable = true;
    bool one_operation = true;
    for (std::uint32_t i = 0; const Call& call : storm_.calls) {
      if (contradicts_itself(call, outcome_.replies[i])) {
        return storm_proof({.anomaly = Anomaly::wrong_reply, .calls = {i}}, step(i));
      }
      const auto operation = static_cast<Operation>(call.operation);
      touched |= mask_of(call);
      traceable = traceable && is_traceable(operation, static_cast<Form>(call.form));
      one_operation = one_operation && operation == narrowest_.operation;
      if (size_of(static_cast<ValueType>(call.type)) < size_of(narrowest_.type)) {
        narrowest_ = step(i);
      }
      ++i;
    }
    if (((storm_.initial ^ outcome_.final) & ~touched) != 0) {
      return storm_proof({.anomaly = Anomaly::stray_write}, narrowest_);
    }
    if (!traceable) {
      const Bits total = one_operation && commutes(narrowest_.operation) ? folded() : conserved();
      if (total == narrowest_.cell().read(outcome_.final)) {
        return find_out_of_range();
      }
      return storm_proof(
          {.anomaly = Anomaly::wrong_total, .value = static_cast<std::uint64_t>(total)},
          narrowest_);
    }
    if (threads_interleave()) {
      return std::nullopt;
    }
    // Seen on any one narrowest part, the calls must form a trail.
    const int size = size_of(narrowest_.type);
    for (Step part = narrowest_; const int offset : {0, 1, 2, 3, 4, 5, 6, 7}) {
      part.offset = static_cast<std::uint8_t>(offset);
      if (offset % size != 0 || part.cell().read(touched) == 0) {
        continue;
      }
      const auto at = [&](Bits block) {
        return static_cast<std::uint64_t>(part.cell().read(block));
      };
      if (const auto broken =
              trail_on(part.cell())
                  .find_break(at(storm_.initial), at(outcome_.final), storm_.calls_per_thread)) {
        return storm_proof(*broken, part);
      }
    }
    return std::nullopt;
  }

 private:
  /// A thread's first call that has no place in the order yet. With an empty mask it fits anywhere.
  struct Head {
    std::uint64_t mask = 0;
    /// Shifted to where its cell lies in the word.
    Change change{};
    std::size_t next = 0;
    std::size_t end = 0;
  };

  [[nodiscard]] Step step(std::size_t index) const { return step_of(storm_.calls[index], 0); }
  [[nodiscard]] Reply reply(std::size_t index) const { return reply_of(outcome_.replies[index]); }

  /// Builds a serial order by always taking a thread whose next call fits. That needs
  /// no memory, and nearly always succeeds on a right history. Failure proves nothing.
  [[nodiscard]] bool threads_interleave() const {
    // Each call may try all the threads.
    constexpr std::size_t most_threads = 16;
    if (storm_.threads() > most_threads) {
      return false;
    }
    std::vector<Head> heads;
    for (std::size_t first = 0; first < storm_.calls.size(); first += storm_.calls_per_thread) {
      heads.push_back({.next = first, .end = first + storm_.calls_per_thread});
    }
    std::uint64_t word = word_of(storm_.initial);
    while (!heads.empty()) {
      const auto head = std::ranges::find_if(
          heads, [&](const Head& each) { return (word & each.mask) == each.change.old; });
      if (head == heads.end()) {
        return false;
      }
      word ^= head->change.old ^ head->change.stored;
      if (head->next == head->end) {
        heads.erase(head);
      } else {
        move_on(*head);
      }
    }
    return word == word_of(outcome_.final);
  }

  void move_on(Head& head) const {
    const std::size_t index = head.next++;
    const Call& call = storm_.calls[index];
    const auto change = change_of(step(index), reply(index));
    head.mask = change ? mask_of(call) : 0;
    head.change = change ? Change{change->old << 8 * call.offset, change->stored << 8 * call.offset}
                         : Change{};
  }

  [[nodiscard]] Trail trail_on(Cell part) const {
    Trail trail(storm_.calls.size());
    for (std::size_t i = 0; i < storm_.calls.size(); ++i) {
      const Step each = step(i);
      const auto change = each.cell().overlaps(part) ? change_of(each, reply(i)) : std::nullopt;
      if (change) {
        const Cell within{part.offset - each.offset, part.size};
        trail.add(static_cast<std::uint32_t>(i),
                  static_cast<std::uint64_t>(within.read(change->old)),
                  static_cast<std::uint64_t>(within.read(change->stored)));
      }
    }
    return trail;
  }

  /// The final value of calls that commute: an exact sum, an extremum.
  [[nodiscard]] Bits folded() const {
    Bits value = narrowest_.cell().read(storm_.initial);
    for (std::size_t i = 0; i < storm_.calls.size(); ++i) {
      value = textbook_effect(step(i), value).stored;
    }
    return value;
  }

  /// The final value of void sums among traceable calls: nothing is lost between them.
  [[nodiscard]] Bits conserved() const {
    return with_type(narrowest_.type, [&]<class T>(T) {
      using Sum = std::conditional_t<Integer<T>, std::uint64_t, double>;
      const auto number = [](Bits bits) { return static_cast<Sum>(+from_bits<T>(bits)); };
      Sum total = number(narrowest_.cell().read(storm_.initial));
      for (std::size_t i = 0; i < storm_.calls.size(); ++i) {
        const Step each = step(i);
        if (!is_traceable(each.operation, each.form)) {
          total += number(textbook_effect(each, 0).stored);
        } else if (const auto change = change_of(each, reply(i))) {
          total += number(change->stored) - number(change->old);
        }
      }
      return to_bits(static_cast<T>(total));
    });
  }

  /// Void calls hide the values between them, but none can lie beyond what all the sums together
  /// could make of the values that are put there. Unsigned sums may wrap, and so have no such
  /// bounds.
  [[nodiscard]] std::optional<StormProof> find_out_of_range() const {
    const auto number = [&](Bits bits) {
      return with_type(narrowest_.type,
                       [&]<class T>(T) { return static_cast<long double>(from_bits<T>(bits)); });
    };
    long double lowest = number(narrowest_.cell().read(storm_.initial));
    long double highest = lowest;
    long double fall = 0;
    long double rise = 0;
    for (std::size_t i = 0; i < storm_.calls.size(); ++i) {
      const Step each = step(i);
      if (!is_signed(each.type) || each.operation == Operation::mul ||
          domain_of(each.operation) == Domain::integers) {
        return std::nullopt;
      }
      if (is_sum(each.operation)) {
        const long double addend = number(textbook_effect(each, 0).stored);
        (addend < 0 ? fall : rise) += addend;
      } else if (each.operation != Operation::load) {
        const long double put = number(is_cas(each.operation) ? each.operands.b : each.operands.a);
        lowest = std::min(lowest, put);
        highest = std::max(highest, put);
      }
    }
    for (std::uint32_t i = 0; i < storm_.calls.size(); ++i) {
      const long double seen = number(reply(i).value);
      if (reveals_value(step(i).form) && !(seen >= lowest + fall && seen <= highest + rise)) {
        return storm_proof(
            {.anomaly = Anomaly::value_unreached, .value = outcome_.replies[i].value, .calls = {i}},
            narrowest_);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] StormProof storm_proof(const TrailBreak& broken, const Step& part) const {
    StormProof found{
        broken.anomaly, storm_.threads(), storm_.calls.size(), outcome_.final, part.type,
        part.offset,    broken.value,     broken.taken,        broken.given,   {}};
    for (const std::uint32_t call : broken.calls) {
      found.witnesses.push_back({call / storm_.calls_per_thread, step(call), reply(call)});
    }
    return found;
  }

  const Storm& storm_;
  const StormOutcome& outcome_;
  Step narrowest_;
};

}  // namespace

bool is_traceable(Operation operation, Form form) {
  switch (form) {
    case Form::old_value: return operation != Operation::cas_weak;
    case Form::new_value: return is_sum(operation) || operation == Operation::bit_xor;
    case Form::nothing: return false;
    default: return true;
  }
}

bool commutes(Operation operation) {
  switch (operation) {
    case Operation::min:
    case Operation::max:
    case Operation::bit_and:
    case Operation::bit_or:
    case Operation::bit_xor: return true;
    default: return is_arithmetic(operation);
  }
}

std::optional<StormProof> check_storm(const Storm& storm, const StormOutcome& outcome) {
  return StormCheck(storm, outcome).run();
}

bool kept_writing(const Storm& storm, const StormOutcome& outcome) {
  WriteCounts counts;
  for (std::size_t i = 0; i < storm.calls.size(); ++i) {
    if (const Step step = step_of(storm.calls[i], 0); is_traceable(step.operation, step.form)) {
      const auto change = change_of(step, reply_of(outcome.replies[i]));
      counts.add(step, change && change->old != change->stored);
    }
  }
  return counts.each_wrote_once_in(64);
}

}  // namespace atomverify
