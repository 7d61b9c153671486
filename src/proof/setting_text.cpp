#include <fmt/format.h>

#include <algorithm>

#include "findings/wording.hpp"
#include "proof/proof.hpp"

namespace atomverify {
namespace {

std::string site_text(const Scenario& scenario, const BlockSite& site) {
  const auto [lowest, highest] = std::ranges::minmax(scenario.steps, {}, &Step::offset);
  const bool has_two_parts = lowest.offset < site.cut && highest.offset >= site.cut;
  if (site.boundary == Boundary::none) {
    const auto apart = static_cast<unsigned>(highest.bytes().offset - lowest.bytes().offset);
    return has_two_parts ? fmt::format("The two cells are shown together, but lie {} apart.\n",
                                       counted(site.gap + apart, "byte"))
                         : "";
  }
  const char* unit = site.boundary == Boundary::page ? "page" : "cache line";
  if (has_two_parts) {
    return fmt::format("A {} ends between the two cells.\n", unit);
  }
  const bool is_last = lowest.offset < site.cut;
  const char* beyond =
      is_last ? ", and the next is not mapped" : ", and the one before is not mapped";
  return fmt::format("The cell is the {} of its {}{}.\n", is_last ? "last" : "first", unit,
                     site.boundary == Boundary::page && site.cut % block_size == 0 ? beyond : "");
}

std::string age_text(const Scenario& scenario, std::uint32_t age, const Notation& notation) {
  if (age == 0) {
    return "No call was made before, since the adapter's setup.\n";
  }
  return fmt::format(
      "Since the adapter's setup, thread 0 had made {} of {}, each on the initial value.\n",
      counted(age, "call"), notation.call(scenario.steps.front()));
}

std::string series_note(const Series& series) {
  return fmt::format("Thread 1 makes {}, {}.\n", counted(series.calls, "call"),
                     series.interference == Interference::every_lap
                         ? "one after each access of thread 0"
                         : "all while thread 0 is paused");
}

Step with_operands(Step step, Operands operands) {
  step.operands = operands;
  return step;
}

std::string discrepancy_text(const Scenario& scenario, const Discrepancy& discrepancy,
                             const Notation& notation) {
  const SeriesCall& call = discrepancy.call;
  switch (discrepancy.in) {
    case Discrepancy::In::lone_reply:
      return "it would return " + notation.reply(scenario.steps.front(), call.reply);
    case Discrepancy::In::series_reply:
      return fmt::format("call {} would return {}", grouped(call.index + 1),
                         notation.reply(scenario.steps.back(), call.reply));
    case Discrepancy::In::final: break;
  }
  return "final " + notation.memory(discrepancy.final);
}

}  // namespace

std::string setting_text(const Scenario& scenario, const Notation& notation) {
  const auto& [site, age, series] = scenario.setting;
  const std::string text = (age ? age_text(scenario, *age, notation) : "") +
                           (site ? site_text(scenario, *site) : "") +
                           (series ? series_note(*series) : "");
  return text.empty() ? "" : text + '\n';
}

std::vector<std::string> series_column(const Scenario& scenario, const SeriesProof& proof,
                                       const Notation& notation) {
  std::vector<std::string> column;
  std::uint32_t next = 0;
  for (const auto& [index, operands, reply] : proof.shown) {
    if (index > next) {
      column.push_back(fmt::format("... {} more", grouped(index - next)));
    }
    column.push_back(notation.call(with_operands(scenario.steps.back(), operands), reply));
    next = index + 1;
  }
  return column;
}

std::string series_refutation(const Scenario& scenario, const SeriesProof& proof,
                              const Notation& notation) {
  std::string text;
  if (scenario.steps.back().form != Form::nothing && proof.as_if_alone > 0) {
    text = fmt::format("{} what they would if thread 1 were alone.\n",
                       proof.as_if_alone == proof.calls
                           ? "They all return"
                           : fmt::format("The first {} return", grouped(proof.as_if_alone)));
  }
  text += fmt::format("No serial order gives this, wherever thread 0's {} comes among them:\n",
                      notation.call(scenario.steps.front()));
  if (proof.places.front().first.after > 0) {
    text += "  ... not earlier, nor\n";
  }
  for (const auto& [first, last] : proof.places) {
    const std::string from = discrepancy_text(scenario, first, notation);
    const std::string to = discrepancy_text(scenario, last, notation);
    if (first.after == last.after) {
      text += fmt::format("  after {}: {}\n", grouped(first.after), from);
    } else if (from == to) {
      text +=
          fmt::format("  after {} to {}: {}\n", grouped(first.after), grouped(last.after), from);
    } else {
      text += fmt::format("  after {}: {}, and so on; after {}: {}\n", grouped(first.after), from,
                          grouped(last.after), to);
    }
  }
  return text;
}

std::string call_text(const Scenario& scenario, const NarratedEvent& event,
                      const Notation& notation) {
  const Step& step = scenario.steps.at(event.step);
  return event.in_series
             ? fmt::format("call {}: {}", grouped(event.in_series->index + 1),
                           notation.call(with_operands(step, event.in_series->operands)))
             : notation.call(step);
}

}  // namespace atomverify
