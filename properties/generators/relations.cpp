#include "generators/relations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "generators/custom_values.hpp"
#include "generators/suitability.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// What the cell holds, and the first operand.
using Related = std::vector<std::pair<Bits, Bits>>;

template <Integer T>
void add_related(Related& related) {
  const ValueType type = TypeName<T>::type;
  const Bits all = low_bytes(sizeof(T));
  const Bits half = upper_half_bit(type);
  const Bits sign = sign_bit(type);
  for (Bits part = 1 << 8; part != 0 && part < all; part *= part) {
    related.insert(related.end(), {{3 * part - 1, 1}, {3 * part, 1}, {3 * part, all}});
  }
  related.insert(related.end(), {{all, 1},
                                 {sign - 1, 1},
                                 {sign, 1},
                                 {sign - 2, 1},
                                 {sign + 1, all},
                                 {5, all ^ 5},
                                 {5, all - 4},
                                 {half + 3, 2 * half + 3},
                                 {2 * half + 3, half + 5},
                                 {half + 5, 2 * half + 3},
                                 {3 * half - 2, 2 * half - 3},
                                 {5, 2 * half},
                                 {5, sign + 5},
                                 {sign / 2, sign / 2}});
}

template <Float T>
void add_related(Related& related) {
  using Limits = std::numeric_limits<T>;
  const ValueType type = TypeName<T>::type;
  const double coarse = std::ldexp(4.0, Limits::digits);
  const auto largest = static_cast<double>(Limits::max());
  const auto tiny = static_cast<double>(Limits::min()) * coarse;
  const double infinity = std::numeric_limits<double>::infinity();
  const std::initializer_list<std::pair<double, double>> numbers{
      {0.0, -0.0},    {-0.0, 0.0},          {-0.0, -0.0},         {-0.0, 2},
      {5, -0.0},      {coarse, 1},          {coarse, -1},         {1, coarse},
      {0.1, 0.2},     {1.5, 0.25},          {largest, largest},   {largest / 2, largest / 4},
      {tiny, tiny},   {infinity, 2},        {5, infinity},        {-infinity, 2},
      {5, -infinity}, {infinity, infinity}, {infinity, -infinity}};
  for (const auto& [old, operand] : numbers) {
    related.emplace_back(from_double(type, old), from_double(type, operand));
  }
  const Bits nan = to_bits(Limits::quiet_NaN());
  const Bits five = number_as(type, 5);
  related.insert(related.end(), {{nan, five},
                                 {five, nan},
                                 {five, nan | sign_bit(type)},
                                 {nan, nan},
                                 {nan, nan | 0x25},
                                 {five, five + 1},
                                 {five + 1, five}});
}

/// Operands with which the step turns `old` into `target`.
std::optional<Operands> operands_to_leave(Step step, Bits old, Bits target) {
  const ValueType type = step.type;
  const Bits all = all_bits_of(type);
  std::vector<Bits> tried{target, target - old, old - target, old ^ target, all / 2};
  if (is_float(type)) {
    const double from = as_double(type, old);
    const double to = as_double(type, target);
    tried = {target, from_double(type, to - from), from_double(type, from - to),
             from == 0 ? number_as(type, -1) : from_double(type, to / from)};
  }
  for (const Bits operand : tried) {
    const int count = operand_count(step.operation);
    step.operands = count == 2 ? Operands{old, target} : Operands{count == 1 ? operand & all : 0};
    if (textbook_effect(step, old).stored == target) {
      return step.operands;
    }
  }
  return std::nullopt;
}

/// The pair's steps, suspect first, and that one as near the lead's offset as the pair allows.
std::vector<Step> place_lead(const Entries& entries, const Step& lead, const Pair& pair,
                             Suspect suspect, Rng& rng) {
  std::vector<Step> steps = place_suspect_first(rng, entries, pair, suspect);
  const int widest = size_of(entries[pair.first].type);
  const int shift = (lead.offset / widest - steps[0].offset / widest) * widest;
  int offset = steps[1].offset + shift;
  // A neighbour that has no room goes to the other side.
  offset += offset < 0 ? 2 * widest : offset >= block_size ? -2 * widest : 0;
  steps[0].offset = static_cast<std::uint8_t>(steps[0].offset + shift);
  steps[0].operands = lead.operands;
  steps[0].call_site = lead.call_site;
  steps[0].coding = steps[1].coding = lead.coding;
  steps[1].offset = static_cast<std::uint8_t>(offset);
  return steps;
}

