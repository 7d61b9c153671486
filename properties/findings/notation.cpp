#include "findings/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "findings/wording.hpp"
#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// The fields within `part`; none if it cuts through one.
std::span<const Field> fields_in(const Custom& custom, Cell part) {
  const auto is_touched = [&](const Field& field) {
    return part.overlaps({field.offset, size_of(field.type)});
  };
  const auto first = std::ranges::find_if(custom.fields, is_touched);
  const std::span fields(first, std::find_if_not(first, custom.fields.end(), is_touched));
  const bool whole = !fields.empty() && fields.front().offset >= part.offset &&
                     fields.back().offset + size_of(fields.back().type) <= part.offset + part.size;
  return fields.first(whole ? fields.size() : 0);
}

/// The bytes of `cell` in the order of their addresses: "05 00 00 00".
std::string bytes_text(Bits block, Cell cell) {
  std::string text;
  for (int at = cell.offset; at < cell.offset + cell.size; ++at) {
    text += fmt::format("{}{:02x}", text.empty() ? "" : " ",
                        static_cast<unsigned>(Cell{at, 1}.read(block)));
  }
  return text;
}

std::string coded_bytes_text(Bits code, Cell part) {
  const ValueBytes bytes = bytes_of(code, true);
  const auto* first = bytes.data() + part.offset;
  return fmt::format("{:02x}", fmt::join(first, first + part.size, " "));
}

}  // namespace

std::string part_name(const Custom& custom, Cell part) {
  const std::span fields = fields_in(custom, part);
  if (fields.empty()) {
    return fmt::format("bytes {}..{}", part.offset, part.offset + part.size - 1);
  }
  const auto first = fields.data() - custom.fields.data() + 1;
  return fields.size() == 1 ? fmt::format("field {}", first)
                            : fmt::format("fields {}-{}", first, first + std::ssize(fields) - 1);
}

