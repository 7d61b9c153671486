#include "generators/settings.hpp"

#include <algorithm>

#include "generators/suitability.hpp"
#include "model/fields.hpp"
#include "model/frame.hpp"
#include "oracle/semantics.hpp"
#include "oracle/series.hpp"

namespace atomverify {
namespace {

/// Goes through a series, with each block that some place of the lone call leaves.
class SeriesWalk {
 public:
  explicit SeriesWalk(const Scenario& scenario) : scenario_(scenario), before_{scenario.initial} {}

  /// Takes one more call. Returns whether all is still portable.
  bool advance() {
    constexpr std::size_t most_blocks = 8;
    const Step call = series_call(scenario_, calls_++);
    return lone_call_may_come() && perform(call, std::exchange(before_, {}), before_) &&
           perform(call, std::exchange(after_, {}), after_) &&
           before_.size() + after_.size() <= most_blocks;
  }

  bool lone_call_may_come() { return perform(scenario_.steps.front(), before_, after_); }

  /// What the series has left by itself.
  [[nodiscard]] Bits block() const { return before_.front(); }

 private:
  bool perform(const Step& step, const std::vector<Bits>& from, std::vector<Bits>& to) {
    // On a second thread, so that the rules for a race apply.
    one_call_.steps.assign(1, step);
    one_call_.steps.front().thread = 1;
    for (const Bits block : from) {
      one_call_.initial = block;
      if (!is_portable(one_call_)) {
        return false;
      }
      for (const Effect effect :
           permitted_effects(step, step.cell().read(block), Company::racing)) {
        if (const Bits next = step.cell().write(block, effect.stored);
            std::ranges::count(to, next) == 0) {
          to.push_back(next);
        }
      }
    }
    return true;
  }