std::optional<Scenario> with_interference(Scenario scenario, const std::vector<Bits>& targets) {
  Step partner = scenario.steps.back();
  scenario.steps.pop_back();
  Bits value = partner.cell().read(scenario.initial);
  for (const Bits target : targets) {
    const std::optional<Operands> operands = operands_to_leave(partner, value, target);
    if (!operands) {
      return std::nullopt;
    }
    partner.operands = *operands;
    scenario.steps.push_back(partner);
    value = target;
  }
  return is_portable(scenario) ? std::optional(scenario) : std::nullopt;
}

/// Where the lead can hide any lost update, as a load does, the partner at least changes the cell.
std::optional<Scenario> with_drawn_partner(Scenario scenario, Rng& rng) {
  constexpr int plain_attempts = 6;
  constexpr int attempts = 32;
  const Cell own = scenario.steps[0].cell();
  Step& partner = scenario.steps[1];
  std::optional<Scenario> fallback;
  bool fallback_changes = false;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const bool plain = attempt < plain_attempts || !takes_any_value(scenario.steps[0]);
    const Palette palette = plain ? Palette::small : Palette::full;
    if ((partner.cell().mask() & ~own.mask()) != 0) {
      const Bits drawn = partner.custom != nullptr ? draw_custom(rng, partner, palette)
                                                   : draw_value(rng, partner.type, palette);
      scenario.initial =
          own.write(partner.cell().write(scenario.initial, drawn), own.read(scenario.initial));
    }
    const Bits old = partner.cell().read(scenario.initial);
    partner.operands = draw_operands(rng, partner, old, palette);
    if (!is_portable(scenario)) {
      continue;
    }
    if (exposes_lead(scenario)) {
      return scenario;
    }
    if (!fallback_changes) {
      fallback = scenario;
      fallback_changes = textbook_effect(partner, old).stored != old;
    }
    if (partner.operation == Operation::load || (fallback_changes && !plain)) {
      break;
    }
  }
  return fallback;
}

}  // namespace

bool takes_any_value(const Step& step) {
  if (step.custom == nullptr) {
    return true;
  }
  const Custom& custom = *step.custom;
  const bool is_numbers = !custom.is_coded && !custom.is_padded &&
                          std::ranges::all_of(custom.fields, [](const Field& field) {
                            return field.kind == FieldKind::number;
                          });
  return is_numbers && (!is_user_defined(step.operation) ||
                        (custom.meaning.checks_its_domain && custom.cost == Cost::call));
}

Scenario solo_of(Step step, Bits old, Operands operands) {
  constexpr Bits guard = ~Bits{0} / 255 * 0x5A;
  const int count = operand_count(step.operation);
  step.operands = {count >= 1 ? operands.a : 0, count == 2 ? operands.b : 0};
  return {step.cell().write(guard, old), {step}};
}

std::vector<Scenario> related_solos(const Entries& entries, EntryIndex entry) {
  const Step step = step_of(entries, entry, 0, 0);
  std::vector<Scenario> solos;
  if (!takes_any_value(step)) {
    return solos;
  }
  const ValueType type = step.type;
  Related related;
  const std::initializer_list<std::pair<int, int>> numbers{
      {5, 3}, {3, 5}, {5, 5},  {0, 0},  {0, 3},  {5, 0},   {5, 1},   {1, 1},
      {0, 1}, {5, 4}, {5, -1}, {5, -5}, {-5, 3}, {-5, -3}, {-3, -5}, {-1, -1}};
  for (const auto& [old, operand] : numbers) {
    related.emplace_back(number_as(type, old), number_as(type, operand));
  }
  with_type(type, [&]<class T>(T) { add_related<T>(related); });
  const auto add = [&](Bits old, Operands operands) {
    Scenario solo = solo_of(step, old, operands);
    const auto is_same = [&](const Scenario& other) {
      const Operands& ours = solo.steps[0].operands;
      const Operands& theirs = other.steps[0].operands;
      return other.initial == solo.initial && theirs.a == ours.a && theirs.b == ours.b;
    };
    if (std::ranges::none_of(solos, is_same) && is_portable(solo)) {
      solos.push_back(std::move(solo));
    }
  };
  for (const auto& [old, operand] : related) {
    add(old, {is_cas(step.operation) ? old : operand, operand});
    add(old, {operand, number_as(type, 7)});
  }
  add(number_as(type, 5), {number_as(type, 3), number_as(type, 3)});
  add(number_as(type, 5), {number_as(type, 3), number_as(type, 5)});
  return solos;
}

