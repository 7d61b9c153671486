#include "starter/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "model/names.hpp"
#include "model/scenario.hpp"
#include "model/value.hpp"

namespace atomverify::starter {
namespace {

class Judge {
 public:
  Judge(const Record& record, Operation operation, bool desired_first)
      : record_(record), reading_{.operation = operation, .desired_first = desired_first} {
    for (int index = 0; index < record.sample_count; ++index) {
      Sample sample = record.samples[index];
      if (desired_first) {
        std::swap(sample.first, sample.second);
        std::swap(sample.first_afterwards, sample.second_afterwards);
      }
      // What happens below zero is for the gate to judge, and a weak CAS may fail for no reason.
      const bool goes_below_zero = (operation == Operation::sub && sample.first > sample.old) ||
                                   (operation == Operation::dec && sample.old == 0);
      const bool may_have_failed = operation == Operation::cas_weak && sample.old == sample.first &&
                                   sample.stored == sample.old;
      if (!(goes_below_zero && index < small_samples) && !may_have_failed) {
        samples_.push_back(sample);
      }
    }
  }

  /// Nothing if each call stored what the operation does, and touched nothing else.
  [[nodiscard]] std::optional<std::string> wrong_store() const {
    for (const Sample& sample : samples_) {
      if (!sample.neighbours_intact) {
        return fmt::format("{} changed the bytes beside the cell", call_text(sample));
      }
      if (const std::uint64_t right = right_value(sample); sample.stored != right) {
        return fmt::format("{} left {}, not {}", call_text(sample), text(sample.stored),
                           text(right));
      }
    }
    const bool never_writes = all([](const Sample& each) { return each.stored == each.old; });
    return is_cas(reading_.operation) && never_writes
               ? std::optional<std::string>("it never swapped")
               : std::nullopt;
  }

  std::variant<Reading, Disagreement> read_result(const Guess& guess) {
    const Operation operation = reading_.operation;
    // One that is narrower than the cell agrees with it on small values, and means something else.
    const bool is_narrow = record_.result_kind == ResultKind::value &&
                           std::cmp_less(record_.result_size, size_of(record_.type));
    const bool is_value = record_.result_kind == ResultKind::value && !is_narrow;
    const bool is_flag =
        is_cas(operation) && (is_value || is_narrow || record_.result_kind == ResultKind::flag);
    const auto swapped = [](const Sample& each) { return each.old == each.first; };
    reading_.updates_expected = is_cas(operation) && all([](const Sample& each) {
                                  return each.first_afterwards == each.old;
                                });
    if (is_value && all([](const Sample& each) { return each.result == each.old; })) {
      reading_.result = Result::old_value;
      reading_.operation = operation == Operation::store ? Operation::exch : operation;
    } else if (operation == Operation::load) {
      return Disagreement{is_value ? wrong_result() : "it does not return the value", is_value};
    } else if (operation == Operation::store) {
      reading_.result = Result::dropped;
    } else if (is_value && all([](const Sample& each) { return each.result == each.stored; })) {
      reading_.result = Result::new_value;
    } else if (is_flag && all([&](const Sample& each) { return each.flag == swapped(each); })) {
      reading_.result = Result::swapped;
    } else if (is_flag && all([&](const Sample& each) { return each.flag != swapped(each); })) {
      reading_.result = Result::not_swapped;
    } else if (is_narrow) {
      reading_.surprise = "its result cannot hold every value of the cell, and so is not checked";
    } else if (is_value || is_flag) {
      reading_.surprise = wrong_result() + ", so its result is not checked";
    }
    if (reading_.surprise.empty()) {
      reading_.surprise = surprise_in(guess);
    }
    return reading_;
  }

 private:
  template <class Predicate>
  [[nodiscard]] bool all(Predicate holds) const {
    return std::ranges::all_of(samples_, holds);
  }

