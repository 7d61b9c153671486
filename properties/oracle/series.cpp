#include "oracle/series.hpp"

#include <algorithm>

#include "model/fields.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// The block, and whether the lone call has come.
using SeriesState = std::pair<Bits, bool>;

void add_successors(const Step& step, const Reply& reply, SeriesState from,
                    std::vector<SeriesState>& states) {
  const Bits old = step.cell().read(from.first);
  for (const Effect effect : permitted_effects(step, old, Company::racing)) {
    const SeriesState next{step.cell().write(from.first, effect.stored), from.second};
    if (reply_fits(step, old, effect, reply, Company::racing) &&
        std::ranges::count(states, next) == 0) {
      states.push_back(next);
    }
  }
}

/// Follows all places at once. Two that leave the same block have the same future.
class Refutation {
 public:
  explicit Refutation(std::uint32_t calls) : reasons_(calls + 1) {}

  void place(const Step& lone, const Reply& seen, std::uint32_t after, Bits block) {
    if (const Reply reply = perform_by_the_book(lone, block); reply != seen) {
      reasons_[after] = {after, Discrepancy::In::lone_reply, {.reply = reply}};
    } else if (const auto same = std::ranges::find(open_, block, &Open::block);
               same != open_.end()) {
      same->places.push_back(after);
    } else {
      open_.push_back({block, {after}});
    }
  }

  void follow(const Step& call, std::uint32_t index, const Reply& seen) {
    for (Open& open : open_) {
      if (const Reply reply = perform_by_the_book(call, open.block); reply != seen) {
        close(open, {.in = Discrepancy::In::series_reply, .call = {index, call.operands, reply}});
      }
    }
    for (auto open = open_.begin(); open != open_.end(); ++open) {
      const auto same = std::find_if(open_.begin(), open, [&](const Open& each) {
        return each.block == open->block && !each.places.empty();
      });
      if (same != open) {
        same->places.insert(same->places.end(), open->places.begin(), open->places.end());
        open->places.clear();
      }
    }
    std::erase_if(open_, [](const Open& each) { return each.places.empty(); });
  }

  /// The series has gone wrong before the lone call could come here.
  void rule_out(std::uint32_t after, const SeriesCall& call) {
    reasons_[after] = {after, Discrepancy::In::series_reply, call};
  }

  std::vector<FailedPlaces> finish() {
    for (Open& open : open_) {
      close(open, {.in = Discrepancy::In::final, .final = open.block});
    }
    std::vector<FailedPlaces> places;
    for (const Discrepancy& reason : reasons_) {
      if (places.empty() || places.back().last.in != reason.in) {
        places.push_back({reason});
      }
      places.back().last = reason;
    }
    constexpr std::ptrdiff_t most_shown = 8;
    places.erase(places.begin(), places.end() - std::min(std::ssize(places), most_shown));
    return places;
  }

 private:
  struct Open {
    Bits block;
    std::vector<std::uint32_t> places;
  };

  void close(Open& open, Discrepancy reason) {
    for (const std::uint32_t after : open.places) {
      reason.after = after;
      reasons_[after] = reason;
    }
    open.places.clear();
  }

  std::vector<Discrepancy> reasons_;
  std::vector<Open> open_;
};

}  // namespace

Step series_call(const Scenario& scenario, std::uint32_t index) {
  const Series& series = scenario.setting.series.value();
  Step call = scenario.steps.back();
  if (series.stride == 0) {
    return call;
  }
  const int size = size_of(call.type);
  const auto value = [&](int number) {
    const Bits plain = number_for(call, number);
    return series.in_each_half ? (plain + (plain << 4 * size)) & low_bytes(size) : plain;
  };
  const auto count_at = [&](std::uint32_t at) {
    return series.start +
           series.stride * static_cast<int>(series.period == 0 ? at : at % series.period);
  };
  const int found = count_at(index);
  const int left = count_at(index + 1);
  const Bits bit = Bits{1} << index % static_cast<unsigned>(8 * size);
  switch (call.operation) {
    case Operation::add: call.operands.a = value(left - found); break;
    case Operation::sub: call.operands.a = value(found - left); break;
    case Operation::bit_xor: call.operands.a = value(found) ^ value(left); break;
    case Operation::bit_or: call.operands.a = bit; break;
    case Operation::bit_and: call.operands.a = low_bytes(size) & ~bit; break;
    default:
      call.operands = operand_count(call.operation) == 2 ? Operands{value(found), value(left)}
                                                         : Operands{value(left), 0};
  }
  return call;
}

bool fits_in_series(const Scenario& scenario, const Outcome& outcome) {
  std::vector<SeriesState> states{{scenario.initial, false}};
  std::vector<SeriesState> next;
  for (std::uint32_t index = 0;; ++index) {
    for (std::size_t i = 0, known = states.size(); i < known; ++i) {
      if (!states[i].second) {
        add_successors(scenario.steps.front(), outcome.replies.front(), {states[i].first, true},
                       states);
      }
    }
    if (index + 1 == outcome.replies.size()) {
      return std::ranges::count(states, SeriesState{outcome.final, true}) > 0;
    }
    const Step call = series_call(scenario, index);
    next.clear();
    for (const SeriesState& state : states) {
      add_successors(call, outcome.replies[index + 1], state, next);
    }
    states.swap(next);
  }
}

SeriesProof prove_by_series(const Scenario& scenario, const Outcome& outcome) {
  SeriesProof proof{.calls = static_cast<std::uint32_t>(outcome.replies.size() - 1)};
  proof.as_if_alone = proof.calls;
  Refutation refutation(proof.calls);
  Bits alone = scenario.initial;
  SeriesCall astray;
  for (std::uint32_t index = 0;; ++index) {
    if (index <= proof.as_if_alone) {
      refutation.place(scenario.steps.front(), outcome.replies.front(), index, alone);
    } else {
      refutation.rule_out(index, astray);
    }
    if (index == proof.calls) {
      proof.places = refutation.finish();
      return proof;
    }
    const Step call = series_call(scenario, index);
    const Reply& seen = outcome.replies[index + 1];
    refutation.follow(call, index, seen);
    if (const Reply reply = perform_by_the_book(call, alone);
        reply != seen && index < proof.as_if_alone) {
      proof.as_if_alone = index;
      astray = {index, call.operands, reply};
    }
    if (is_shown_in_series(index, proof.calls) || index == proof.as_if_alone) {
      proof.shown.push_back({index, call.operands, seen});
    }
  }
}

}  // namespace atomverify
