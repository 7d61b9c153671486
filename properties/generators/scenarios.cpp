#include "generators/scenarios.hpp"

#include <rapidcheck/GenerationFailure.h>

#include <algorithm>
#include <array>

#include "generators/custom_values.hpp"
#include "generators/shrinking.hpp"
#include "generators/suitability.hpp"
#include "generators/values.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// Checking portability visits every serial order, and ten steps can have 25,200.
constexpr int max_mixed_steps = 9;

/// Makes a generator of `draw(generator, palette, attempt)`, which returns an empty scenario to be
/// asked again.
template <class Draw>
rc::Gen<Scenario> generator(int attempts, Draw draw) {
  return [attempts, draw = std::move(draw)](const rc::Random& random, int size) {
    constexpr int small_attempts = 24;
    Rng rng(random);
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const bool small = size == 0 && attempt < small_attempts;
      Scenario scenario = draw(rng, small ? Palette::small : Palette::full, attempt);
      if (!scenario.steps.empty()) {
        return shrinkable(std::move(scenario));
      }
    }
    throw rc::GenerationFailure("no portable scenario was found");
  };
}

Scenario if_portable(Scenario scenario) {
  return is_portable(scenario) ? std::move(scenario) : Scenario{};
}

int draw_offset(Rng& rng, int size, int within = block_size) {
  return size * rng.below(within / size);
}

int adjacent_offset(Rng& rng, Cell cell) {
  const bool left = cell.offset + cell.size == block_size || (cell.offset > 0 && rng.one_in(2));
  return left ? cell.offset - cell.size : cell.offset + cell.size;
}

/// Floats come last and widest first, so that each starts as an ordinary number.
Bits draw_initial(Rng& rng, std::vector<Step>& steps, Palette palette) {
  Bits block = steps.front().is_coded() ? place_structs(rng, steps) : draw_guard(rng);
  Bits set = 0;
  const auto draw_into = [&](const Step& step) {
    block = step.cell().write(block, draw_value(rng, step.type, palette));
    set |= step.cell().mask();
  };
  for (const Step& step : steps) {
    if (!is_float(step.type) && ((step.cell().mask() & ~set) != 0 || rng.one_in(2))) {
      draw_into(step);
    }
  }
  for (const ValueType type : {ValueType::f64, ValueType::f32, ValueType::f16, ValueType::bf16}) {
    for (const Step& step : steps) {
      if (step.type == type) {
        draw_into(step);
      }
    }
  }
  for (const Step& step : steps) {
    if (step.custom != nullptr) {
      block = step.cell().write(block, draw_custom(rng, step, palette));
    }
  }
  return block;
}

bool all_steps_act(const Scenario& scenario) {
  return std::ranges::all_of(scenario.steps, [&](const Step& step) {
    return step.operation == Operation::load || changes(step, scenario.initial);
  });
}

/// Each step's operands suit what its thread would find if it ran alone, or what it would find if
/// the threads ran one after the other, so that chains of CAS can succeed.
Scenario with_values(Rng& rng, std::vector<Step> steps, Palette palette) {
  // What the other steps leave in the cell reaches the adapter's meaning too. Where that is costly
  // to ask, the many orders of a long scenario must meet values that it has answered before.
  if (std::ranges::any_of(steps, [&](const Step& step) {
        return is_user_defined(step.operation) &&
               (!step.custom->meaning.checks_its_domain ||
                (step.custom->cost == Cost::kernel_launch && steps.size() > 2));
      })) {
    palette = Palette::small;
  }
  Scenario scenario{draw_initial(rng, steps, palette), std::move(steps)};
  std::array<Bits, max_threads> alone{};
  alone.fill(scenario.initial);
  Bits in_turn = scenario.initial;
  for (Step& step : scenario.steps) {
    const Bits view = rng.one_in(4) ? in_turn : alone.at(step.thread);
    step.operands = draw_operands(rng, step, step.cell().read(view), palette);
    alone.at(step.thread) = block_after(step, alone.at(step.thread));
    in_turn = block_after(step, in_turn);
  }
  return scenario;
}

std::vector<Step> place_pair(Rng& rng, const Entries& entries, const Pair& pair) {
  const int size = size_of(entries[pair.first].type);
  const Step first = step_of(entries, pair.first, 0, draw_offset(rng, size));
  const int offset = pair.relation == Relation::adjacent ? adjacent_offset(rng, first.cell())
                                                         : first.offset + pair.offset;
  return {first, pair.second == bystander ? bystander_beside(entries, pair.first, 1, offset)
                                          : step_of(entries, pair.second, 1, offset)};
}

