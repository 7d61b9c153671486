#include "explore/starving.hpp"

namespace atomverify {

Starver::Starver(const Machine& machine, Interference interference, const Schedule& schedule)
    : Starver(machine, interference,
              interference == Interference::every_lap
                  ? 1
                  : static_cast<std::size_t>(std::ranges::find(schedule.choices, 1, &Choice::who) -
                                             schedule.choices.begin())) {}

Choice Starver::choose(std::span<const Choice> so_far, std::span<const Option> options) {
  if (so_far.empty()) {
    goal_ = 0;
  }
  const auto move_of = [&](int thread) {
    return std::ranges::find_if(options, [&](const Option& each) {
      return each.choice.who == thread && (each.choice.kind == ChoiceKind::access ||
                                           each.choice.kind == ChoiceKind::active_mask);
    });
  };
  const auto lone = move_of(0);
  const auto rival = move_of(1);
  if (rival != options.end() && (lone == options.end() || machine_.series_calls() < goal_)) {
    has_interfered_ = has_interfered_ || options.front().choice.who == 0;
    return rival->choice;
  }
  if (lone == options.end()) {
    return Scheduler::choose(so_far, options);
  }
  has_interfered_ = has_interfered_ || goal_ > 0;
  if (so_far.size() + 1 >= lead_) {
    goal_ =
        interference_ == Interference::every_lap ? machine_.series_calls() + 1 : longest_history;
  }
  return lone->choice;
}

SearchResult starve(Machine& machine, Interference interference,
                    const std::function<bool(RunEnd)>& visit) {
  constexpr std::size_t most_windows = 24;
  SearchResult result{SearchEnd::exhausted};
  for (std::size_t lead = 1; lead <= most_windows;) {
    Starver starver(machine, interference, lead);
    const RunEnd end = machine.run(starver);
    if (end == RunEnd::setup_changed) {
      continue;
    }
    result.count(machine.schedule());
    if (end == RunEnd::out_of_time || end == RunEnd::too_long) {
      result.end = end == RunEnd::too_long ? SearchEnd::too_large : SearchEnd::out_of_time;
    } else if (visit(end)) {
      result.end = SearchEnd::stopped;
    }
    if (result.end != SearchEnd::exhausted || interference == Interference::every_lap ||
        !starver.has_interfered()) {
      break;
    }
    ++lead;
  }
  return result;
}

}  // namespace atomverify
