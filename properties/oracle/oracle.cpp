#include "oracle/oracle.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// Calls `go_on(effect)` for each effect that step `index` may have, having found `old` and given
/// its reply, until one call returns true.
template <class Continuation>
bool any_effect(const Scenario& scenario, const Outcome& outcome, std::size_t index, Bits old,
                Continuation go_on) {
  const Step& step = scenario.steps[index];
  const Company company = company_in(scenario);
  const auto leads_on = [&](Effect effect) {
    return reply_fits(step, old, effect, outcome.replies[index], company) && go_on(effect);
  };
  const Effects effects = permitted_effects(step, old, company);
  if (std::ranges::any_of(effects, leads_on)) {
    return true;
  }
  if (!effects.any_nan) {
    return false;
  }
  // Of all NaNs, only those that the outcome shows or that a CAS expects can make a difference.
  const auto nan_leads_on = [&](Bits value) {
    return is_nan(step.type, value) && leads_on({value, false});
  };
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    if (nan_leads_on(outcome.replies[i].value) || nan_leads_on(scenario.steps[i].operands.a)) {
      return true;
    }
  }
  const Bits unseen_nan = all_bits_of(step.type) - 0x23;
  return nan_leads_on(step.cell().read(outcome.final)) || nan_leads_on(unseen_nan);
}

/// Tries the orders in which every step happens at one instant.
class WholeStepSearch {
 public:
  WholeStepSearch(const Scenario& scenario, const Outcome& outcome)
      : scenario_(scenario), outcome_(outcome), order_(scenario) {}

  [[nodiscard]] bool finishes(StepSet left, Bits block) const {
    if (left == 0) {
      return block == outcome_.final;
    }
    for (std::size_t i = 0; i < scenario_.steps.size(); ++i) {
      const StepSet self = StepSet{1} << i;
      if (!order_.may_go_next(i, left)) {
        continue;
      }
      const Cell cell = scenario_.steps[i].cell();
      if (any_effect(scenario_, outcome_, i, cell.read(block), [&](Effect effect) {
            return finishes(left & ~self, cell.write(block, effect.stored));
          })) {
        return true;
      }
    }
    return false;
  }

 private:
  const Scenario& scenario_;
  const Outcome& outcome_;
  ProgramOrder order_;
};

/// The parts into which narrower steps cut the cell of `step`: the bytes of one part are covered by
/// the same steps.
std::vector<Bits> parts_of(const Scenario& scenario, const Step& step) {
  std::vector<Bits> parts{step.cell().mask()};
  for (const Step& other : scenario.steps) {
    const Bits covered = other.cell().mask();
    for (std::size_t i = 0, count = parts.size(); i < count; ++i) {
      if ((parts[i] & covered) != 0 && (parts[i] & ~covered) != 0) {
        parts.push_back(parts[i] & covered);
        parts[i] &= ~covered;
      }
    }
  }
  return parts;
}

/// Also lets a step that only reads take each of its parts at a different instant, as AArch64 may
/// when it forwards a narrower write early.
class SplitReadSearch {
 public:
  SplitReadSearch(const Scenario& scenario, const Outcome& outcome)
      : scenario_(scenario), outcome_(outcome), state_(scenario.steps.size()) {
    for (std::size_t i = 0; i < state_.size(); ++i) {
      const Step& step = scenario.steps[i];
      // A weak CAS that shows no value can fail at any one instant, so tearing it explains no more.
      const bool may_tear = may_skip_write(step.operation) &&
                            (step.operation != Operation::cas_weak || reveals_value(step.form));
      parts_.push_back(may_tear ? parts_of(scenario, step) : std::vector<Bits>{});
      state_[i].unread = step.cell().mask();
    }
  }

  [[nodiscard]] bool applies() const {
    return std::ranges::any_of(parts_, [](const auto& parts) { return parts.size() > 1; });
  }

