#include "generators/call_sites.hpp"

#include <algorithm>

#include "atomverify/module/literals.hpp"
#include "generators/suitability.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

std::vector<Operands> literal_operands(const Step& step) {
  const Literals literals = literals_for(step.operation, step.type);
  std::vector<Operands> operands(static_cast<std::size_t>(literals.count));
  for (std::size_t i = 0; i < operands.size(); ++i) {
    operands[i] = {literal_bits(step.type, literals.a[i]), literal_bits(step.type, literals.b[i])};
  }
  return operands;
}

std::vector<Scenario> solos_with_literal(Step step, Operands operands) {
  step.call_site = CallSite::literal;
  std::vector<Bits> values;
  if (is_cas(step.operation)) {
    values.push_back(operands.a);
  }
  for (const int number : {6, 3, -3, -6, 1, -1}) {
    values.push_back(number_as(step.type, number));
  }
  if (!is_float(step.type)) {
    const Bits all = all_bits_of(step.type);
    const Bits half = upper_half_bit(step.type);
    values.insert(values.end(), {0, all / 3, all / 3 * 2, half - 1, half, all / 2 - 1, all / 2});
  }
  std::vector<Scenario> solos;
  for (const Bits old : values) {
    if (Scenario solo = solo_of(step, old, operands); is_portable(solo)) {
      solos.push_back(std::move(solo));
    }
  }
  return solos;
}

}  // namespace

std::vector<Scenario> call_site_solos(const Entries& entries, EntryIndex entry, CallSite site) {
  std::vector<Scenario> solos;
  if (site == CallSite::literal) {
    const Step step = step_of(entries, entry, 0, 0);
    for (const Operands& operands : literal_operands(step)) {
      std::ranges::move(solos_with_literal(step, operands), std::back_inserter(solos));
    }
    return solos;
  }
  solos = related_solos(entries, entry);
  for (Scenario& solo : solos) {
    Step& step = solo.steps.front();
    step = site == CallSite::ordinary ? with_result_unused(step) : step;
    step.call_site = site;
  }
  return solos;
}

std::vector<Scenario> literal_races(const Entries& entries, const Pair& pair, Suspect suspect,
                                    Rng& rng) {
  const Step step = step_of(entries, suspect == Suspect::first ? pair.first : pair.second, 0, 0);
  std::vector<Scenario> races;
  for (const Operands& operands : literal_operands(step)) {
    std::vector<Scenario> solos = solos_with_literal(step, operands);
    std::ranges::stable_sort(solos, {}, [&](const Scenario& solo) {
      return !changes(solo.steps.front(), solo.initial);
    });
    solos.resize(std::min<std::size_t>(solos.size(), 3));
    for (const Scenario& solo : solos) {
      if (const auto race = race_of(entries, {solo}, pair, suspect, rng);
          race && exposes_lead(*race)) {
        races.push_back(*race);
        break;
      }
    }
  }
  return races;
}

bool has_literal_operands(const Step& step) {
  return std::ranges::any_of(literal_operands(step), [&](const Operands& each) {
    return each.a == step.operands.a && each.b == step.operands.b;
  });
}

}  // namespace atomverify