  [[nodiscard]] std::uint64_t right_value(const Sample& sample) const {
    return with_type(record_.type, [&]<class T>(T) {
      return static_cast<std::uint64_t>(
          to_bits(stored_value(reading_.operation, from_bits<T>(sample.old),
                               from_bits<T>(sample.first), from_bits<T>(sample.second))));
    });
  }

  [[nodiscard]] std::string text(std::uint64_t bits) const {
    return is_float(record_.type) || is_signed(record_.type)
               ? fmt::format("{}", as_double(record_.type, bits))
               : std::to_string(bits);
  }

  [[nodiscard]] std::string call_text(const Sample& sample) const {
    const int count = operand_count(reading_.operation);
    return fmt::format("with {} in the cell, {}({}{})", text(sample.old),
                       name_of(reading_.operation), count > 0 ? text(sample.first) : "",
                       count > 1 ? ", " + text(sample.second) : "");
  }

  [[nodiscard]] std::string wrong_result() const {
    const auto odd = std::ranges::find_if(samples_, [](const Sample& each) {
      return each.result != each.old && each.result != each.stored;
    });
    return odd == samples_.end()
               ? "it returns now the old value and now the new"
               : fmt::format("{} returned {}", call_text(*odd), text(odd->result));
  }

  [[nodiscard]] std::string surprise_in(const Guess& guess) const {
    const bool promises_new = guess.meaning.promised == Form::new_value;
    if (reading_.result == Result::new_value && !promises_new) {
      return "it returns the new value, not the old";
    }
    if (reading_.result == Result::old_value && promises_new) {
      return "it returns the old value, though its name promises the new";
    }
    if (reading_.result == Result::not_swapped) {
      return "it returns zero or false when it has swapped";
    }
    return reading_.desired_first ? "it takes the desired value before the expected one" : "";
  }

  const Record& record_;
  Reading reading_;
  std::vector<Sample> samples_;
};

std::optional<Disagreement> reason_not_to_judge(const Guess& guess, const Record& record) {
  switch (record.fit) {
    case Fit::not_a_number: return Disagreement{"its cell or operand is no built-in number", false};
    case Fit::other_size: return Disagreement{"its cell holds more than the value", false};
    case Fit::narrow_operand:
      return Disagreement{"its operand cannot hold every value of the cell", false};
    case Fit::fits: break;
  }
  switch (record.ending) {
    case Ending::crashed: return Disagreement{"it crashed; it may need an ATOMVERIFY_SETUP"};
    case Ending::timed_out: return Disagreement{"it hung; it may need an ATOMVERIFY_SETUP"};
    case Ending::not_covered:
      return Disagreement{"emulation cannot run it; list it by hand for --backend ptx", false};
    case Ending::returned: break;
  }
  // A macro that casts its pointer compiles for any type.
  const auto size = static_cast<unsigned>(size_of(record.type));
  if (guess.is_macro && record.result_kind == ResultKind::value &&
      !is_cas(guess.meaning.operation) && record.result_size > std::max(size, 4U)) {
    return Disagreement{"it is for a wider type", false};
  }
  return std::nullopt;
}

}  // namespace

std::variant<Reading, Disagreement> reading_of(const Guess& guess, const Record& record) {
  if (const auto reason = reason_not_to_judge(guess, record)) {
    return *reason;
  }
  const Operation named = guess.meaning.operation;
  std::vector<Judge> judges;
  if (has_meaning(named, record.type)) {
    judges.emplace_back(record, named, false);
  }
  if (is_cas(named)) {
    judges.emplace_back(record, named, true);
  } else if (is_wrapping(named)) {
    // The operand may be an amount, and no limit.
    judges.emplace_back(record, named == Operation::inc_wrap ? Operation::add : Operation::sub,
                        false);
  }
  for (Judge& judge : judges) {
    if (!judge.wrong_store()) {
      return judge.read_result(guess);
    }
  }
  return judges.empty() ? Disagreement{"the operation has no meaning on its type", false}
                        : Disagreement{judges.front().wrong_store().value_or("")};
}

}  // namespace atomverify::starter
