#include "model/scenario.hpp"

#include <algorithm>

namespace atomverify {
namespace {

template <class Predicate>
bool any_overlapping(const Scenario& scenario, Predicate predicate) {
  const auto& steps = scenario.steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (predicate(steps[i], steps[j]) && steps[i].cell().overlaps(steps[j].cell())) {
        return true;
      }
    }
  }
  return false;
}

bool suits_its_setting(const Scenario& scenario) {
  const auto& [site, age, series] = scenario.setting;
  const auto is_cut_badly = [cut = site.value_or(BlockSite{})](const Step& step) {
    const auto size = static_cast<unsigned>(step.cell().size);
    return cut.cut % size != 0 || cut.gap % size != 0 ||
           (step.is_coded() && (cut.gap == 0 || cut.gap % max_type_size != 0));
  };
  if (site && (site->cut > block_size || site->gap > widest_gap ||
               (site->gap != 0 && (site->gap < block_size || site->boundary != Boundary::none)) ||
               std::ranges::any_of(scenario.steps, is_cut_badly))) {
    return false;
  }
  if (series && (age || scenario.steps.size() != 2 || scenario.threads() != 2 ||
                 series->calls == 0 || series->calls > longest_history || series->stride < -1 ||
                 series->stride > 1 || series->start < 0 || series->start > 1 << 24)) {
    return false;
  }
  return age.value_or(0) <= longest_history;
}

}  // namespace

Step step_of(const Entries& entries, EntryIndex index, int thread, int offset) {
  const Entry& entry = entries.at(index);
  return {.entry = index,
          .operation = entry.operation,
          .type = entry.type,
          .form = entry.form,
          .thread = static_cast<std::uint8_t>(thread),
          .offset = static_cast<std::uint8_t>(offset),
          .custom = entry.custom ? &*entry.custom : nullptr,
          .operands = {},
          .order = entry.order,
          .coding = {entry.custom && entry.is_coded() ? entry.custom->size : std::uint8_t{0}}};
}

Step bystander_beside(const Entries& entries, EntryIndex index, int thread, int offset) {
  Step store = step_of(entries, index, thread, offset);
  store.entry = bystander;
  store.operation = Operation::store;
  store.form = Form::nothing;
  store.order = MemoryOrder::relaxed;
  return store;
}

void attach(const Entries& entries, Scenario& scenario) {
  for (Step& step : scenario.steps) {
    // A struct's neighbour is one of its own type.
    const EntryIndex entry =
        step.entry == bystander && step.is_coded() ? entries_in(scenario).at(0) : step.entry;
    step.custom = entry == bystander ? nullptr : step_of(entries, entry, 0, 0).custom;
  }
}

Step with_result_unused(Step step) {
  if (step.form != Form::nothing && step.operation != Operation::load) {
    step.form = Form::nothing;
    step.result_unused = true;
  }
  return step;
}

EntrySet entries_in(const Scenario& scenario) {
  EntrySet entry_set;
  for (const Step& step : scenario.steps) {
    const auto place = std::ranges::lower_bound(entry_set, step.entry);
    if (step.entry != bystander && (place == entry_set.end() || *place != step.entry)) {
      entry_set.insert(place, step.entry);
    }
  }
  return entry_set;
}

Bits touched_bytes(const Scenario& scenario) {
  Bits touched = 0;
  for (const Step& step : scenario.steps) {
    touched |= step.cell().mask();
  }
  return touched;
}

bool mixes_types(const Scenario& scenario) {
  return any_overlapping(scenario, [](const Step& a, const Step& b) { return a.type != b.type; });
}

bool has_contention(const Scenario& scenario) {
  return any_overlapping(scenario,
                         [](const Step& a, const Step& b) { return a.thread != b.thread; });
}

Scenario moved_by(Scenario scenario, int bytes) {
  if (const int up = 8 * ((bytes + block_size) % block_size); up != 0) {
    scenario.initial = scenario.initial << up | scenario.initial >> (8 * block_size - up);
  }
  for (Step& step : scenario.steps) {
    step.offset = static_cast<std::uint8_t>(step.offset + bytes);
  }
  return scenario;
}

ProgramOrder::ProgramOrder(const Scenario& scenario) {
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    const Step& step = scenario.steps[index];
    for (std::size_t i = 0; i < index; ++i) {
      const Step& earlier = scenario.steps[i];
      if (earlier.thread == step.thread && earlier.cell().overlaps(step.cell())) {
        predecessors_.at(index) |= StepSet{1} << i;
      }
    }
  }
}

bool is_well_formed(const Scenario& scenario) {
  int thread = -1;
  int steps_on_thread = 0;
  for (const Step& step : scenario.steps) {
    if (step.type > ValueType::u128 || step.operation > Operation::fence ||
        step.form > Form::swapped_and_seen) {
      return false;
    }
    const Coding coding = step.coding;
    if (coding != scenario.steps.front().coding || coding.size > max_type_size ||
        (step.is_coded() && (step.type != ValueType::u64 || coding.start >= coding.size))) {
      return false;
    }
    if (step.thread == thread + 1) {
      ++thread;
      steps_on_thread = 0;
    }
    const Cell cell = step.cell();
    const bool operands_fit = (step.operands.a | step.operands.b) <= low_bytes(cell.size);
    if (step.thread != thread || thread >= max_threads ||
        ++steps_on_thread > max_steps_per_thread || cell.offset % cell.size != 0 ||
        cell.offset + cell.size > block_size || !operands_fit ||
        !has_meaning(step.operation, step.type)) {
      return false;
    }
  }
  return thread >= 0 && suits_its_setting(scenario);
}

}  // namespace atomverify
