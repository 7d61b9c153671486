#include "generators/shrinking.hpp"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Create.h>
#include <rapidcheck/shrinkable/Operations.h>

#include <algorithm>
#include <array>
#include <span>

#include "generators/suitability.hpp"
#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

using Candidates = std::vector<Scenario>;

template <class Predicate>
Scenario without(const Scenario& scenario, Predicate dropped) {
  Scenario rest{scenario.initial, {}};
  int last_thread = -1;
  for (const Step& step : scenario.steps) {
    if (!dropped(step)) {
      const int threads = rest.threads();
      rest.steps.push_back(step);
      rest.steps.back().thread =
          static_cast<std::uint8_t>(step.thread == last_thread ? threads - 1 : threads);
      last_thread = step.thread;
    }
  }
  return rest;
}

void drop_threads_and_steps(const Scenario& scenario, Candidates& candidates) {
  for (int thread = 0; thread < scenario.threads(); ++thread) {
    const auto on_thread = [&](const Step& step) { return step.thread == thread; };
    if (std::ranges::count_if(scenario.steps, on_thread) > 1) {
      candidates.push_back(without(scenario, on_thread));
    }
  }
  for (const Step& dropped : scenario.steps) {
    candidates.push_back(without(scenario, [&](const Step& step) { return &step == &dropped; }));
  }
}

/// A step that only prepares the cell for the others can give way to the initial value.
void absorb_steps(const Scenario& scenario, Candidates& candidates) {
  for (const Step& dropped : scenario.steps) {
    Scenario rest = without(scenario, [&](const Step& step) { return &step == &dropped; });
    rest.initial = block_after(dropped, scenario.initial);
    if (rest.initial != scenario.initial) {
      candidates.push_back(rest);
    }
  }
}

void move_to_start(const Scenario& scenario, Candidates& candidates) {
  int widest = 1;
  int lowest = block_size;
  for (const Step& step : scenario.steps) {
    widest = std::max(widest, step.cell().size);
    lowest = std::min(lowest, step.cell().offset);
  }
  const int shift = lowest / widest * widest;
  if (shift > 0) {
    candidates.push_back(moved_by(scenario, -shift));
  }
}

void align_structs(const Scenario& scenario, Candidates& candidates) {
  if (scenario.steps.front().coding.start != 0) {
    for (Step& step : candidates.emplace_back(scenario).steps) {
      step.coding.start = 0;
    }
  }
}

void clear_guard(const Scenario& scenario, Candidates& candidates) {
  const Bits cleared = scenario.initial & touched_bytes(scenario);
  if (cleared != scenario.initial) {
    candidates.push_back({cleared, scenario.steps});
  }
}

/// A struct with each of its fields in turn set to 1, unless that is a digit already.
void add_plainer_fields(const Custom& custom, Bits value, std::vector<Bits>& plainer) {
  const ValueBytes bytes = bytes_of(value, custom.is_coded);
  for (const Field& changed : custom.fields) {
    if (std::ranges::none_of(std::array{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -1, -2}, [&](int number) {
          return number_in(changed, number) == field_in(bytes, changed);
        })) {
      plainer.push_back(from_fields(custom, [&](const Field& field) {
        return &field == &changed ? number_in(field, 1) : field_in(bytes, field);
      }));
    }
  }
}

/// The values that come before `value` in a short list of plain ones.
std::vector<Bits> plainer_than(const Step& step, Bits value) {
  std::vector<Bits> plainer;
  for (const int number : {0, 1, 2, 3, 4, 5, -1, -2}) {
    if (number_for(step, number) == value) {
      break;
    }
    if (number > 0 || step.custom == nullptr) {
      plainer.push_back(number_for(step, number));
    }
  }
  if (step.custom != nullptr && step.custom->is_struct) {
    add_plainer_fields(*step.custom, value, plainer);
  }
  return plainer;
}

/// Only the widest view of some bytes is simplified, or two views could undo each other's work.
bool owns_cell(const Scenario& scenario, const Step& step) {
  return std::ranges::none_of(scenario.steps, [&](const Step& other) {
    const int size = other.cell().size;
    return other.cell().overlaps(step.cell()) &&
           (size > step.cell().size || (size == step.cell().size && &other < &step));
  });
}

void simplify_initial(const Scenario& scenario, const Step& step, Candidates& candidates) {
  const Bits old = step.cell().read(scenario.initial);
  for (const Bits plain : plainer_than(step, old)) {
    Scenario simpler{step.cell().write(scenario.initial, plain), scenario.steps};
    // A CAS that expected the initial value keeps doing so.
    for (Step& other : simpler.steps) {
      if (is_cas(other.operation) && other.operands.a == other.cell().read(scenario.initial)) {
        other.operands.a = other.cell().read(simpler.initial);
      }
    }
    candidates.push_back(simpler);
  }
}

void simplify_values(const Scenario& scenario, Candidates& candidates) {
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    if (owns_cell(scenario, step)) {
      simplify_initial(scenario, step, candidates);
    }
    const std::array operands{&Operands::a, &Operands::b};
    for (const auto operand :
         std::span(operands).first(static_cast<std::size_t>(operand_count(step.operation)))) {
      const Step counted = moves_pointer(step) ? Step{.type = ValueType::i64} : step;
      for (const Bits plain : plainer_than(counted, step.operands.*operand)) {
        candidates.push_back(scenario);
        candidates.back().steps[i].operands.*operand = plain;
      }
    }
  }
}

/// How many steps would leave the initial value as it is.
auto idle_steps(const Scenario& scenario) {
  return std::ranges::count_if(scenario.steps,
                               [&](const Step& step) { return !changes(step, scenario.initial); });
}

/// A stamp comes round after a power of two, and a loop gives up near the end of its series.
Candidates with_shorter_series(const Scenario& scenario, Series series) {
  const std::uint32_t calls = series.calls;
  Candidates candidates;
  for (std::uint32_t fewer = 1; fewer / 2 + 1 < calls; fewer *= 2) {
    series.calls = std::min(fewer, calls - 1);
    candidates.emplace_back(scenario).setting.series = series;
  }
  return candidates;
}

rc::Seq<Scenario> simpler_scenarios(const Scenario& scenario) {
  if (scenario.setting.series) {
    return rc::seq::fromContainer(with_shorter_series(scenario, *scenario.setting.series));
  }
  Candidates candidates;
  drop_threads_and_steps(scenario, candidates);
  absorb_steps(scenario, candidates);
  move_to_start(scenario, candidates);
  align_structs(scenario, candidates);
  clear_guard(scenario, candidates);
  simplify_values(scenario, candidates);
  for (Scenario& each : candidates) {
    each.setting = scenario.setting;
  }
  if (scenario.setting.site) {
    candidates.insert(candidates.begin(), scenario)->setting.site.reset();
  }
  // `cas(0, 0)` is plainer than `cas(0, 1)`, but shows a reader less.
  std::erase_if(candidates, [&](const Scenario& each) {
    return each.steps.size() == scenario.steps.size() && idle_steps(each) > idle_steps(scenario);
  });
  return rc::seq::filter(rc::seq::fromContainer(std::move(candidates)), [](const Scenario& each) {
    return !entries_in(each).empty() && is_portable(each);
  });
}

}  // namespace

rc::Shrinkable<Scenario> shrinkable(Scenario scenario) {
  return rc::shrinkable::shrinkRecur(std::move(scenario), &simpler_scenarios);
}

Scenario shrink(const Scenario& failing, const std::function<bool(const Scenario&)>& fails) {
  return rc::shrinkable::findLocalMin(shrinkable(failing), fails).first;
}

}  // namespace atomverify