  const Scenario& scenario_;
  std::uint32_t calls_ = 0;
  /// Before the lone call has come, and after.
  std::vector<Bits> before_, after_;
  Scenario one_call_;
};

/// For how many of so many calls the series keeps the lone call from getting on.
std::uint32_t starving_calls(const Scenario& scenario, std::uint32_t calls) {
  const Step& lone = scenario.steps.front();
  SeriesWalk walk(scenario);
  for (std::uint32_t made = 0; made < calls; ++made) {
    const Bits block = walk.block();
    const bool has_work =
        lone.operation == Operation::load || is_cas(lone.operation) || changes(lone, block);
    if (!has_work || !walk.advance() || walk.block() == block) {
      return made;
    }
  }
  return calls;
}

/// Numbers up to `top` are exact in the type, and leave room for a small sum. Periods are prime, so
/// that the cell has another value when a stamp comes round.
struct CountingRange {
  int top;
  std::uint32_t period;
};

CountingRange counting_range(const Step& step) {
  if (step.custom != nullptr || size_of(step.type) == 1 ||
      (size_of(step.type) == 2 && is_float(step.type))) {
    return {120, 101};
  }
  return size_of(step.type) == 2 ? CountingRange{30'000, 10'007} : CountingRange{1'000'000, 0};
}

/// The ways in which a series of the operation may keep changing the cell.
std::vector<int> strides_for(const Step& rival) {
  switch (rival.operation) {
    case Operation::sub:
    case Operation::min: return {-1};
    case Operation::mul:
    case Operation::inc:
    case Operation::dec:
    case Operation::inc_wrap:
    case Operation::dec_wrap:
    case Operation::user_nullary: return {0};
    case Operation::user_unary:
    case Operation::user_binary: return {0, 1, -1};
    default: return {1};
  }
}

void start_series(Scenario& scenario, Series series) {
  const Step& lone = scenario.steps.front();
  Step& rival = scenario.steps.back();
  const auto [top, period] = counting_range(rival);
  const bool falls = series.stride < 0 || rival.operation == Operation::dec;
  series.period = period;
  series.start = falls ? top - 10 : 2;
  // A load that tears shows only if both halves change.
  series.in_each_half = lone.operation == Operation::load && size_of(rival.type) >= 8 &&
                        !is_float(rival.type) && rival.custom == nullptr;
  scenario.setting.series = series;
  Bits initial = number_for(rival, series.start);
  int constant = 1;
  switch (rival.operation) {
    case Operation::bit_or: initial = 0; break;
    case Operation::bit_and: initial = all_bits_of(rival.type); break;
    case Operation::mul:
      initial = number_for(rival, 3);
      constant = is_signed(rival.type) ? -1 : 3;
      break;
    case Operation::inc_wrap:
    case Operation::dec_wrap: constant = top - 20; break;
    default: initial |= series.in_each_half ? initial << 4 * size_of(rival.type) : 0;
  }
  const int operands = operand_count(rival.operation);
  const Bits operand = number_for(rival, constant);
  rival.operands = {operands > 0 ? operand : 0, operands > 1 ? operand : 0};
  rival.operands = series_call(scenario, 0).operands;
  scenario.initial = rival.cell().write(lone.cell().write(0, number_for(lone, 2)), initial);
}

std::vector<Operands> lone_operands(const Step& lone, Bits old) {
  const Bits top = number_for(lone, counting_range(lone).top);
  switch (operand_count(lone.operation)) {
    case 0: return {{}};
    case 2: return {{old, top}};
    default: break;
  }
  const Bits sign = sign_bit(lone.type);
  if (lone.operation == Operation::bit_or || lone.operation == Operation::bit_and) {
    return lone.operation == Operation::bit_or ? std::vector<Operands>{{sign, 0}}
                                               : std::vector<Operands>{{sign - 1, 0}, {0, 0}};
  }
  return {{number_for(lone, 5), 0}, {top, 0}, {number_for(lone, 1), 0}};
}

}  // namespace

bool is_portable_series(const Scenario& scenario, std::uint32_t calls) {
  SeriesWalk walk(scenario);
  for (std::uint32_t made = 0; made < calls; ++made) {
    if (!walk.advance()) {
      return false;
    }
  }
  return walk.lone_call_may_come();
}

std::optional<Scenario> starving_scenario(const Entries& entries, EntryIndex lone, EntryIndex rival,
                                          Relation relation, Interference interference,
                                          std::uint32_t calls) {
  // A series that gets past its period, and past the end of a byte, goes on for good.
  constexpr std::uint32_t horizon = 130;
  const int offset = relation == Relation::adjacent ? size_of(entries[lone].type) : 0;
  Scenario scenario{
      0,
      {step_of(entries, lone, 0, 0), rival == bystander ? bystander_beside(entries, lone, 1, offset)
                                                        : step_of(entries, rival, 1, offset)}};
  Step& first = scenario.steps.front();
  std::optional<Scenario> best;
  std::uint32_t longest = max_steps_per_thread;
  for (const int stride : strides_for(scenario.steps.back())) {
    start_series(scenario, {.interference = interference, .calls = calls, .stride = stride});
    for (const Operands operands : lone_operands(first, first.cell().read(scenario.initial))) {
      first.operands = operands;
      const std::uint32_t reach = starving_calls(scenario, horizon);
      if (reach == horizon) {
        return scenario;
      }
      if (reach > longest) {
        longest = reach;
        best = scenario;
        best->setting.series.value().calls = std::min(calls, reach - 1);
      }
    }
  }
  return best;
}

std::vector<Scenario> at_boundary(const Scenario& scenario, Boundary boundary) {
  if (is_coded(scenario)) {
    return {};
  }
  int begin = block_size;
  int end = 0;
  int widest = 0;
  for (const Step& step : scenario.steps) {
    begin = std::min<int>(begin, step.offset);
    end = std::max(end, step.offset + step.cell().size);
    widest = std::max(widest, step.cell().size);
  }
  std::vector<Scenario> placed;
  const auto add = [&](int from, int cut) {
    placed.push_back(moved_by(scenario, cut - from));
    placed.back().setting.site = {boundary, static_cast<std::uint8_t>(cut)};
  };
  if (end - begin > widest) {
    add(begin + widest, block_size / 2);
  } else {
    add(begin, 0);
    add(end, block_size);
  }
  return placed;
}

Scenario with_cells_apart(Scenario scenario, std::uint32_t distance) {
  const std::size_t gap = is_coded(scenario)
                              ? std::max(round_up(distance, frame_alignment), max_frame_size)
                              : distance - far_offset;
  scenario.setting.site = {.cut = far_offset, .gap = static_cast<std::uint32_t>(gap)};
  return scenario;
}

}  // namespace atomverify
