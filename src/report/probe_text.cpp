#include "report/probe_text.hpp"

#include <fmt/format.h>

#include "probe/questions.hpp"
#include "report/notation.hpp"

namespace atomverify {

std::vector<Camp> camps_of(const Result& result, Policy policy) {
  std::vector<Camp> camps;
  for (const Answer& answer : result.answers) {
    if (answer.policy != policy) {
      continue;
    }
    auto camp = std::ranges::find(camps, answer.side, &Camp::side);
    if (camp == camps.end()) {
      camp = camps.insert(camp,
                          {answer.side, {}, observations_text(result.description.entries, answer)});
    }
    camp->entry_set.push_back(answer.entry());
  }
  return camps;
}

std::string observations_text(const Entries& entries, const Answer& answer) {
  std::string text;
  for (const auto& [scenario, outcome] : answer.shown_by) {
    const Notation notation(entries, scenario);
    text += fmt::format("{}{} on {} left {}", text.empty() ? "" : "; ",
                        notation.call(scenario.steps.front()), notation.memory(scenario.initial),
                        notation.memory(outcome.final));
  }
  return text;
}

std::string probe_text(const Result& result) {
  std::string text;
  for (const Policy policy : all_of<Policy>()) {
    const std::vector<Camp> camps = camps_of(result, policy);
    text += fmt::format("{}: {}\n{}", name_of(policy), question_of(policy),
                        camps.empty() ? "  no operation is concerned\n" : "");
    for (const Camp& camp : camps) {
      text +=
          fmt::format("  {:<14} {}\n  {:<14} {}\n", name_of(camp.side),
                      entries_text(result.description.entries, camp.entry_set), "", camp.shown_by);
    }
  }
  return text + '\n';
}

}  // namespace atomverify