std::vector<Lead> related_interference(const Entries& entries, EntryIndex entry) {
  const Step step = step_of(entries, entry, 0, 0);
  const ValueType type = step.type;
  std::vector<Lead> leads;
  if (!takes_any_value(step)) {
    return leads;
  }
  // It changes the cell, if the operation can.
  const auto call_on = [&](Bits old) {
    Scenario call;
    for (const int number : {3, 9, -3}) {
      const Bits operand = number_as(type, number);
      call = solo_of(step, old, {is_cas(step.operation) ? old : operand, operand});
      if (is_portable(call) && textbook_effect(call.steps[0], old).stored != old) {
        break;
      }
    }
    return call;
  };
  const Bits old = number_as(type, 6);
  const Bits other = number_as(type, 8);
  const Scenario call = call_on(old);
  const Bits result = is_portable(call) ? textbook_effect(call.steps[0], old).stored : other;
  leads.push_back({.call = call, .mirrored = true});
  for (const Bits left : {result, call.steps[0].operands.a, Bits{0}, old ^ 1, old ^ sign_bit(type),
                          old ^ upper_half_bit(type)}) {
    leads.push_back({call, {left}});
  }
  for (const Bits between : {other, result, Bits{0}}) {
    leads.push_back({call, {between, old}});
  }
  leads.push_back({call, {other, old, other, old}});
  if (is_float(type)) {
    const Bits nan = quiet_nan(type);
    const Related twins{{0, sign_bit(type)}, {sign_bit(type), 0}, {nan, nan | 0x25},
                        {old, nan},          {nan, old},          {old, sign_bit(type)}};
    for (const auto& [before, after] : twins) {
      leads.push_back({call_on(before), {after}});
    }
  } else {
    const Bits carried = 2 * upper_half_bit(type);
    leads.push_back({call_on(carried - 1), {carried}});
    leads.push_back({call_on(carried), {carried - 1}});
    leads.push_back({call_on(carried - 1), {carried, carried - 1}});
  }
  return leads;
}

std::vector<Lead> arrivals_at(const Scenario& call) {
  const Step& step = call.steps.front();
  const Bits target = step.cell().read(call.initial);
  const Bits all = low_bytes(step.cell().size);
  std::vector<Bits> starts{target - 1, target + 1, Bits{0}, all};
  if (is_float(step.type)) {
    const double number = as_double(step.type, target);
    starts = {from_double(step.type, number - 1),
              from_double(step.type, number + 1),
              Bits{0},
              from_double(step.type, number / 2),
              from_double(step.type, number * 2),
              number_as(step.type, 5)};
  }
  std::vector<Lead> leads;
  for (const Bits start : starts) {
    if ((start & all) != target) {
      leads.push_back({{step.cell().write(call.initial, start), {step}}, {target}});
    }
  }
  return leads;
}

std::optional<Scenario> race_of(const Entries& entries, const Lead& lead, const Pair& pair,
                                Suspect suspect, Rng& rng) {
  const Step& own = lead.call.steps.front();
  Scenario scenario{.steps = place_lead(entries, own, pair, suspect, rng)};
  const Cell cell = scenario.steps[0].cell();
  scenario.initial = cell.write(lead.call.initial, own.cell().read(lead.call.initial));
  Step& partner = scenario.steps[1];
  if (takes_any_value(own) && !takes_any_value(partner)) {
    return std::nullopt;
  }
  if (lead.interference.empty() && !lead.mirrored) {
    return with_drawn_partner(scenario, rng);
  }
  if (partner.cell() != cell || (!takes_any_value(own) && partner.entry != own.entry)) {
    return std::nullopt;
  }
  if (!lead.mirrored) {
    return takes_any_value(own) ? with_interference(scenario, lead.interference) : std::nullopt;
  }
  const int count = operand_count(partner.operation);
  const Bits value = operand_count(own.operation) == 2 ? own.operands.b : own.operands.a;
  partner.operands = partner.entry == own.entry ? own.operands
                     : count == 2               ? Operands{cell.read(scenario.initial), value}
                                                : Operands{count == 1 ? value : 0};
  return is_portable(scenario) ? std::optional(scenario) : std::nullopt;
}

Scenario with_further_calls(Scenario race, std::size_t calls, Rng& rng) {
  constexpr int plain_draws = 12;
  const std::size_t steps =
      std::min<std::size_t>(race.steps.size() + calls, 1 + max_steps_per_thread);
  for (int draws = 0; draws < 3 * plain_draws && race.steps.size() < steps; ++draws) {
    Step next = race.steps.back();
    Bits old = next.cell().read(race.initial);
    for (const Step& earlier : std::span(race.steps).subspan(1)) {
      old = textbook_effect(earlier, old).stored;
    }
    const bool plain = draws < plain_draws || !takes_any_value(race.steps.front());
    next.operands = draw_operands(rng, next, old, plain ? Palette::small : Palette::full);
    race.steps.push_back(next);
    if (!is_portable(race) || textbook_effect(next, old).stored == old) {
      race.steps.pop_back();
    }
  }
  return race;
}

bool exposes_lead(const Scenario& race) {
  return race.steps.size() == 2 && would_show(race, 0, Writing::always);
}

}  // namespace atomverify
