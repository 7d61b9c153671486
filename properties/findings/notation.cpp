#include "findings/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string in_words(const std::vector<std::string>& items) {
  if (items.size() < 2) {
    return items.empty() ? "" : items.front();
  }
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string bytes_text(Bits block, Cell cell) {
  std::string text;
  for (int at = cell.offset; at < cell.offset + cell.size; ++at) {
    text += fmt::format("{}{:02x}", text.empty() ? "" : " ",
                        static_cast<unsigned>(Cell{at, 1}.read(block)));
  }
  return text;
}

Notation::Notation(const Entries& entries, const Scenario& scenario, std::optional<Bits> final)
    : entries_(entries), hexadecimal_(mixes_types(scenario)) {
  for (const EntryIndex index : entries_in(scenario)) {
    user_type_ = entries.at(index).has_user_type() ? &*entries[index].custom : user_type_;
  }
  const Bits relevant =
      touched_bytes(scenario) | (scenario.initial ^ final.value_or(scenario.initial));
  int begin = block_size;
  int end = 0;
  for (int at = 0; at < block_size; ++at) {
    if (Cell{at, 1}.read(relevant) != 0) {
      begin = std::min(begin, at);
      end = at + 1;
    }
  }
  shown_ = {begin, end - begin};
  const ValueType type = scenario.steps.front().type;
  const auto is_like_first = [&](const Step& step) {
    return step.type == type && step.cell() == shown_;
  };
  const bool surroundings_matter =
      final && (shown_.offset != 0 || (scenario.initial & ~relevant) != 0);
  if (!std::ranges::all_of(scenario.steps, is_like_first) || surroundings_matter) {
    // Shrinking moves the cell to the start and clears the rest, unless the fault needs them.
    shown_ = surroundings_matter && (scenario.initial & ~relevant) != 0 ? Cell{0, block_size}
                                                                        : Cell{0, end};
  } else {
    common_type_ = type;
  }
}

std::string Notation::value(ValueType type, Bits bits) const {
  if (user_type_ == nullptr) {
    return number(type, bits);
  }
  std::vector<std::string> fields;
  for_each_field(*user_type_, bits,
                 [&](ValueType field, Bits part) { fields.push_back(number(field, part)); });
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

std::string Notation::number(ValueType type, Bits bits) const {
  const std::string hexadecimal = fmt::format("0x{:0{}x}", bits, 2 * size_of(type));
  if (is_nan(type, bits)) {
    return fmt::format("NaN({})", hexadecimal);
  }
  return with_type(type, [&]<class T>(T) {
    const auto promoted = +from_bits<T>(bits);
    if constexpr (Float<T>) {
      const std::string text = fmt::format("{}", promoted);
      return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
    } else {
      return (hexadecimal_ && bits > 9) || bits >> 64 != 0 ? hexadecimal
                                                           : fmt::format("{}", promoted);
    }
  });
}

std::string Notation::memory(Bits block) const {
  return common_type_ ? value(*common_type_, shown_.read(block)) : bytes_text(block, shown_);
}

std::string Notation::memory_legend() const {
  return common_type_ ? "" : "bytes, lowest address first; @ gives a step's offset";
}

std::string Notation::name(const Step& step) const {
  const std::string operation =
      step.entry == bystander ? "plain_store" : operation_label(entries_.at(step.entry)).name;
  return common_type_
             ? operation
             : fmt::format("{}.{}@{}", operation,
                           user_type_ != nullptr ? user_type_->type_name : name_of(step.type),
                           step.offset);
}

std::string Notation::call(const Step& step) const {
  std::vector<std::string> operands{value(step.type, step.operands.a),
                                    value(step.type, step.operands.b)};
  operands.resize(static_cast<std::size_t>(operand_count(step.operation)));
  return fmt::format("{}{}({})", step.result_unused ? "(void)" : "", name(step),
                     fmt::join(operands, ", "));
}

std::string Notation::reply(const Step& step, const Reply& reply) const {
  switch (step.form) {
    case Form::old_value:
    case Form::new_value: return value(step.type, reply.value);
    case Form::swapped: return fmt::format("{}", reply.swapped);
    case Form::swapped_and_seen:
      return fmt::format("{{{}, {}}}", reply.swapped, value(step.type, reply.value));
    case Form::nothing: break;
  }
  return "";
}

std::string Notation::call(const Step& step, const Reply& given) const {
  return step.form == Form::nothing ? call(step)
                                    : fmt::format("{} -> {}", call(step), reply(step, given));
}

std::string place_of(const Entry& entry) { return fmt::format("{}:{}", entry.file, entry.line); }

std::string scenario_text(const Entries& entries, const Scenario& scenario) {
  const Notation notation(entries, scenario);
  std::string text;
  std::uint8_t thread = 0;
  for (const Step& step : scenario.steps) {
    text += text.empty() ? "" : (step.thread == thread ? ", " : " || ");
    text += notation.call(step);
    thread = step.thread;
  }
  std::set<std::string> places;
  for (const EntryIndex index : entries_in(scenario)) {
    places.insert(place_of(entries.at(index)));
  }
  return fmt::format("{} on {} ({}; {})", text, notation.memory(scenario.initial),
                     list_names(labels_of(entries, entries_in(scenario), type_label)),
                     fmt::join(places, ", "));
}

std::string pair_text(const Entries& entries, const Pair& pair) {
  const auto entry_text = [&](EntryIndex index) {
    return index == bystander ? std::string("a plain store")
                              : fmt::format("{} {}", operation_label(entries.at(index)).name,
                                            type_label(entries.at(index)).name);
  };
  return fmt::format("{} {} {}", entry_text(pair.first),
                     pair.relation == Relation::adjacent ? "next to" : "with",
                     entry_text(pair.second));
}

}  // namespace atomverify