Notation::Notation(const Entries& entries, const Scenario& scenario, std::optional<Bits> final)
    : entries_(entries), hexadecimal_(mixes_types(scenario)) {
  for (const EntryIndex index : entries_in(scenario)) {
    user_type_ = entries.at(index).has_user_type() ? &*entries[index].custom : user_type_;
  }
  if (user_type_ != nullptr && user_type_->is_coded) {
    show_structs(scenario, final);
    return;
  }
  if (scenario.litmus) {
    shape_ = scenario.litmus->shape;
    for (const Step& step : scenario.steps) {
      if (step.operation != Operation::fence &&
          std::ranges::count(named_cells_, step.offset, &Step::offset) == 0) {
        named_cells_.push_back(step);
      }
    }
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
  const bool surroundings_matter = final && ((shown_.offset != 0 && !scenario.setting.site) ||
                                             (scenario.initial & ~relevant) != 0);
  if (!std::ranges::all_of(scenario.steps, is_like_first) || surroundings_matter) {
    // Shrinking moves the cell to the start and clears the rest, unless the fault needs them.
    shown_ = surroundings_matter && (scenario.initial & ~relevant) != 0 ? Cell{0, block_size}
                                                                        : Cell{0, end};
  } else {
    common_type_ = type;
  }
}

void Notation::show_structs(const Scenario& scenario, std::optional<Bits> final) {
  const Step& first = *std::ranges::min_element(scenario.steps, {}, &Step::offset);
  used_ = touched_bytes(scenario);
  address_ = first.bytes().offset;
  shown_ = first.cell();
  if (used_ != shown_.mask()) {
    return;
  }
  const std::size_t unused = first.offset == 0 ? 1 : 0;
  const ValueBytes before = bytes_of(code_at(scenario.initial, unused));
  const ValueBytes after = bytes_of(code_at(final.value_or(scenario.initial), unused));
  // From the struct to the farthest byte that changed.
  const int size = user_type_->size;
  for (int distance = 1; distance <= size; ++distance) {
    const int at = unused == 1 ? distance - 1 : size - distance;
    if (before.at(static_cast<std::size_t>(at)) != after.at(static_cast<std::size_t>(at))) {
      neighbour_ = {unused == 1 ? 0 : at, distance};
    }
  }
  common_type_ = first.type;
}

std::string Notation::structs(Bits block) const {
  std::vector<std::string> texts;
  for (std::size_t slot = 0; slot < 2; ++slot) {
    if (code_at(used_, slot) != 0) {
      texts.push_back(value(ValueType::u64, code_at(block, slot)));
    } else if (neighbour_.size > 0) {
      texts.push_back(coded_bytes_text(code_at(block, slot), neighbour_));
    }
  }
  return fmt::format("{}", fmt::join(texts, " | "));
}

std::string Notation::field_text(const Field& field, Bits bits) const {
  if (field.kind == FieldKind::pointer) {
    return bits == 0 ? "null" : fmt::format("{:#x}", bits);
  }
  return field.kind == FieldKind::boolean && bits <= 1 ? fmt::format("{}", bits == 1)
                                                       : number(field.type, bits);
}

std::string Notation::value(ValueType type, Bits bits) const {
  if (user_type_ == nullptr) {
    return number(type, bits);
  }
  std::vector<std::string> fields;
  for_each_field(*user_type_, bits,
                 [&](const Field& field, Bits part) { fields.push_back(field_text(field, part)); });
  return user_type_->is_struct ? fmt::format("{{{}}}", fmt::join(fields, ", ")) : fields.front();
}

std::string Notation::part(Cell part, Bits code) const {
  std::vector<std::string> texts;
  for (Field field : fields_in(*user_type_, part)) {
    field.offset = static_cast<std::uint8_t>(field.offset - part.offset);
    texts.push_back(field_text(field, field_in(bytes_of(code, true), field)));
  }
  return texts.empty() ? coded_bytes_text(code, {0, part.size})
                       : fmt::format("{}", fmt::join(texts, ", "));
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

std::string Notation::value_of(const Step& step, Bits bits) const {
  return shape_ && step.entry == bystander ? number(step.type, bits) : value(step.type, bits);
}

std::string Notation::name_of_cell(Cell cell) const {
  if (shape_ <= Shape::release_sequence) {
    return cell.offset == 0 ? "flag" : "data";
  }
  return cell.offset == 0 ? "x" : "y";
}

std::string Notation::memory(Bits block) const {
  if (used_ != 0) {
    return structs(block);
  }
  if (shape_) {
    std::vector<std::string> cells(named_cells_.size());
    std::ranges::transform(named_cells_, cells.begin(), [&](const Step& step) {
      return name_of_cell(step.cell()) + " = " + value_of(step, step.cell().read(block));
    });
    return fmt::format("{}", fmt::join(cells, ", "));
  }
  return common_type_ ? value(*common_type_, shown_.read(block)) : bytes_text(block, shown_);
}

std::string Notation::memory_legend() const {
  if (used_ != 0 && !common_type_) {
    return "two structs side by side; @ gives a step's offset from a multiple of 64";
  }
  if (used_ != 0) {
    const std::string place = address_ == 0 ? "" : fmt::format("at address 64n + {}", address_);
    return neighbour_.size == 0
               ? place
               : fmt::format("the struct{}{}, and the bytes {} it", place.empty() ? "" : " ", place,
                             shown_.offset == 0 ? "after" : "before");
  }
  return common_type_ || shape_ ? "" : "bytes, lowest address first; @ gives a step's offset";
}

std::string Notation::name(const Step& step) const {
  const std::string operation = step.entry != bystander
                                    ? operation_label(entries_.at(step.entry)).name
                                : step.operation == Operation::load ? "plain_load"
                                                                    : "plain_store";
  return common_type_ || shape_ || step.operation == Operation::fence
             ? operation
             : fmt::format("{}.{}@{}", operation,
                           user_type_ != nullptr ? user_type_->type_name : name_of(step.type),
                           step.bytes().offset);
}

std::string Notation::call(const Step& step) const {
  std::vector<std::string> operands{value_of(step, step.operands.a),
                                    value_of(step, step.operands.b)};
  if (step.entry != bystander &&
      entries_.at(step.entry).custom.value_or(Custom{}).element_size != 0) {
    operands.front() = number(ValueType::i64, step.operands.a);
  }
  operands.resize(static_cast<std::size_t>(operand_count(step.operation)));
  if (shape_ && step.operation != Operation::fence) {
    operands.insert(operands.begin(), name_of_cell(step.cell()));
  }
  if (step.order != MemoryOrder::relaxed) {
    operands.emplace_back(name_of(step.order));
  }
  return fmt::format("{}{}({}{})", step.result_unused ? "(void)" : "", name(step),
                     step.call_site == CallSite::literal ? "literal " : "",
                     fmt::join(operands, ", "));
}

std::string Notation::reply(const Step& step, const Reply& reply) const {
  switch (step.form) {
    case Form::old_value:
    case Form::new_value: return value_of(step, reply.value);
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