  bool finishes(Bits block) {
    if (std::ranges::all_of(state_, [](const Progress& step) { return step.unread == 0; })) {
      return block == outcome_.final;
    }
    // Many wide reads that reveal no value have too many ways; doubt goes to the subject.
    constexpr std::size_t max_states = 200'000;
    if (visited_.size() > max_states) {
      return true;
    }
    if (!visited_.emplace(block, state_).second) {
      return false;
    }
    for (std::size_t i = 0; i < state_.size(); ++i) {
      const Progress before = state_[i];
      const auto attempt = [&](auto move, Bits bytes) {
        const bool finished = is_ready(i, bytes) && (this->*move)(i, bytes, block);
        state_[i] = before;
        return finished;
      };
      if (attempt(&SplitReadSearch::take_whole, scenario_.steps[i].cell().mask()) ||
          std::ranges::any_of(
              parts_[i], [&](Bits part) { return attempt(&SplitReadSearch::read_part, part); })) {
        return true;
      }
    }
    return false;
  }

 private:
  struct Progress {
    Bits unread = 0;
    Bits gathered = 0;
    bool operator<(const Progress& other) const {
      return std::tie(unread, gathered) < std::tie(other.unread, other.gathered);
    }
  };

  [[nodiscard]] bool is_ready(std::size_t index, Bits bytes) const {
    for (std::size_t i = 0; i < index; ++i) {
      if (scenario_.steps[i].thread == scenario_.steps[index].thread &&
          (state_[i].unread & bytes) != 0) {
        return false;
      }
    }
    return (state_[index].unread & bytes) == bytes;
  }

  bool take_whole(std::size_t index, Bits, Bits block) {
    const Cell cell = scenario_.steps[index].cell();
    state_[index] = {};
    return any_effect(scenario_, outcome_, index, cell.read(block),
                      [&](Effect effect) { return finishes(cell.write(block, effect.stored)); });
  }

  bool read_part(std::size_t index, Bits part, Bits block) {
    const Step& step = scenario_.steps[index];
    const Bits reported = step.cell().write(0, outcome_.replies[index].value);
    if (reveals_value(step.form) && ((reported ^ block) & part) != 0) {
      return false;
    }
    Progress& progress = state_[index];
    progress.unread &= ~part;
    progress.gathered |= block & part;
    if (progress.unread != 0) {
      return finishes(block);
    }
    const Bits seen = step.cell().read(progress.gathered);
    progress = {};
    return any_effect(scenario_, outcome_, index, seen, [&](Effect effect) {
      return effect.stored == seen && !effect.swapped && finishes(block);
    });
  }

  const Scenario& scenario_;
  const Outcome& outcome_;
  std::vector<std::vector<Bits>> parts_;
  std::vector<Progress> state_;
  std::set<std::pair<Bits, std::vector<Progress>>> visited_;
};

}  // namespace

bool has_serial_order(const Scenario& scenario, const Outcome& outcome) {
  const StepSet all = (StepSet{1} << scenario.steps.size()) - 1;
  if (WholeStepSearch(scenario, outcome).finishes(all, scenario.initial)) {
    return true;
  }
  if (!mixes_types(scenario)) {
    return false;
  }
  SplitReadSearch search(scenario, outcome);
  return search.applies() && search.finishes(scenario.initial);
}

std::vector<SerialRun> serial_runs(const Scenario& scenario, std::size_t limit) {
  std::vector<std::uint8_t> turns;
  std::array<std::size_t, max_threads> first_step{};
  for (const Step& step : scenario.steps) {
    if (turns.empty() || turns.back() != step.thread) {
      first_step.at(step.thread) = turns.size();
    }
    turns.push_back(step.thread);
  }
  std::vector<SerialRun> runs;
  do {
    auto next_step = first_step;
    SerialRun& run =
        runs.emplace_back(SerialRun{{}, {std::vector<Reply>(turns.size()), scenario.initial}});
    for (const std::uint8_t thread : turns) {
      const std::size_t index = run.order.emplace_back(next_step.at(thread)++);
      run.outcome.replies[index] = perform_by_the_book(scenario.steps[index], run.outcome.final);
    }
  } while (runs.size() < limit && std::ranges::next_permutation(turns).found);
  return runs;
}

}  // namespace atomverify