std::vector<Step> place_mix(Rng& rng, const Entries& entries, const EntrySet& entry_set,
                            int threads, int longest) {
  int widest = 1;
  for (const EntryIndex entry : entry_set) {
    widest = std::max(widest, size_of(entries[entry].type));
  }
  const Cell shared{draw_offset(rng, widest), widest};
  const int hot_byte = shared.offset + rng.below(widest);
  std::vector<Step> steps;
  for (int thread = 0; thread < threads; ++thread) {
    const int room = max_mixed_steps - static_cast<int>(steps.size()) - (threads - thread - 1);
    for (int left = rng.between(1, std::min(longest, room)); left > 0; --left) {
      const EntryIndex entry = rng.pick(entry_set);
      const int size = size_of(entries[entry].type);
      int offset = hot_byte / size * size;
      if (rng.one_in(4)) {
        offset = shared.offset + draw_offset(rng, size, widest);
      } else if (size < block_size && rng.one_in(12)) {
        offset = adjacent_offset(rng, {offset, size});
      }
      steps.push_back(step_of(entries, entry, thread, offset));
    }
  }
  return steps;
}

/// Long scenarios of some entries are rarely portable, so later attempts are shorter.
int longest_thread(int attempt) { return std::max(1, max_steps_per_thread - attempt / 6); }

/// Appends steps like `step`, for as long as operands are found that `suits` accepts.
template <class Suits>
void add_rival_steps(Rng& rng, Scenario& scenario, Step step, Palette palette, Suits suits) {
  constexpr int draws_per_step = 12;
  Bits block = scenario.initial;
  for (int draws = 0; draws < draws_per_step && scenario.steps.size() <= max_steps_per_thread;
       ++draws) {
    step.operands = draw_operands(rng, step, step.cell().read(block), palette);
    if (changes(step, block) && suits(block_after(step, block))) {
      scenario.steps.push_back(step);
      block = block_after(step, block);
      draws = -1;
    }
  }
}

/// Whether no two steps would leave the same value, nor two cells start with the same.
bool has_distinct_values(const Scenario& scenario) {
  const auto alike = [&](const Step& one, const Step& other) {
    const auto left_by = [&](const Step& step) {
      return step.cell().read(block_after(step, scenario.initial));
    };
    return (one.cell() != other.cell() &&
            one.cell().read(scenario.initial) == other.cell().read(scenario.initial)) ||
           (operand_count(one.operation) > 0 && left_by(one) == left_by(other));
  };
  return std::ranges::none_of(scenario.steps, [&](const Step& step) {
    return std::any_of(scenario.steps.data(), &step,
                       [&](const Step& earlier) { return alike(step, earlier); });
  });
}

}  // namespace

std::vector<Step> place_suspect_first(Rng& rng, const Entries& entries, const Pair& pair,
                                      Suspect suspect) {
  std::vector<Step> steps = place_pair(rng, entries, pair);
  if (suspect == Suspect::second) {
    std::swap(steps[0], steps[1]);
    std::swap(steps[0].thread, steps[1].thread);
  }
  return steps;
}

std::vector<Scenario> edge_scenarios(const Entries& entries, EntryIndex entry, Rng& rng) {
  const ValueType type = entries[entry].type;
  const int operands = operand_count(entries[entry].operation);
  const std::vector<Bits>& edges = edge_values(type);
  std::vector<Scenario> scenarios;
  if (const auto& custom = entries[entry].custom;
      custom && (entries[entry].has_user_type() || !custom->meaning.checks_its_domain)) {
    return scenarios;
  }
  const auto add = [&](int offset, Bits old, Operands given) {
    Step step = step_of(entries, entry, 0, offset);
    step.operands = given;
    Scenario scenario{step.cell().write(draw_guard(rng), old), {step}};
    if (is_portable(scenario)) {
      scenarios.push_back(std::move(scenario));
    }
  };
  for (int offset = 0; offset < block_size; offset += size_of(type)) {
    for (const Bits old : edges) {
      for (const Bits edge : edges) {
        if (operands == 2) {
          add(offset, old, {edge, rng.pick(edges)});
          add(offset, old, {old, edge});
        } else {
          add(offset, old, {operands == 1 ? edge : 0, 0});
        }
      }
    }
  }
  return scenarios;
}

rc::Gen<Scenario> solo_scenarios(const Entries& entries, EntryIndex entry) {
  return generator(1000, [&entries, entry](Rng& rng, Palette palette, int) {
    const int offset = draw_offset(rng, size_of(entries[entry].type));
    return if_portable(with_values(rng, {step_of(entries, entry, 0, offset)}, palette));
  });
}

rc::Gen<Scenario> pair_scenarios(const Entries& entries, const Pair& pair, Suspect suspect) {
  return generator(20000, [&entries, pair, suspect](Rng& rng, Palette palette, int attempt) {
    // Some suspects can never show, such as a void store beside an add.
    constexpr int choosy_attempts = 48;
    // A void min beside a void max shows only if one of them writes back what it found.
    constexpr int changing_attempts = 300;
    Scenario scenario = with_values(rng, place_pair(rng, entries, pair), palette);
    const auto preferred = static_cast<std::size_t>(suspect);
    const Step& step = scenario.steps[preferred];
    const bool choosy = attempt < choosy_attempts && !is_plain_access(step.operation);
    const Writing writing = attempt < changing_attempts ? Writing::only_changes : Writing::always;
    const bool shows = would_show(scenario, preferred, writing) ||
                       (!choosy && would_show(scenario, 1 - preferred, writing));
    return shows ? if_portable(std::move(scenario)) : Scenario{};
  });
}

rc::Gen<Scenario> burst_scenarios(const Entries& entries, const Pair& pair) {
  return generator(2000, [&entries, pair](Rng& rng, Palette palette, int attempt) {
    std::vector<Step> steps;
    for (const Step& step : place_pair(rng, entries, pair)) {
      const int longest = longest_thread(attempt);
      steps.insert(steps.end(), static_cast<std::size_t>(rng.between((longest + 1) / 2, longest)),
                   step);
    }
    return if_portable(with_values(rng, std::move(steps), palette));
  });
}

rc::Gen<Scenario> retry_scenarios(const Entries& entries, const Pair& pair, Suspect suspect) {
  return generator(2000, [&entries, pair, suspect](Rng& rng, Palette palette, int attempt) {
    // Not every pair has a long series: a load changes nothing, and a CAS expects one value.
    constexpr int attempts_per_length = 24;
    const int wanted = max_steps_per_thread - attempt / attempts_per_length;
    Scenario scenario = with_values(rng, place_suspect_first(rng, entries, pair, suspect), palette);
    const Step lone = scenario.steps[0];
    const Step other = scenario.steps[1];
    if (wanted <= 1 || other.operation == Operation::load) {
      return if_portable(std::move(scenario));
    }
    const bool is_picky = lone.operation == Operation::load || is_cas(lone.operation);
    const auto suits = [&](Bits block) { return is_picky || changes(lone, block); };
    scenario.steps.pop_back();
    if (suits(scenario.initial)) {
      add_rival_steps(rng, scenario, other, palette, suits);
    }
    return std::ssize(scenario.steps) > wanted ? if_portable(std::move(scenario)) : Scenario{};
  });
}

rc::Gen<Scenario> trio_scenarios(const Entries& entries, const Pair& pair, Suspect suspect) {
  return generator(2000, [&entries, pair, suspect](Rng& rng, Palette palette, int attempt) {
    constexpr int choosy_attempts = 16;
    std::vector<Step> steps = place_suspect_first(rng, entries, pair, suspect);
    steps.push_back(steps.front());
    steps.back().thread = 2;
    Scenario scenario = with_values(rng, std::move(steps), palette);
    const bool all_act = all_steps_act(scenario);
    return all_act || attempt >= choosy_attempts ? if_portable(std::move(scenario)) : Scenario{};
  });
}

rc::Gen<Scenario> telling_scenarios(std::vector<Step> steps) {
  return generator(2000, [steps = std::move(steps)](Rng& rng, Palette palette, int attempt) {
    constexpr int choosy_attempts = 48;
    Scenario scenario = with_values(rng, steps, palette);
    const bool all_act = all_steps_act(scenario);
    const bool tells = attempt < choosy_attempts ? all_act && has_distinct_values(scenario)
                                                 : all_act || attempt >= 2 * choosy_attempts;
    return tells ? if_portable(std::move(scenario)) : Scenario{};
  });
}

rc::Gen<Scenario> mixed_scenarios(const Entries& entries, EntrySet entry_set, int threads,
                                  int longest) {
  return generator(2000, [&entries, entry_set = std::move(entry_set), threads, longest](
                             Rng& rng, Palette palette, int attempt) {
    auto steps =
        place_mix(rng, entries, entry_set, threads, std::min(longest, longest_thread(attempt)));
    return if_portable(with_values(rng, std::move(steps), palette));
  });
}

std::optional<Scenario> draw(const rc::Gen<Scenario>& generator, Rng& rng, int size) {
  try {
    return generator(rng.split(), size).value();
  } catch (const rc::GenerationFailure&) {
    return std::nullopt;
  }
}

}  // namespace atomverify
